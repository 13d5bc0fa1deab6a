#include "tiling.h"

#include "minmax.h"
#include "multiply.h"

/* The steps of one tile of the result. */
typedef struct {
    const offload_tiling *tiling;
    int64_t row, column;
    croc_role output;
    croc_value beta; /* of the next step: only the first scales the tile */
    offload_step_visitor *visit;
    void *state;
    croc_result result;
} walk;

/* A tile of an operand under an operation, by its place in the outcome. */
typedef struct {
    croc_role role;
    croc_operation trans;
    int64_t row, column;
} operand_tile;

static int64_t inner_extent(const croc_blas_call *call) {
    return call->side == CROC_SIDE_LEFT ? call->m : call->side ? call->n : call->k;
}

static int64_t result_rows(const croc_blas_call *call) {
    return call->uplo && !call->side ? call->n : call->m;
}

offload_tiling offload_tiling_of(const croc_blas_call *call, int64_t edge) {
    int64_t rows = croc_ceil(result_rows(call), edge);
    return (offload_tiling){call,
                            edge,
                            rows,
                            croc_ceil(call->n, edge),
                            croc_blas_multiplies(call) ? croc_ceil(inner_extent(call), edge) : 1,
                            .band = rows};
}

static int64_t part_of(const offload_tiling *tiling, int64_t extent, int64_t index) {
    int64_t rest = extent - index * tiling->edge;
    return rest < tiling->edge ? rest : tiling->edge;
}

static void point(croc_blas_call *step, croc_role role, const offload_tiling *tiling, operand_tile tile) {
    const croc_blas_operand *whole = &tiling->call->operands[tile.role];
    int64_t tiles =
        tile.trans == CROC_NO_TRANS ? tile.row + tile.column * whole->ld : tile.column + tile.row * whole->ld;
    croc_blas_operand *part = &step->operands[role];
    part->pointer =
        (const void *)((uintptr_t)whole->pointer + (size_t)(tiles * tiling->edge) * croc_types[whole->type].bytes);
    part->ld = whole->ld;
    part->type = whole->type;
}

/* A call on the walk's tile that has yet to get its A and B. */
static croc_blas_call step_of(const walk *at, const croc_blas_call *model, int64_t inner) {
    const croc_blas_call *call = at->tiling->call;
    croc_blas_call step = *model;
    step.m = part_of(at->tiling, result_rows(call), at->row);
    step.n = part_of(at->tiling, call->n, at->column);
    step.k = step.side ? 0 : part_of(at->tiling, inner_extent(call), inner);
    step.beta = step.diag ? (croc_value){.type = call->compute} : at->beta;
    point(&step, step.diag ? CROC_B : CROC_C, at->tiling,
          (operand_tile){at->output, CROC_NO_TRANS, at->row, at->column});
    return step;
}

static void take(walk *at, const croc_blas_call *step) {
    at->result = at->result ? at->result : at->visit(step, at->state);
    at->beta = croc_value_one(step->compute);
}

static void take_product(walk *at, const croc_blas_call *model, operand_tile left, operand_tile right) {
    croc_blas_call step = step_of(at, model, left.column);
    point(&step, CROC_A, at->tiling, left);
    point(&step, CROC_B, at->tiling, right);
    take(at, &step);
}

static void add_product(walk *at, croc_value alpha, operand_tile left, operand_tile right) {
    const croc_blas_call *call = at->tiling->call;
    croc_zeros zeros = croc_blas_skipped_zeros(call);
    const croc_blas_call model = {CROC_BLAS_GEMM,
                                  .compute = call->compute,
                                  .skipped_zeros = call->side == CROC_SIDE_RIGHT ? croc_zeros_transposed(zeros) : zeros,
                                  .batch_count = 1,
                                  .alpha = alpha,
                                  .a.operation = left.trans,
                                  .b.operation = right.trans};
    take_product(at, &model, left, right);
}

static croc_operation mirroring(const croc_blas_call *call) {
    return call->traits & CROC_HERMITIAN_CALL ? CROC_CONJ_TRANS : CROC_TRANS;
}

static bool is_stored(const croc_blas_call *call, int64_t row, int64_t column) {
    return call->uplo == CROC_UPLO_LOWER ? row >= column : row <= column;
}

static void walk_general(walk *at) {
    const croc_blas_call *call = at->tiling->call;
    for (int64_t inner = 0; inner < at->tiling->depth; inner++) {
        const operand_tile a = {CROC_A, call->a.operation, at->row, inner};
        const operand_tile b = {CROC_B, call->b.operation, inner, at->column};
        if (at->row == at->column) {
            take_product(at, call, a, b);
        } else {
            add_product(at, call->alpha, a, b);
        }
    }
}

static void walk_update(walk *at) {
    const croc_blas_call *call = at->tiling->call;
    croc_role second = call->routine == CROC_BLAS_SYR2K ? CROC_B : CROC_A;
    croc_operation mirrored = call->a.operation == CROC_NO_TRANS ? mirroring(call) : CROC_NO_TRANS;
    croc_value second_alpha =
        mirroring(call) == CROC_CONJ_TRANS ? croc_value_conjugated(call->alpha, call->compute) : call->alpha;
    for (int64_t inner = 0; inner < at->tiling->depth; inner++) {
        const operand_tile a = {CROC_A, call->a.operation, at->row, inner};
        const operand_tile b = {second, call->a.operation, at->row, inner};
        if (at->row == at->column) {
            take_product(at, call, a, b);
            continue;
        }
        add_product(at, call->alpha, a, (operand_tile){second, mirrored, inner, at->column});
        if (second == CROC_B) {
            add_product(at, second_alpha, b, (operand_tile){CROC_A, mirrored, inner, at->column});
        }
    }
}

/* The call's own routine, on the tile of A's diagonal that meets the walk's tile. */
static void apply_diagonal(walk *at, croc_value alpha) {
    const croc_blas_call *call = at->tiling->call;
    int64_t own = call->side == CROC_SIDE_LEFT ? at->row : at->column;
    croc_blas_call step = step_of(at, call, own);
    step.alpha = alpha;
    point(&step, CROC_A, at->tiling, (operand_tile){CROC_A, CROC_NO_TRANS, own, own});
    point(&step, CROC_B, at->tiling, (operand_tile){CROC_B, CROC_NO_TRANS, at->row, at->column});
    take(at, &step);
}

/* Whether op(A) is lower on the left or upper on the right, so that a tile of B needs those before it. */
static bool looks_back(const croc_blas_call *call) {
    return ((call->uplo == CROC_UPLO_LOWER) == (call->a.operation == CROC_NO_TRANS)) == (call->side == CROC_SIDE_LEFT);
}

static void add_off_diagonal(walk *at, croc_value alpha) {
    const croc_blas_call *call = at->tiling->call;
    bool is_left = call->side == CROC_SIDE_LEFT;
    int64_t own = is_left ? at->row : at->column;
    for (int64_t inner = 0; inner < at->tiling->depth && croc_blas_multiplies(call); inner++) {
        if (inner == own || (call->diag && (inner < own) != looks_back(call))) {
            continue;
        }
        operand_tile a = {CROC_A, call->a.operation, is_left ? own : inner, is_left ? inner : own};
        const operand_tile b = {CROC_B, CROC_NO_TRANS, is_left ? inner : at->row, is_left ? at->column : inner};
        if (!call->diag) {
            a.trans = is_stored(call, a.row, a.column) ? CROC_NO_TRANS : mirroring(call);
        }
        add_product(at, alpha, is_left ? a : b, is_left ? b : a);
    }
}

static void walk_square(walk *at) {
    const croc_blas_call *call = at->tiling->call;
    if (call->routine == CROC_BLAS_TRSM) {
        at->beta = call->alpha;
        add_off_diagonal(at, croc_value_minus_one(call->compute));
        apply_diagonal(at, at->beta);
    } else {
        apply_diagonal(at, call->alpha);
        add_off_diagonal(at, call->alpha);
    }
}

croc_result offload_visit_steps(const offload_tiling *tiling, int64_t tile, offload_step_visitor *visit, void *state) {
    const croc_blas_call *call = tiling->call;
    int64_t top = tile / (tiling->band * tiling->columns) * tiling->band;
    int64_t height = tiling->rows - top < tiling->band ? tiling->rows - top : tiling->band;
    int64_t in_band = tile - top * tiling->columns;
    walk at = {tiling, top + in_band % height, in_band / height, call->diag ? CROC_B : CROC_C, call->beta, visit, state,
               CROC_OK};

    /* A solve needs the tiles that it looks at to be finished, and a product needs them not to be begun. */
    if (call->diag && looks_back(call) != (call->routine == CROC_BLAS_TRSM)) {
        at.row = tiling->rows - 1 - at.row;
        at.column = tiling->columns - 1 - at.column;
    }
    if (call->side) {
        walk_square(&at);
    } else if (!call->uplo || is_stored(call, at.row, at.column)) {
        (call->routine == CROC_BLAS_GEMM || call->routine == CROC_BLAS_GEMMT ? walk_general : walk_update)(&at);
    }
    return at.result;
}
