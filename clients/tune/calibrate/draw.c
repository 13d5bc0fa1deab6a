#include "draw.h"

#include "element.h"
#include "support.h"

typedef struct {
    double least, most;
    uint32_t grain;
} range;

static const struct {
    range m, n, k, batches;
    bool is_cubic; /* n and k count in multiples of m */
} kinds[] = {
    {{96, 6000, 8}, {0.5, 2, 8}, {0.5, 2, 8}, {1, 1, 1}, true},                /* square */
    {{768, 32768, 128}, {128, 4096, 64}, {512, 16384, 128}, {1, 1, 1}, false}, /* prefill */
    {{512, 50000, 64}, {1, 192, 1}, {512, 16384, 64}, {1, 1, 1}, false},       /* decode */
    {{512, 16384, 256}, {1, 1024, 1}, {512, 16384, 256}, {1, 1, 1}, false},    /* serving */
    {{1024, 16384, 1024}, {8, 768, 1}, {1024, 16384, 1024}, {1, 1, 1}, false}, /* and at the usual widths */
    {{32, 12000, 32}, {32, 12000, 32}, {16, 1024, 16}, {1, 1, 1}, false},      /* panels of a factorization */
    {{24, 5000, 1}, {24, 5000, 1}, {24, 5000, 1}, {1, 1, 1}, false},           /* ragged */
    {{800, 12000, 8}, {800, 12000, 8}, {8, 512, 8}, {1, 1, 1}, false},         /* update */
    {{8, 800, 8}, {8, 800, 8}, {6000, 600000, 8}, {1, 1, 1}, false},           /* deep */
    {{20000, 1200000, 8}, {6, 128, 8}, {6, 128, 8}, {1, 1, 1}, false},         /* tall */
    {{6, 128, 8}, {2000, 120000, 8}, {16, 5000, 8}, {1, 1, 1}, false},         /* wide */
    {{3, 100, 1}, {1, 1, 1}, {0.4, 2, 1}, {200, 200000, 1}, true},             /* tiny batches */
    {{8, 128, 8}, {1, 1, 8}, {0.4, 2, 8}, {100, 100000, 1}, true},             /* and aligned ones */
    {{48, 1200, 8}, {0.7, 1.4, 8}, {0.1, 2, 8}, {8, 4000, 1}, true},           /* large batches */
    {{1, 20000, 8}, {1, 20000, 8}, {1, 20000, 8}, {1, 1, 1}, false},           /* anything */
    {{1, 2048, 8}, {1, 2048, 8}, {1, 2048, 8}, {2, 4096, 1}, false},
};

enum { SQUARE, PREFILL, DECODE, SERVING, USUAL_SERVING, PANEL, UPDATE = 7 };

/* What language models run, and each as often as it is listed. */
static const size_t model_kinds[] = {SQUARE, SQUARE, PREFILL, PREFILL,       PREFILL,
                                     DECODE, DECODE, SERVING, USUAL_SERVING, USUAL_SERVING};

#define TRIANGLE_SHARE 0.25 /* of the kinds that may be one */
#define RAGGED_SHARE 0.2
#define PADDED_SHARE 0.1
#define ADDING_SHARE 0.2
#define WIDE_SHARE 0.06
#define MODEL_SHARE 0.85 /* of the problems in 8-bit floats */

double draw_fraction(uint64_t *state) {
    return (double)(random_next(state) >> 11) * 0x1p-53;
}

/* Evenly by the logarithm. */
static uint32_t draw_extent(range from, double unit, bool is_ragged, uint64_t *state) {
    double value = unit * from.least * pow(from.most / from.least, draw_fraction(state));
    uint32_t grain = is_ragged ? 1 : from.grain;
    return grain * (uint32_t)fmax(round(value / grain), 1);
}

/* A block of a larger matrix has longer lines, which are mostly aligned. */
static uint32_t draw_stride(uint32_t extent, bool is_padded, uint64_t *state) {
    static const range stretch = {1.01, 8, 16};
    uint32_t padded = draw_extent(stretch, extent, false, state);
    return !is_padded ? extent : padded < extent ? padded + stretch.grain : padded;
}

/* Of a language model: aligned, in TN, and mostly into bf16. */
static survey_problem draw_layer(croc_type input, uint32_t units, uint64_t *state) {
    static const range widths = {1, 1, 128};
    size_t kind = model_kinds[random_next(state) % COUNT_OF(model_kinds)];
    survey_problem p = {.batches = 1, .layout = CROC_TN, .input = input, .units = units};
    p.m = draw_extent(widths, draw_extent(kinds[kind].m, kind == SQUARE ? 1.5 : 1, false, state), false, state);
    double unit = kinds[kind].is_cubic ? p.m : 1;
    bool is_cube = kind == SQUARE && draw_fraction(state) < 0.3;
    p.n = is_cube ? p.m : draw_extent(kinds[kind].n, unit, false, state);
    p.k = is_cube ? p.m : draw_extent(widths, draw_extent(kinds[kind].k, unit, false, state), false, state);
    p.lda = p.ldb = p.k;
    p.ldc = p.m;
    p.beta = draw_fraction(state) < ADDING_SHARE / 2;
    p.output = draw_fraction(state) < WIDE_SHARE ? CROC_F32 : CROC_BF16;
    return p;
}

uint32_t draw_modes(uint32_t capabilities, uint64_t *state) {
    static const uint32_t modes[] = {
        0, 0, 0, CROC_SUMS_FAST, CROC_SUMS_FAST, CROC_SUMS_FAST, CROC_SCALES_BLOCKS, CROC_SCALES_BLOCKS};
    uint32_t offered = capabilities & (CROC_SUMS_FAST | CROC_SCALES_BLOCKS);
    return offered ? offered & modes[random_next(state) % COUNT_OF(modes)] : 0;
}

survey_problem draw_problem(croc_type input, uint32_t units, uint64_t *state) {
    if (croc_is_fp8(input) && draw_fraction(state) < MODEL_SHARE) {
        return draw_layer(input, units, state);
    }
    size_t kind = random_next(state) % COUNT_OF(kinds);
    bool has_triangles = input >= CROC_F32 && input <= CROC_C64; /* as gemmt has */
    bool is_solver = kind == PANEL && has_triangles;
    bool is_serving = kind == SERVING || kind == USUAL_SERVING;
    bool is_ragged = !is_serving && draw_fraction(state) < RAGGED_SHARE;
    bool is_padded = draw_fraction(state) < (is_solver ? 1 - PADDED_SHARE : PADDED_SHARE);
    survey_problem p = {.input = input, .units = units};
    p.m = draw_extent(kinds[kind].m, 1, is_ragged, state);
    p.n = draw_extent(kinds[kind].n, kinds[kind].is_cubic ? p.m : 1, is_ragged, state);
    p.k = draw_extent(kinds[kind].k, kinds[kind].is_cubic ? p.m : 1, is_ragged, state);
    p.batches = draw_extent(kinds[kind].batches, 1, false, state);
    p.triangle =
        has_triangles && (kind == SQUARE || kind == PANEL || kind == UPDATE) && draw_fraction(state) < TRIANGLE_SHARE;
    p.n = p.triangle ? p.m : p.n;
    /* An inference server's B is never transposed. */
    p.layout = (uint32_t)(random_next(state) % CROC_LAYOUT_COUNT) & (is_serving ? CROC_TN : CROC_TT);
    p.lda = draw_stride(p.layout & CROC_TN ? p.k : p.m, is_padded, state);
    p.ldb = draw_stride(p.layout & CROC_NT ? p.n : p.k, is_padded, state);
    p.ldc = draw_stride(p.m, is_padded, state);
    p.beta = draw_fraction(state) < (is_solver ? 1 - ADDING_SHARE : ADDING_SHARE);
    croc_type usual_output = croc_is_fp8(input) ? CROC_BF16 : croc_types[input].output;
    p.output = draw_fraction(state) < WIDE_SHARE ? croc_types[input].accumulator : usual_output;
    return p;
}
