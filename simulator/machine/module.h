/* Loaded code objects and their kernels. */
#ifndef SIM_MODULE_H
#define SIM_MODULE_H

#include "instruction.h"

#include <elf.h>
#include <msgpack.h>

enum { MAX_GROUP_SIZE = 1024 };

typedef struct sim_kernel_entry sim_kernel_entry;

struct sim_module {
    const sim_arch *arch;
    uint8_t *image;
    uint64_t image_bytes;
    uint64_t text_start, text_bytes; /* within the image */
    Elf64_Sym *symbols;
    size_t symbol_count;
    char *names;
    size_t name_bytes;
    bool may_replay;       /* the code claims to work with XNACK on */
    bool clears_halves;    /* with SRAM ECC, a 16-bit load zeroes the rest of its register */
    msgpack_zone *zone;    /* holds the metadata, the kernels and the instructions */
    msgpack_object *notes; /* one metadata map for each linked file */
    size_t note_count;
    sim_kernel_entry *kernels; /* sorted by name, on first use */
    size_t kernel_count;
    sim_instruction **decoded; /* by word of text */
    void *disassemblers[2];    /* for wave32 and wave64 */
};

/* The layout is in AMDGPUUsage, "Kernel Descriptor". */
typedef struct {
    uint32_t group_segment_bytes, private_segment_bytes, kernarg_bytes, reserved0;
    int64_t entry_offset;
    uint32_t reserved1[5];
    uint32_t resources3, resources1, resources2;
    uint16_t properties, preload;
    uint32_t reserved2;
} sim_descriptor;

typedef enum {
    HIDDEN_BLOCK_COUNT,
    HIDDEN_GROUP_SIZE = HIDDEN_BLOCK_COUNT + 3,
    HIDDEN_REMAINDER = HIDDEN_GROUP_SIZE + 3,
    HIDDEN_GRID_DIMS = HIDDEN_REMAINDER + 3,
    HIDDEN_DYNAMIC_LDS,
    HIDDEN_PRIVATE_BASE,
    HIDDEN_SHARED_BASE,
    HIDDEN_QUEUE,
    HIDDEN_COUNT
} sim_hidden;

struct sim_kernel {

    sim_module *module;
    sim_kernel_info info;
    sim_descriptor descriptor;
    uint64_t entry;                    /* within the image */
    sim_argument hidden[HIDDEN_COUNT]; /* of 0 bytes if not wanted; other hidden arguments stay zero */
    uint32_t vgpr_limit, agpr_limit, sgpr_limit;
    uint32_t lds_grain; /* log2 of the bytes that the race check has needed to tell apart */
};

const Elf64_Sym *sim_find_symbol(const sim_module *module, const char *name, size_t length);

/* Decodes the instruction at an offset in the image, which must lie in the text. NULL if the host is out of memory. */
sim_instruction *sim_decode(sim_module *module, uint64_t offset, uint32_t wave_size);
bool sim_is_known(const sim_instruction *instruction);
void sim_close_disassemblers(sim_module *module);

/* Zeroed, and freed with the module. */
void *sim_module_allocate(sim_module *module, size_t bytes);

void sim_set_error(sim_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool sim_is_rdna(const sim_arch *arch) {
    return arch->major >= 10;
}

/* From gfx90a on, CDNA has one register file for VGPRs and AGPRs. */
static inline bool sim_has_unified_registers(const sim_arch *arch) {
    return arch->family >= SIM_GFX90A && arch->family <= SIM_GFX950;
}

static inline bool sim_is_gfx94x(const sim_arch *arch) {
    return arch->family == SIM_GFX942 || arch->family == SIM_GFX950;
}

#endif
