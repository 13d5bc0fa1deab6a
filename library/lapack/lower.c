/* From a call to its algorithm: the arrays go to the device, the routine runs, and the results come back. */
#include "lapack_call.h"

#include "auxiliary.h"
#include "cholesky.h"
#include "grouped_gemm.h"
#include "host_lapack.h"
#include "least_squares.h"
#include "linear_system.h"
#include "lu.h"
#include "minmax.h"
#include "norms.h"
#include "qr.h"
#include "spectral.h"

#include <stdlib.h>

/* A call whose arrays are all on the device. */
typedef struct {
    const croc_lapack_call *call;
    croc_context *context;
    croc_lapack_outcome *outcome;
    int64_t batches;
    croc_matrix a, b, c, pivots, tau;
    uint64_t infos;
} staged;

static bool has_array(const staged *job, croc_lapack_role role) {
    return job->call->arrays[role].place != CROC_NOWHERE;
}

static croc_triangle triangle_of(const staged *job) {
    return !job->call->uplo ? CROC_WHOLE : job->call->uplo == CROC_UPLO_LOWER ? CROC_LOWER : CROC_UPPER;
}

static croc_matrix operated(croc_operation operation, croc_matrix matrix) {
    return operation == CROC_CONJ_TRANS ? croc_adjoint_of(&matrix)
           : operation == CROC_TRANS    ? croc_matrix_transposed(matrix)
                                        : matrix;
}

static croc_value value_of(const staged *job, croc_scalar bits) {
    return (croc_value){bits, .type = job->call->type};
}

/* After a step that has set the infos. */
static croc_result read_info(const staged *job, croc_result result) {
    return result || job->call->is_batch ? result : croc_read_info(job->context, job->infos, &job->outcome->info);
}

static croc_system system_of(const staged *job) {
    return (croc_system){job->batches,
                         job->a,
                         job->pivots,
                         triangle_of(job),
                         .is_transposed = job->call->trans > CROC_NO_TRANS,
                         .is_conjugated = job->call->trans == CROC_CONJ_TRANS,
                         job->infos};
}

static croc_result factor(const staged *job) {
    const croc_system system = system_of(job);
    return read_info(job, croc_system_factor(job->context, &system));
}

static croc_result solve(const staged *job) {
    const croc_system system = system_of(job);
    return croc_system_solve(job->context, &system, &job->b);
}

static croc_result factor_and_solve(const staged *job) {
    croc_result result = factor(job);
    return result || job->outcome->info ? result : solve(job);
}

static croc_result refine(const staged *job) {
    const croc_system system = system_of(job);
    croc_result result =
        croc_iterative_refinement(job->context, &system, &job->b, &job->c, job->call->iterations, &job->outcome->info);
    uint64_t permutation = (uintptr_t)job->call->permutation;
    return result || !permutation
               ? result
               : croc_pivots_to_permutation(job->context, &system.pivots, system.is_transposed, permutation);
}

static croc_result find_zero_pivot(const staged *job) {
    return read_info(job, croc_find_zero_pivot(job->context, job->batches, &job->a, job->infos));
}

static croc_result getri(const staged *job) {
    croc_result result = find_zero_pivot(job);
    if (result || job->outcome->info) {
        return result;
    }
    result = croc_getri(job->context, job->batches, &job->a, &job->pivots, &job->b);
    return result || has_array(job, CROC_LAPACK_B) ? result : croc_lacpy(job->context, 1, &job->b, &job->a);
}

static croc_result potri(const staged *job) {
    croc_result result = find_zero_pivot(job);
    return result || job->outcome->info ? result : croc_potri(job->context, &job->a, triangle_of(job));
}

static croc_result trtri(const staged *job) {
    const croc_matrix triangle = croc_triangle_of(&job->a, triangle_of(job), job->call->diag == CROC_DIAG_UNIT);
    croc_result result = triangle.has_unit_diagonal ? CROC_OK : find_zero_pivot(job);
    return result || job->outcome->info ? result : croc_trtri_in_place(job->context, &triangle);
}

static croc_result describe_blocks(const staged *job) {
    int64_t count = job->tau.rows;
    const croc_matrix both =
        croc_matrix_at((uintptr_t)job->call->blocks, job->call->type, CROC_PANEL_COLUMNS, 2 * count);
    const croc_qr_blocks blocks = {job->a, job->tau, croc_matrix_block(both, 0, 0, both.rows, count),
                                   croc_matrix_block(both, 0, count, both.rows, count)};
    return croc_larft_blocks(job->context, &blocks);
}

static croc_result geqrf(const staged *job) {
    croc_result result = croc_geqrf(job->context, job->batches, &job->a, &job->tau);
    result = result || !job->call->blocks ? result : describe_blocks(job);
    return result || !has_array(job, CROC_LAPACK_INFOS)
               ? result
               : croc_clear_infos(job->context, job->batches, job->call->type, job->infos);
}

static croc_result least_squares(const staged *job) {
    const croc_least_squares problem = {job->a, job->tau, job->b, job->infos};
    return (job->call->routine == CROC_LAPACK_GELS ? croc_gels : croc_geqrs)(job->context, &problem,
                                                                             &job->outcome->info);
}

static croc_result unmqr(const staged *job) {
    bool is_adjoint = job->call->trans != CROC_NO_TRANS;
    return job->call->side == CROC_SIDE_LEFT ? croc_unmqr(job->context, 1, &job->a, &job->tau, is_adjoint, &job->c)
                                             : croc_unmqr_right(job->context, &job->a, &job->tau, is_adjoint, &job->c);
}

static croc_result ungqr(const staged *job) {
    return croc_ungqr(job->context, &job->a, &job->tau, job->call->arrays[CROC_LAPACK_TAU].pointer);
}

static croc_result heevd(const staged *job) {
    return croc_heevd(job->context, &job->a, triangle_of(job), job->call->left_vectors != CROC_NO_VECTORS,
                      job->call->values, &job->outcome->info);
}

static croc_result gesvd(const staged *job) {
    const croc_matrix *u = job->call->left_vectors == CROC_VECTORS_TO_A ? NULL : &job->b;
    const croc_matrix *vt = job->call->right_vectors == CROC_VECTORS_TO_A ? NULL : &job->c;
    return croc_gesvd(job->context, &job->a, u, vt, job->call->values, &job->outcome->info);
}

static croc_result lacpy(const staged *job) {
    const croc_matrix from = croc_matrix_triangle(job->a, triangle_of(job));
    const croc_matrix to = croc_matrix_triangle(job->b, triangle_of(job));
    return croc_lacpy(job->context, job->batches, &from, &to);
}

static croc_result laset(const staged *job) {
    const croc_matrix part = croc_matrix_triangle(job->a, triangle_of(job));
    return croc_laset(job->context, job->batches, value_of(job, job->call->alpha), value_of(job, job->call->beta),
                      &part);
}

static croc_result transpose(const staged *job) {
    const croc_matrix turned = operated(job->call->traits & CROC_CONJUGATE_CALL ? CROC_CONJ_TRANS : CROC_TRANS, job->a);
    croc_result result = croc_lacpy(job->context, job->batches, &turned, &job->b);
    return result || has_array(job, CROC_LAPACK_B) ? result : croc_lacpy(job->context, job->batches, &job->b, &job->a);
}

static croc_result measure(const staged *job) {
    static const croc_norm_kind kinds[] = {[CROC_LAPACK_MAX] = CROC_MAX_NORM,
                                           [CROC_LAPACK_ONE] = CROC_ONE_NORM,
                                           [CROC_LAPACK_INFINITY] = CROC_ONE_NORM,
                                           [CROC_LAPACK_FROBENIUS] = CROC_FROBENIUS_NORM};
    croc_matrix a = croc_matrix_triangle(job->a, triangle_of(job));
    a.mirror = job->call->uplo ? CROC_HERMITIAN : CROC_NO_MIRROR;
    a = job->call->norm == CROC_LAPACK_INFINITY && !a.mirror ? croc_matrix_transposed(a) : a;
    return croc_lange(job->context, kinds[job->call->norm], &a, &job->outcome->norm);
}

/* B's view has the call's type, whose elements are twice as long as its own. */
static croc_result convert(const staged *job) {
    croc_matrix narrow = job->b;
    narrow.view.type = job->call->type == CROC_F64 ? CROC_F32 : CROC_C32;
    narrow.view.at.row_stride /= 2;
    narrow.view.at.column_stride /= 2;
    return job->call->routine == CROC_LAPACK_WIDEN ? croc_lag2(job->context, &narrow, &job->a)
                                                   : croc_lag2s(job->context, &job->a, &narrow, &job->outcome->info);
}

/* The pivots are a row, since they have an increment. */
static croc_result laswp(const staged *job) {
    const croc_lapack_call *call = job->call;
    croc_matrix a = croc_matrix_transposed(job->a);
    if (call->row_stride) {
        a.view.at.row_stride = call->row_stride * croc_types[call->type].bytes;
        a.view.at.column_stride = call->column_stride * croc_types[call->type].bytes;
    }
    int64_t first = call->row - 1, count = croc_max(call->last_row - first, 0);
    const croc_matrix all_pivots = croc_matrix_transposed(job->pivots);

    /* Pivots on the device start at the first row to be exchanged, and count from there, as a panel's do. */
    bool is_relative = call->arrays[CROC_LAPACK_PIVOTS].place == CROC_ON_DEVICE;
    const croc_matrix pivots = croc_rows_of(&all_pivots, (croc_range){is_relative ? 0 : first, count});
    a.first_row = is_relative ? first : 0;
    return count ? croc_laswp(job->context, 1, &a, first - a.first_row, &pivots, false) : CROC_OK;
}

static croc_blas_operand operand_of(const croc_lapack_call *call, croc_lapack_role role, croc_operation operation) {
    const croc_lapack_array *array = &call->arrays[role];
    return (croc_blas_operand){array->pointer,          .ld = array->ld,
                               .stride = array->stride, .type = call->type,
                               .operation = operation,  .is_array = array->place == CROC_IN_POINTER_ARRAY};
}

static croc_result run_blas(const staged *job) {
    const croc_lapack_call *call = job->call;
    const croc_blas_call blas = {.routine = call->routine == CROC_LAPACK_TRSM ? CROC_BLAS_TRSM : CROC_BLAS_GEMM,
                                 .compute = call->type,
                                 .side = call->side,
                                 .uplo = call->uplo,
                                 .diag = call->diag,
                                 .m = call->m,
                                 .n = call->n,
                                 .k = call->k,
                                 .batch_count = job->batches,
                                 .alpha = value_of(job, call->alpha),
                                 .beta = value_of(job, call->beta),
                                 .a = operand_of(call, CROC_LAPACK_A, call->trans),
                                 .b = operand_of(call, CROC_LAPACK_B, call->trans_b),
                                 .c = operand_of(call, CROC_LAPACK_C, CROC_NO_OPERATION)};
    return croc_blas_run(job->context, &blas);
}

static void check_products(const staged *job, const int32_t *sizes) {
    croc_lapack_call one = *job->call;
    int64_t *const extents[] = {[CROC_SIZE_M] = &one.m, [CROC_SIZE_N] = &one.n, [CROC_SIZE_K] = &one.k};
    for (int64_t batch = 0; batch < job->batches; batch++) {
        for (int size = CROC_SIZE_M; size <= CROC_SIZE_K; size++) {
            *extents[size] = sizes[size * job->batches + batch];
            job->outcome->bad_sizes |= (unsigned)(*extents[size] < 0) << size;
        }
        for (croc_lapack_role role = CROC_LAPACK_A; role <= CROC_LAPACK_C; role++) {
            int size = CROC_SIZE_LDA + (int)role;
            int32_t ld = sizes[size * job->batches + batch];
            job->outcome->bad_sizes |= (unsigned)(ld < 0 || ld < croc_lapack_shape_of(&one, role).rows) << size;
            bool is_missed = !one.arrays[role].pointer && one.m > 0 && one.n > 0 && croc_lapack_touches(&one, role);
            job->outcome->null_arrays |= (unsigned)is_missed << role;
        }
    }
}

/* The host has a copy of the sizes, one array after the other. */
typedef struct {
    const staged *job;
    const int32_t *sizes;
} vbatch;

static void read_product(const croc_group_list *list, int64_t index, croc_gemm_group *group) {
    const vbatch *batch = list->source;
    const croc_lapack_call *call = batch->job->call;
    *group = (croc_gemm_group){.batches = 1,
                               .operations = {call->trans, call->trans_b},
                               .alpha = value_of(batch->job, call->alpha),
                               .beta = value_of(batch->job, call->beta)};
    for (int size = 0; size < CROC_VBATCHED_COUNT; size++) {
        group->sizes[size] = batch->sizes[size * list->count + index];
    }
    group->sizes[CROC_SIZE_LDD] = group->sizes[CROC_SIZE_LDC];
}

static croc_result gemm_vbatched(const staged *job) {
    const croc_lapack_call *call = job->call;
    int32_t *sizes = calloc((size_t)job->batches * CROC_VBATCHED_COUNT, sizeof *sizes);
    if (!sizes) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    const vbatch batch = {job, sizes};
    croc_group_list list = {job->batches, read_product, &batch,
                            .model = {.a = job->a.view,
                                      .b = job->b.view,
                                      .c = job->c.view,
                                      .d = job->c.view,
                                      .a_rounding = call->type,
                                      .b_rounding = call->type}};
    croc_result result = CROC_OK;
    for (int size = 0; size < CROC_VBATCHED_COUNT && !result; size++) {
        list.sizes[size] = (uintptr_t)call->sizes[size];
        const croc_matrix array = croc_matrix_at(list.sizes[size], CROC_I32, job->batches, 1);
        result = croc_download(job->context, &array, sizes + size * job->batches, job->batches);
    }
    list.sizes[CROC_SIZE_LDD] = list.sizes[CROC_SIZE_LDC];
    if (!result) {
        check_products(job, sizes);
    }
    bool is_bad = job->outcome->bad_sizes || job->outcome->null_arrays;
    result = result || is_bad ? result : croc_grouped_gemm_run(job->context, &list);
    free(sizes);
    return result;
}

static croc_result set_pointer(const staged *job) {
    croc_view strided = job->a.view;
    croc_view_advance(&strided, job->call->row, job->call->column, 0);
    return croc_make_pointers(job->context, job->batches, &strided, job->b.view.at.base);
}

static croc_result (*const routines[CROC_LAPACK_ROUTINE_COUNT])(const staged *job) = {
    [CROC_LAPACK_GETRF] = factor,
    [CROC_LAPACK_GETRS] = solve,
    [CROC_LAPACK_GESV] = factor_and_solve,
    [CROC_LAPACK_GETRI] = getri,
    [CROC_LAPACK_POTRF] = factor,
    [CROC_LAPACK_POTRS] = solve,
    [CROC_LAPACK_POSV] = factor_and_solve,
    [CROC_LAPACK_POTRI] = potri,
    [CROC_LAPACK_TRTRI] = trtri,
    [CROC_LAPACK_MIXED_GESV] = refine,
    [CROC_LAPACK_MIXED_POSV] = refine,
    [CROC_LAPACK_GEQRF] = geqrf,
    [CROC_LAPACK_GEQRS] = least_squares,
    [CROC_LAPACK_GELS] = least_squares,
    [CROC_LAPACK_UNMQR] = unmqr,
    [CROC_LAPACK_UNGQR] = ungqr,
    [CROC_LAPACK_HEEVD] = heevd,
    [CROC_LAPACK_GESVD] = gesvd,
    [CROC_LAPACK_LACPY] = lacpy,
    [CROC_LAPACK_LASET] = laset,
    [CROC_LAPACK_TRANSPOSE] = transpose,
    [CROC_LAPACK_TRANSPOSE_IN_PLACE] = transpose,
    [CROC_LAPACK_LANGE] = measure,
    [CROC_LAPACK_LANHE] = measure,
    [CROC_LAPACK_NARROW] = convert,
    [CROC_LAPACK_WIDEN] = convert,
    [CROC_LAPACK_LASWP] = laswp,
    [CROC_LAPACK_GEMM] = run_blas,
    [CROC_LAPACK_GEMM_VBATCHED] = gemm_vbatched,
    [CROC_LAPACK_TRSM] = run_blas,
    [CROC_LAPACK_SET_POINTER] = set_pointer,
};

croc_result croc_lapack_admit(const croc_lapack_call *call) {
    return call->routine == CROC_LAPACK_GESVD ? croc_lapack_prepare(CROC_BDSQR, croc_min(call->m, call->n)) : CROC_OK;
}

static croc_result stage(const staged *job, croc_lapack_role role, croc_matrix *matrix, croc_scratch *scratch) {
    const croc_lapack_array *array = &job->call->arrays[role];
    const croc_lapack_shape shape = croc_lapack_shape_of(job->call, role);
    croc_type type = role == CROC_LAPACK_PIVOTS || role == CROC_LAPACK_INFOS ? CROC_I32 : job->call->type;
    int64_t ld = array->ld ? array->ld : shape.rows;
    if (array->place == CROC_ON_DEVICE || array->place == CROC_IN_POINTER_ARRAY) {
        int64_t bytes = croc_types[type].bytes;
        const croc_view view = {{(uintptr_t)array->pointer, 0, bytes, ld * bytes, array->stride * bytes},
                                type,
                                .is_array = array->place == CROC_IN_POINTER_ARRAY};
        *matrix = croc_matrix_dense(view, shape.rows, shape.columns);
        return CROC_OK;
    }
    croc_result result = croc_take_matrix(job->context, job->batches, type, shape.rows, shape.columns, matrix, scratch);
    bool uploads = array->place == CROC_ON_HOST && shape.is_read;
    return result || !uploads ? result : croc_upload(job->context, array->pointer, ld, matrix);
}

croc_result croc_lapack_run(croc_context *context, const croc_lapack_call *call, croc_lapack_outcome *outcome) {
    staged job = {call, context, outcome, .batches = call->batch_count};
    croc_matrix infos = {0};
    croc_matrix *const matrices[CROC_LAPACK_ROLE_COUNT] = {&job.a, &job.b, &job.c, &job.pivots, &job.tau, &infos};
    croc_scratch scratches[CROC_LAPACK_ROLE_COUNT] = {0};
    bool waits = call->waits;
    croc_result result = CROC_OK;
    for (croc_lapack_role role = CROC_LAPACK_A; role < CROC_LAPACK_ROLE_COUNT && !result; role++) {
        result = stage(&job, role, matrices[role], &scratches[role]);
        waits |= call->arrays[role].place == CROC_ON_HOST;
    }
    job.infos = infos.view.at.base;
    result = result ? result : routines[call->routine](&job);
    for (croc_lapack_role role = CROC_LAPACK_A; role < CROC_LAPACK_ROLE_COUNT && !result; role++) {
        const croc_lapack_array *array = &call->arrays[role];
        if (array->place == CROC_ON_HOST && croc_lapack_shape_of(call, role).is_written) {
            result = croc_download(context, matrices[role], (void *)array->pointer,
                                   array->ld ? array->ld : matrices[role]->rows);
        }
    }
    for (int role = CROC_LAPACK_ROLE_COUNT - 1; role >= 0; role--) {
        result = croc_return_after(&context->queue, &scratches[role], result);
    }
    /* Even after a failure, since a queued copy may still use the caller's memory. */
    croc_result waited = waits ? croc_queue_wait(&context->queue) : CROC_OK;
    return result ? result : waited;
}
