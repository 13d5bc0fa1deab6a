/* Products of a matrix and a vector: which kernel runs, in what teams, and in how many parts. */
#include "level2.h"
#include "teams.h"

enum {
    THREADS_PER_UNIT = 1024, /* with a patch in flight each, these cover the memory's latency */
    LONG_WALK = 16,          /* patches a thread, beyond which more threads even out the last round of workgroups */
    SHORT_WALK = 4,          /* and up to which they cost less than a further launch, or than joining more sums */
    MIRRORED_WALK = 8,
    LINE_BITS = 3,      /* eight chunks fill a cache line */
    HALF_LINE_BITS = 2, /* where a problem is so small that latency counts for more */
    SMALL_MIRROR = 256  /* up to this width, a triangle is read twice in one launch */
};

static const croc_portable down = {"level2", .symbol = "croc_product_down"};
static const croc_portable across = {"level2", .symbol = "croc_product_across"};
static const croc_portable mirrored = {"level2", .symbol = "croc_product_mirrored"};
static const croc_portable folded = {"level2", .symbol = "croc_product_folded"};
static const croc_portable gather = {"level2", .symbol = "croc_gather"};

typedef struct {
    const croc_portable *kernel;
    croc_type accumulator;
    int64_t patch_width;
    int64_t row_lanes; /* patches that cover the rows */
    int64_t steps;     /* patches that cover the widest row */
    croc_product_args args;
} plan;

/* Where both strides are one element, the matrix is a line, or a band whose runs may go either way. */
static const croc_portable *kernel_for(const croc_matrix *a) {
    int64_t bytes = croc_types[a->view.type].bytes;
    bool has_runs_down = a->view.at.row_stride == bytes && !a->row_curve;
    bool has_runs_across = a->view.at.column_stride == bytes && !a->column_curve;
    return has_runs_across && (!has_runs_down || a->columns > a->rows) ? &across : &down;
}

static int64_t width_of(const croc_matrix *bounded) {
    return croc_min(bounded->below + bounded->above + 1, bounded->columns);
}

static plan describe(int64_t batches, croc_value alpha, const croc_matrix *a, const croc_matrix *x, croc_value beta,
                     const croc_matrix *y) {
    return (plan){.accumulator = croc_types[a->view.type].accumulator,
                  .args = {{.batches = batches},
                           alpha,
                           beta,
                           croc_matrix_view(x),
                           croc_matrix_view(y),
                           {croc_matrix_bounded(*a)},
                           .span = a->columns,
                           .parts = 1}};
}

static void choose_kernel(plan *p, const croc_portable *kernel) {
    const croc_matrix *a = &p->args.sides[0];
    int64_t run = croc_patch_run(p->accumulator), lines = croc_patch_lines(p->accumulator);
    int64_t height = kernel == &across ? lines : run;
    p->kernel = kernel;
    p->patch_width = kernel == &across ? run : lines;
    p->row_lanes = croc_ceil(a->rows, height);
    p->steps = croc_ceil(croc_min(width_of(a) + height - 1, a->columns), p->patch_width);
}

/* How many threads should share a row, for the device to be full. */
static int64_t sharers_wanted(const croc_queue *queue, const plan *p) {
    int64_t threads = (int64_t)queue->device->units * THREADS_PER_UNIT;
    return croc_ceil(croc_ceil(threads, croc_max(p->row_lanes, 1)), croc_max(p->args.teams.batches, 1));
}

/* Lanes along the runs make accesses contiguous, so they come first. Down a band there are no more of them than it is
 * wide, since a tile visits every column that any of its rows has. */
static void choose_teams(const croc_queue *queue, plan *p, bool is_split) {
    croc_teams *teams = &p->args.teams;
    int64_t sharers = croc_min(croc_max(sharers_wanted(queue, p), p->steps / LONG_WALK), p->steps);
    if (p->kernel == &across) {
        int64_t along = croc_min(croc_max(p->steps / SHORT_WALK, croc_min(p->steps, 2)), 1 << CROC_WARP_BITS);
        teams->row_bits = 0;
        teams->column_bits = croc_bits_for(croc_max(sharers, along), CROC_THREAD_BITS);
        return;
    }
    const croc_matrix *a = &p->args.sides[0];
    int64_t lanes = width_of(a) < a->columns ? croc_min(p->row_lanes, p->steps / 2) : p->row_lanes;
    uint32_t row_bits = croc_bits_for(lanes, CROC_WARP_BITS);
    bool is_filled = sharers_wanted(queue, p) <= CROC_PORTABLE_THREADS >> row_bits;
    bool is_small = p->steps <= SHORT_WALK << (CROC_THREAD_BITS - HALF_LINE_BITS);
    uint32_t kept_bits = is_split || is_filled ? row_bits : croc_bits_for(lanes, is_small ? HALF_LINE_BITS : LINE_BITS);
    teams->column_bits = croc_bits_for(sharers, CROC_THREAD_BITS - kept_bits);
    teams->row_bits = (uint32_t)croc_min(row_bits, CROC_THREAD_BITS - teams->column_bits);
}

/* Cuts the columns of a tile into about `parts`, each a whole number of the team's steps. */
static void cut(plan *p, int64_t parts) {
    const croc_matrix *a = &p->args.sides[0];
    int64_t tile_rows = croc_patch_lines(p->accumulator) * croc_patch_run(p->accumulator) / p->patch_width
                        << p->args.teams.row_bits;
    int64_t columns = croc_min(width_of(a) + tile_rows + p->patch_width, a->columns);
    int64_t step = p->patch_width << p->args.teams.column_bits;
    p->args.span = croc_ceil(croc_ceil(columns, step), parts) * step;
    p->args.parts = p->args.slots = croc_ceil(columns, croc_max(p->args.span, 1));
}

/* The parts that the teams' shape leaves a use for. A triangle needs more: half are empty, and its rows are uneven. */
static int64_t parts_wanted(const croc_queue *queue, const plan *p) {
    const croc_matrix *a = &p->args.sides[0];
    int64_t lanes = 1 << p->args.teams.column_bits;
    bool is_triangle = a->first_row == a->first_column && (a->below <= 0 || a->above <= 0);
    int64_t to_fill = sharers_wanted(queue, p) * (is_triangle ? 4 : 1) / lanes;
    int64_t walk = p->steps / lanes;
    return to_fill < 2 || walk <= SHORT_WALK ? 1 : croc_min(2 * to_fill, walk / 2);
}

static croc_result launch(const croc_queue *queue, plan *p) {
    return croc_teams_launch(queue, p->kernel, p->accumulator, &p->args.teams, sizeof p->args, p->row_lanes,
                             p->args.parts);
}

/* Takes the plan by value, so that the caller's is still good if the slots do not fit. */
static croc_result run_through_slots(croc_queue *queue, plan p, bool *is_done) {
    croc_teams *teams = &p.args.teams;
    int64_t rows = p.args.sides[0].rows;
    size_t bytes = croc_types[p.accumulator].bytes;
    croc_scratch slots = {0};
    *is_done = !__builtin_mul_overflow(bytes, rows, &bytes) && !__builtin_mul_overflow(bytes, p.args.slots, &bytes) &&
               !__builtin_mul_overflow(bytes, teams->batches, &bytes) && croc_workspace_take(queue, bytes, &slots);
    if (!*is_done) {
        return CROC_OK;
    }
    p.args.workspace = slots.address;
    croc_result result = launch(queue, &p);
    int64_t rows_per_unit = croc_max(rows * teams->batches / queue->device->units, 1 << HALF_LINE_BITS);
    uint32_t kept_bits = croc_bits_for(croc_min(rows, rows_per_unit), CROC_WARP_BITS);
    teams->column_bits =
        croc_bits_for(croc_ceil(p.args.slots, croc_patch_lines(p.accumulator)), CROC_THREAD_BITS - kept_bits);
    teams->row_bits = croc_bits_for(rows, CROC_THREAD_BITS - teams->column_bits);
    result = result ? result : croc_teams_launch(queue, &gather, p.accumulator, teams, sizeof p.args, rows, 1);
    return croc_return_after(queue, &slots, result);
}

/* Returns the plan in parts, and leaves `whole` as the best in one piece. */
static plan choose_split(const croc_queue *queue, plan *whole) {
    choose_kernel(whole, kernel_for(&whole->args.sides[0]));
    choose_teams(queue, whole, false);
    plan split = *whole;
    /* A whole warp down each column reads memory about 1% faster on an H100, which repays a second launch on a long
     * walk. */
    bool has_short_runs = whole->kernel == &down && whole->args.teams.row_bits < CROC_WARP_BITS &&
                          whole->row_lanes >= 1 << CROC_WARP_BITS &&
                          whole->steps / sharers_wanted(queue, whole) >= INT64_C(2) * LONG_WALK;
    if (parts_wanted(queue, whole) > 1 || has_short_runs) {
        choose_teams(queue, &split, true);
        cut(&split, parts_wanted(queue, &split));
    } else {
        split.args.slots = 1;
    }
    return split;
}

static croc_result run_one_side(croc_queue *queue, plan *p) {
    const plan split = choose_split(queue, p);
    bool is_done = false;
    croc_result result = split.args.parts > 1 ? run_through_slots(queue, split, &is_done) : CROC_OK;
    return is_done ? result : launch(queue, p);
}

/* The same block of the triangle that is not stored. */
static croc_matrix other_side(const croc_matrix *a) {
    croc_matrix other = croc_matrix_transposed(a->mirror == CROC_HERMITIAN ? croc_matrix_conjugated(*a) : *a);
    other =
        croc_matrix_block(other, a->first_row - a->first_column, a->first_column - a->first_row, a->rows, a->columns);
    *(other.below == 0 ? &other.below : &other.above) = -1;
    other.mirror = CROC_NO_MIRROR;
    return croc_matrix_bounded(other);
}

static croc_result run_mirrored_once(croc_queue *queue, plan p, bool *is_done) {
    choose_kernel(&p, &mirrored);
    p.args.teams.row_bits = CROC_WARP_BITS;
    p.args.teams.column_bits = CROC_THREAD_BITS - CROC_WARP_BITS;
    int64_t walk = croc_ceil(p.steps, 1 << p.args.teams.column_bits);
    cut(&p, croc_max(parts_wanted(queue, &p), croc_ceil(walk, MIRRORED_WALK)));
    int64_t tiles = croc_ceil(p.row_lanes, 1 << CROC_WARP_BITS);
    bool is_lower = p.args.sides[0].above == 0;
    p.args.has_tile_slots = true;
    p.args.slots += tiles;
    p.args.first_part_slot = is_lower ? tiles : 0;
    p.args.first_tile_slot = is_lower ? 0 : p.args.parts;
    return run_through_slots(queue, p, is_done);
}

static croc_result run_mirrored(croc_queue *queue, plan *p, const croc_matrix *a) {
    int64_t width = width_of(&p->args.sides[0]);
    p->args.sides[1] = other_side(a);
    if (width <= SMALL_MIRROR) {
        choose_kernel(p, &folded);
        choose_teams(queue, p, false);
        return launch(queue, p);
    }
    bool is_triangle = a->first_row == a->first_column && a->rows == a->columns && width == a->columns;
    bool is_done = false;
    croc_result result = is_triangle && !queue->device->lacks_warps ? run_mirrored_once(queue, *p, &is_done) : CROC_OK;
    if (is_done) {
        return result;
    }
    result = run_one_side(queue, p);
    p->args.sides[0] = p->args.sides[1];
    p->args.beta = croc_value_one(p->accumulator);
    return result ? result : run_one_side(queue, p);
}

croc_result croc_gemv(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                      const croc_matrix *x, croc_value beta, const croc_matrix *y) {
    if (a->rows == 0 || batches == 0) {
        return CROC_OK;
    }
    plan p = describe(batches, alpha, a, x, beta, y);
    if (a->columns == 0 || croc_value_is_zero(&alpha, p.accumulator)) {
        p.args.alpha = (croc_value){.type = p.accumulator};
        choose_kernel(&p, &down);
        return launch(&context->queue, &p);
    }
    return a->mirror ? run_mirrored(&context->queue, &p, a) : run_one_side(&context->queue, &p);
}

static plan describe_in_place(int64_t batches, const croc_matrix *a, const croc_matrix *x) {
    return describe(batches, croc_value_one(a->view.type), a, x, (croc_value){.type = a->view.type}, x);
}

croc_result croc_product_in_place(const croc_queue *queue, int64_t batches, const croc_matrix *a,
                                  const croc_matrix *x) {
    plan p = describe_in_place(batches, a, x);
    choose_kernel(&p, kernel_for(a));
    croc_teams *teams = &p.args.teams;
    teams->row_bits = croc_bits_for(p.row_lanes, CROC_THREAD_BITS);
    teams->column_bits = croc_bits_for(croc_min(sharers_wanted(queue, &p), croc_ceil(a->columns, p.patch_width)),
                                       CROC_THREAD_BITS - teams->row_bits);
    p.args.is_in_place = true;
    return launch(queue, &p);
}

croc_result croc_product_staged(croc_queue *queue, int64_t batches, const croc_matrix *a, const croc_matrix *x,
                                bool *is_done) {
    plan p = describe_in_place(batches, a, x);
    croc_result result = run_through_slots(queue, choose_split(queue, &p), is_done);
    p.args.slots = 1;
    return *is_done ? result : run_through_slots(queue, p, is_done);
}
