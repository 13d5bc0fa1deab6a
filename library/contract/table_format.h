/* The solution table, <target>.dat: one msgpack map.
 *
 *     version: CROC_TABLE_VERSION
 *     target:  "gfx942"
 *     source:  "measured" or "modelled"
 *     machine: a map of croc_machine_fields
 *     kernels: an array of maps, each with name, file, type, layout ("NN", "NT", "TN" or "TT") and croc_kernel_fields
 *     exact:   an array of maps of croc_tuned_fields
 *     weights: an array of the whole numbers of correction_format.h, which may be empty
 *     checksum: a 64-bit number, which ends the file: see seal.h
 *
 * `file` is the code object that holds the symbol `name`, in the table's folder.
 *
 * In an OpenCL table, `file` is instead a source file of library/kernels, less ".c", whose kernel is
 * CROC_SOURCE_KERNEL. Each row also has `options`, the macros that it is compiled with, and `shared_bytes`, which it
 * then declares. */
#ifndef CROC_TABLE_FORMAT_H
#define CROC_TABLE_FORMAT_H

#include "types.h"

#include <stddef.h>
#include <stdint.h>

enum { CROC_TABLE_VERSION = 2, CROC_TABLE_MAX_BYTES = 4 << 20, CROC_TABLE_TARGET_BYTES = 56, CROC_OPTIONS_BYTES = 160 };

/* The target of every OpenCL device, and of the default table. The other OpenCL tables add '-' and words to it. */
#define CROC_OPENCL_TARGET "opencl"
#define CROC_SOURCE_KERNEL "croc_tiled_gemm"

#define CROC_KEY_VERSION "version"
#define CROC_KEY_TARGET "target"
#define CROC_KEY_SOURCE "source"
#define CROC_KEY_MACHINE "machine"
#define CROC_KEY_KERNELS "kernels"
#define CROC_KEY_EXACT "exact"
#define CROC_KEY_WEIGHTS "weights"
#define CROC_KEY_CHECKSUM "checksum"
#define CROC_KEY_NAME "name"
#define CROC_KEY_FILE "file"
#define CROC_KEY_TYPE "type"
#define CROC_KEY_LAYOUT "layout"
#define CROC_KEY_OPTIONS "options"
#define CROC_KEY_SHARED_BYTES "shared_bytes"

/* Bit 1 is set when A is transposed, bit 0 when B is. */
typedef enum { CROC_NN, CROC_NT, CROC_TN, CROC_TT, CROC_LAYOUT_COUNT } croc_layout;

extern const char *const croc_layout_names[CROC_LAYOUT_COUNT];

/* What follows gemm_<type>_<layout>_ in a kernel's name. */
const char *croc_choices_in(const char *name);

/* What the cost model knows of a chip. The number of compute units comes from the device. */
typedef struct {
    uint32_t bytes_per_cycle; /* device memory bandwidth, all units together */
    uint32_t launch_cycles;   /* what one more kernel in a call costs */
} croc_machine;

/* What a kernel can do beyond gemm_args.h. */
enum {
    CROC_FUSES = 1,       /* it takes the croc_fusion of epilogue.h */
    CROC_NARROWS = 2,     /* its inputs are 8-bit floats, and C and D may also be f16 or bf16 */
    CROC_MIXES = 4,       /* its type is E4M3, and A and B may each be E5M2 instead. Then all kernels of the type do */
    CROC_QUANTIZES = 128, /* it narrows, also to 8-bit floats, and takes the croc_quantization of epilogue.h */

    /* A kernel with one of these serves only the problems that have the same mode. */
    CROC_SUMS_FAST = 8,       /* its sums keep fewer bits than the accumulator has. Other kernels serve this mode too */
    CROC_SCALES_BLOCKS = 16,  /* A and B have the croc_block_scales of epilogue.h */
    CROC_TAKES_GROUPS = 32,   /* it takes the block of group_args.h */
    CROC_SCALES_SQUARES = 64, /* each 128 rows of A, from its first, share their block scales. Others serve this too */
    CROC_MICROSCALES = 256,   /* it takes the croc_gemm_mx_args of epilogue.h */
    CROC_A_HAS_6_BITS = 512,  /* with that, unless A has 8 */
    CROC_A_HAS_4_BITS = 1024,
    CROC_B_HAS_6_BITS = 2048,
    CROC_B_HAS_4_BITS = 4096,
    CROC_MX_MODES = CROC_MICROSCALES | CROC_A_HAS_6_BITS | CROC_A_HAS_4_BITS | CROC_B_HAS_6_BITS | CROC_B_HAS_4_BITS,
    CROC_OPTIONAL_MODES = CROC_SUMS_FAST | CROC_SCALES_SQUARES,
    CROC_MODES = CROC_OPTIONAL_MODES | CROC_SCALES_BLOCKS | CROC_TAKES_GROUPS | CROC_MX_MODES
};

/* The modes of a microscaled product whose elements have 8, 6 or 4 bits. */
static inline uint32_t croc_mx_modes(uint32_t a_bits, uint32_t b_bits) {
    return CROC_MICROSCALES | (8 - a_bits) / 2 * CROC_A_HAS_6_BITS | (8 - b_bits) / 2 * CROC_B_HAS_6_BITS;
}

/* Of an element of A, which is side 0, or of B. */
static inline uint32_t croc_element_bits(croc_type type, uint32_t modes, size_t side) {
    return 8 * croc_types[type].bytes - (modes / (side == 0 ? CROC_A_HAS_6_BITS : CROC_B_HAS_6_BITS) % 4 * 2);
}

typedef struct {
    uint32_t tile_m, tile_n, tile_k; /* of one work item */
    uint32_t band_height;            /* of a rasterization group, in tile rows, or columns if it is persistent */

    uint32_t threads;
    uint32_t dynamic_shared_bytes; /* asked for at the launch; 0 where the code object declares its own */
    uint32_t cluster;              /* workgroups that share one work item: the grid is this many times larger */
    uint32_t reach_percent;        /* of the compute units, those that such clusters can occupy */
    uint32_t persistent;           /* 1: the grid need only fill the device, since groups loop over the items */

    /* In bytes, a divisor of the address and the two strides of A and of B. A kernel that needs more than one element
     * cannot take pointer arrays, whose addresses the host does not see, unless it has boxes: those test each address.
     */
    uint32_t alignment;
    uint32_t max_stride;          /* in bytes, of a row or column of any operand; 0 for no limit */
    uint32_t box_a, box_b, box_d; /* lines in a tensor map's box; 0 for no map */
    uint32_t capabilities;

    uint32_t resident;       /* workgroups that fit a compute unit at once */
    uint32_t step_cycles;    /* what one tile_k step of one group takes from a busy compute unit */
    uint32_t latency_cycles; /* how long that step lasts when the group is alone */
    uint32_t tile_cycles;    /* prologue and epilogue of one item */

    uint32_t shared_weights, own_weights; /* where they start among the table's, counting from 1; 0 for none */
} croc_kernel_traits;

/* The problems that a tuned row is for. All but those of 8-bit floats are plain. */
typedef enum {
    CROC_ANY_MODE,
    CROC_PLAIN_MODE,
    CROC_FAST_MODE,
    CROC_SCALED_MODE,
    CROC_SQUARES_MODE,
    CROC_FIRST_MX_MODE, /* one for each pair of 8, 6 or 4 bits, with B's changing fastest */
    CROC_TUNED_MODE_COUNT = CROC_FIRST_MX_MODE + 9
} croc_tuned_mode;

extern const char *const croc_tuned_mode_names[CROC_TUNED_MODE_COUNT + 1]; /* the last is NULL */

/* A problem, and the kernel that a tuner found best for it. */
typedef struct {
    uint32_t m, n, k, batches;
    uint32_t lda, ldb;      /* 0 matches any */
    uint32_t layout;        /* a croc_layout */
    uint32_t input, output; /* each a croc_type; CROC_F8 and CROC_BF8 stand for the device's own kind */
    uint32_t is_mixed;      /* 1: `input` is A's 8-bit float, and B has the other */
    uint32_t mode;          /* a croc_tuned_mode */
    uint32_t kernel;        /* counts from 1; 0 in an override that cancels those before it */
    uint32_t splits;        /* 0 leaves them to the selector */
    uint32_t line;          /* in the override file; 0 for an exact row */
} croc_tuned;

/* The type of its B. */
croc_type croc_tuned_b_input(const croc_tuned *row);

/* Returns false unless the row's A and such a B can be multiplied. */
bool croc_tuned_take_b_input(croc_tuned *row, croc_type type);

/* A uint32_t member and its key. A null key ends a list. */
typedef struct {
    const char *key;
    size_t offset;
    uint32_t least;
} croc_field;

extern const croc_field croc_machine_fields[];
extern const croc_field croc_kernel_fields[];
extern const croc_field croc_tuned_fields[];

#endif
