/* What differs between AMD chips. No other file of the back end names one. */
#ifndef KERNELGEN_GFX_ARCH_H
#define KERNELGEN_GFX_ARCH_H

#include <stdbool.h>
#include <stdint.h>

/* A bit a family, so that a row of atoms or hazards can name several. */
typedef enum {
    VEGA = 1 << 0,
    VEGA20 = 1 << 1,
    CDNA1 = 1 << 2,
    CDNA2 = 1 << 3,
    CDNA3 = 1 << 4,
    CDNA4 = 1 << 5,
    RDNA1 = 1 << 6,
    RDNA1_DOT = 1 << 7,
    RDNA2 = 1 << 8,
    RDNA3 = 1 << 9,
    RDNA4 = 1 << 10,

    ANY_CDNA = CDNA1 | CDNA2 | CDNA3 | CDNA4,
    ANY_GCN = VEGA | VEGA20 | ANY_CDNA,
    ANY_RDNA1 = RDNA1 | RDNA1_DOT,
    ANY_RDNA = ANY_RDNA1 | RDNA2 | RDNA3 | RDNA4,
} family_set;

/* What the generations of the instruction set disagree on. */
typedef struct {
    uint32_t wave;          /* lanes */
    uint32_t buffer_format; /* word 3 of a raw buffer's descriptor */
    uint32_t user_sgprs;    /* the workgroup's id follows them... */
    bool id_in_ttmp;        /* ...or comes in ttmp9 */
    bool split_counters;    /* a counter and a wait instruction for each kind of memory, and a barrier in two halves */
    bool stores_counted_with_loads;
    bool loads_land_in_order; /* so a load may overwrite the register of one in flight */
    uint32_t most_lds_count;  /* the largest value that a wait for LDS can name */
    uint32_t end_padding;     /* the instruction word that fills the prefetcher's reach beyond the text */
    uint32_t issue_cycles;    /* between two instructions of one wave */
} encoding;

/* A compute unit here is what HIP counts as a multiprocessor: four SIMDs, which make a GCN CU or an RDNA WGP (workgroup
 * processor). */
enum { UNIT_SIMDS = 4 };

typedef struct {
    family_set id;
    const encoding *encoding;
    uint32_t simd_waves;
    uint32_t group_lds_bytes, unit_lds_bytes;
    uint32_t lds_banks;
    uint32_t lds_ports;             /* accesses that a unit serves at once */
    uint32_t cache_bytes_per_cycle; /* from the L2 to one unit, while all ask */
    uint32_t dies;                  /* XCDs: consecutive workgroups go to different ones, each with its own L2 */
    bool unified_registers;         /* AGPRs and VGPRs share a file */
    bool rounds_bf16;               /* has v_cvt_pk_bf16_f32 */
} family;

typedef struct {
    const char *name;
    const family *family;
    uint32_t simd_registers; /* vector registers for all waves of a SIMD */
    uint32_t register_block; /* the step in which a wave gets them */
} chip;

/* NULL for an unknown name. */
const chip *chip_named(const char *name);

#endif
