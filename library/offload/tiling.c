#include "tiling.h"

#include "operands.h"
#include "problem.h"

/* The steps of one tile of the result. */
typedef struct {
    const offload_tiling *tiling;
    int64_t row, column;
    netlib_role output;
    croc_scalar beta; /* of the next step: only the first scales the tile */
    offload_step_visitor *visit;
    void *state;
    croc_result result;
} walk;

/* A tile of an operand under an operation, by its place in the outcome. */
typedef struct {
    netlib_role role;
    char trans;
    int64_t row, column;
} factor;

static int64_t inner_extent(const netlib_call *call) {
    return call->side ? netlib_extents_of(call, NETLIB_A).rows : call->k;
}

offload_tiling offload_tiling_of(const netlib_call *call, int64_t edge) {
    const netlib_extents result = netlib_extents_of(call, NETLIB_C);
    offload_tiling tiling = {call,
                             netlib_routines,
                             edge,
                             (result.rows + edge - 1) / edge,
                             (result.columns + edge - 1) / edge,
                             netlib_multiplies(call) ? (inner_extent(call) + edge - 1) / edge : 1,
                             .band = (result.rows + edge - 1) / edge};
    while (tiling.gemm->kind != NETLIB_GEMM || tiling.gemm->type != call->routine->type) {
        tiling.gemm++;
    }
    return tiling;
}

static int part_of(const offload_tiling *tiling, int64_t extent, int64_t index) {
    int64_t rest = extent - index * tiling->edge;
    return (int)(rest < tiling->edge ? rest : tiling->edge);
}

static void point(netlib_call *step, netlib_role role, const offload_tiling *tiling, factor tile) {
    const netlib_call *call = tiling->call;
    int64_t step_length = call->steps[tile.role];
    int64_t tiles = tile.trans == 'N' ? tile.row + tile.column * step_length : tile.column + tile.row * step_length;
    step->arrays[role] = (void *)((uintptr_t)call->arrays[tile.role] +
                                  (size_t)(tiles * tiling->edge) * croc_types[call->routine->type].bytes);
    step->steps[role] = call->steps[tile.role];
}

/* A call on the walk's tile that has yet to get its factors. */
static netlib_call step_of(const walk *at, const netlib_call *model, int64_t inner) {
    const netlib_call *call = at->tiling->call;
    const netlib_extents result = netlib_extents_of(call, NETLIB_C);
    netlib_call step = *model;
    step.m = part_of(at->tiling, result.rows, at->row);
    step.n = part_of(at->tiling, result.columns, at->column);
    step.k = step.side ? 0 : part_of(at->tiling, inner_extent(call), inner);
    step.beta = step.diag ? (croc_scalar){0} : at->beta;
    point(&step, step.diag ? NETLIB_B : NETLIB_C, at->tiling, (factor){at->output, 'N', at->row, at->column});
    return step;
}

static void take(walk *at, const netlib_call *step) {
    at->result = at->result ? at->result : at->visit(step, at->state);
    at->beta = croc_value_one(step->routine->type).bits;
}

static void take_product(walk *at, const netlib_call *model, factor left, factor right) {
    netlib_call step = step_of(at, model, left.column);
    point(&step, NETLIB_A, at->tiling, left);
    point(&step, NETLIB_B, at->tiling, right);
    take(at, &step);
}

static void add_product(walk *at, croc_scalar alpha, factor left, factor right) {
    const netlib_call model = {at->tiling->gemm, .trans = left.trans, .trans_b = right.trans, .alpha = alpha};
    take_product(at, &model, left, right);
}

static char mirroring(const netlib_call *call) {
    return call->routine->traits & CROC_HERMITIAN_CALL ? 'C' : 'T';
}

static bool is_stored(const netlib_call *call, int64_t row, int64_t column) {
    return call->uplo == 'L' ? row >= column : row <= column;
}

static void walk_general(walk *at) {
    const netlib_call *call = at->tiling->call;
    const netlib_call model = {at->tiling->gemm, .trans = call->trans, .trans_b = call->trans_b, .alpha = call->alpha};
    for (int64_t inner = 0; inner < at->tiling->depth; inner++) {
        take_product(at, at->row == at->column ? call : &model, (factor){NETLIB_A, call->trans, at->row, inner},
                     (factor){NETLIB_B, call->trans_b, inner, at->column});
    }
}

static void walk_update(walk *at) {
    const netlib_call *call = at->tiling->call;
    netlib_role second = call->routine->kind == NETLIB_SYR2K ? NETLIB_B : NETLIB_A;
    char mirrored = (char)(call->trans == 'N' ? mirroring(call) : 'N');
    croc_scalar second_alpha =
        mirroring(call) == 'C' ? netlib_conjugate(call->alpha, call->routine->type) : call->alpha;
    for (int64_t inner = 0; inner < at->tiling->depth; inner++) {
        const factor a = {NETLIB_A, call->trans, at->row, inner};
        const factor b = {second, call->trans, at->row, inner};
        if (at->row == at->column) {
            take_product(at, call, a, b);
            continue;
        }
        add_product(at, call->alpha, a, (factor){second, mirrored, inner, at->column});
        if (second == NETLIB_B) {
            add_product(at, second_alpha, b, (factor){NETLIB_A, mirrored, inner, at->column});
        }
    }
}

/* The call's own routine, on the tile of A's diagonal that meets the walk's tile. */
static void apply_diagonal(walk *at, croc_scalar alpha) {
    const netlib_call *call = at->tiling->call;
    int64_t own = call->side == 'L' ? at->row : at->column;
    netlib_call step = step_of(at, call, own);
    step.alpha = alpha;
    point(&step, NETLIB_A, at->tiling, (factor){NETLIB_A, 'N', own, own});
    point(&step, NETLIB_B, at->tiling, (factor){NETLIB_B, 'N', at->row, at->column});
    take(at, &step);
}

/* Whether op(A) is lower on the left or upper on the right, so that a tile of B needs those before it. */
static bool looks_back(const netlib_call *call) {
    return ((call->uplo == 'L') == (call->trans == 'N')) == (call->side == 'L');
}

static void add_off_diagonal(walk *at, croc_scalar alpha) {
    const netlib_call *call = at->tiling->call;
    bool is_left = call->side == 'L';
    int64_t own = is_left ? at->row : at->column;
    for (int64_t inner = 0; inner < at->tiling->depth && netlib_multiplies(call); inner++) {
        if (inner == own || (call->diag && (inner < own) != looks_back(call))) {
            continue;
        }
        factor a = {NETLIB_A, call->trans, is_left ? own : inner, is_left ? inner : own};
        const factor b = {NETLIB_B, 'N', is_left ? inner : at->row, is_left ? at->column : inner};
        if (!call->diag) {
            a.trans = (char)(is_stored(call, a.row, a.column) ? 'N' : mirroring(call));
        }
        add_product(at, alpha, is_left ? a : b, is_left ? b : a);
    }
}

static void walk_square(walk *at) {
    const netlib_call *call = at->tiling->call;
    if (call->routine->kind == NETLIB_TRSM) {
        at->beta = call->alpha;
        add_off_diagonal(at, croc_value_minus_one(call->routine->type).bits);
        apply_diagonal(at, at->beta);
    } else {
        apply_diagonal(at, call->alpha);
        add_off_diagonal(at, call->alpha);
    }
}

croc_result offload_visit_steps(const offload_tiling *tiling, int64_t tile, offload_step_visitor *visit, void *state) {
    const netlib_call *call = tiling->call;
    int64_t top = tile / (tiling->band * tiling->columns) * tiling->band;
    int64_t height = tiling->rows - top < tiling->band ? tiling->rows - top : tiling->band;
    int64_t in_band = tile - top * tiling->columns;
    walk at = {
        tiling, top + in_band % height, in_band / height, call->diag ? NETLIB_B : NETLIB_C, call->beta, visit, state,
        CROC_OK};

    /* A solve needs the tiles that it looks at to be finished, and a product needs them not to be begun. */
    if (call->diag && looks_back(call) != (call->routine->kind == NETLIB_TRSM)) {
        at.row = tiling->rows - 1 - at.row;
        at.column = tiling->columns - 1 - at.column;
    }
    if (call->side) {
        walk_square(&at);
    } else if (!call->uplo || is_stored(call, at.row, at.column)) {
        (call->trans_b ? walk_general : walk_update)(&at);
    }
    return at.result;
}
