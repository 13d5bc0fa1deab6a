/* The auxiliary routines, which go once over a matrix. */
#include "kind.h"
#include "lu.h"
#include "norms.h"

static bool has_trait(const dense_job *job, dense_trait trait) {
    return job->call->routine->trait == trait;
}

static croc_result copy(dense_job *job) {
    const croc_matrix from = croc_matrix_triangle(job->operands[DENSE_A], dense_triangle(job->call));
    const croc_matrix to = croc_matrix_triangle(job->operands[DENSE_B], dense_triangle(job->call));
    return croc_lacpy(job->context, job->batches, &from, &to);
}

static croc_result fill(dense_job *job) {
    const croc_matrix part = croc_matrix_triangle(job->operands[DENSE_A], dense_triangle(job->call));
    return croc_laset(job->context, job->batches, (croc_value){job->call->alpha, .type = part.view.type},
                      (croc_value){job->call->beta, .type = part.view.type}, &part);
}

static croc_result transpose(dense_job *job) {
    const croc_matrix *a = &job->operands[DENSE_A];
    const croc_matrix *b = &job->operands[DENSE_B];
    const croc_matrix turned = dense_operated(has_trait(job, DENSE_CONJUGATES) ? MagmaConjTrans : MagmaTrans, *a);
    croc_result result = croc_lacpy(job->context, job->batches, &turned, b);
    bool is_in_place = job->call->routine->places[DENSE_B] == DENSE_ABSENT;
    return result || !is_in_place ? result : croc_lacpy(job->context, job->batches, b, a);
}

static croc_result measure(dense_job *job) {
    int32_t norm = job->call->numbers[DENSE_NORM];
    croc_matrix a = croc_matrix_triangle(job->operands[DENSE_A], dense_triangle(job->call));
    a.mirror = dense_triangle(job->call) ? CROC_HERMITIAN : CROC_NO_MIRROR;
    a = dense_operated(norm == MagmaInfNorm && !a.mirror ? MagmaTrans : MagmaNoTrans, a);
    croc_norm_kind kind = norm == MagmaMaxNorm         ? CROC_MAX_NORM
                          : norm == MagmaFrobeniusNorm ? CROC_FROBENIUS_NORM
                                                       : CROC_ONE_NORM;
    return croc_lange(job->context, kind, &a, &job->call->norm);
}

static uint64_t find_bad_norm(const dense_call *call) {
    return dense_flag(DENSE_NORM, call->numbers[DENSE_NORM] == MagmaFrobeniusNorm);
}

/* A is in double precision, and B in single, though its view has the routine's type. */
static croc_result convert(dense_job *job) {
    const croc_matrix *wide = &job->operands[DENSE_A];
    croc_matrix narrow = job->operands[DENSE_B];
    narrow.view.type = wide->view.type == CROC_F64 ? CROC_F32 : CROC_C32;
    narrow.view.at.row_stride /= 2;
    narrow.view.at.column_stride /= 2;
    return has_trait(job, DENSE_WIDENS) ? croc_lag2(job->context, &narrow, wide)
                                        : croc_lag2s(job->context, wide, &narrow, &job->info);
}

/* A is stored by rows, unless laswpx says otherwise. The pivots are a row, since they have an increment. */
static croc_result swap(dense_job *job) {
    const dense_call *call = job->call;
    croc_matrix a = croc_matrix_transposed(job->operands[DENSE_A]);
    if (dense_takes(call, DENSE_ROW_STRIDE)) {
        a.view.at.row_stride = (int64_t)call->numbers[DENSE_ROW_STRIDE] * croc_types[a.view.type].bytes;
        a.view.at.column_stride = (int64_t)call->numbers[DENSE_COLUMN_STRIDE] * croc_types[a.view.type].bytes;
    }
    int64_t first = call->numbers[DENSE_ROW] - 1;
    int64_t count = dense_extent_of(call, DENSE_SWAPS);
    const croc_matrix all_pivots = croc_matrix_transposed(job->operands[DENSE_PIVOTS]);

    /* MAGMA's pivots on the device start at the first row to be exchanged, and count from there. */
    bool is_relative = call->routine->places[DENSE_PIVOTS] == DENSE_ON_DEVICE;
    const croc_matrix pivots = croc_rows_of(&all_pivots, (croc_range){is_relative ? 0 : first, count});
    a.first_row = is_relative ? first : 0;
    return count ? croc_laswp(job->context, 1, &a, first - a.first_row, &pivots, false) : CROC_OK;
}

static uint64_t find_bad_swaps(const dense_call *call) {
    const int32_t *numbers = call->numbers;
    const int32_t *pivots = call->routine->places[DENSE_PIVOTS] == DENSE_ON_HOST ? call->arrays[DENSE_PIVOTS] : NULL;
    int64_t increment = numbers[DENSE_LD + DENSE_PIVOTS];
    bool has_bad_pivot = false;
    for (int64_t row = numbers[DENSE_ROW]; pivots && increment > 0 && row > 0 && row <= numbers[DENSE_LAST_ROW];
         row++) {
        has_bad_pivot |= pivots[(row - 1) * increment] < 1;
    }
    return dense_flag(DENSE_ROW, numbers[DENSE_ROW] < 1) | dense_flag(DENSE_LAST_ROW, numbers[DENSE_LAST_ROW] < 1) |
           dense_flag(DENSE_ROW_STRIDE, numbers[DENSE_ROW_STRIDE] < 1) |
           dense_flag(DENSE_COLUMN_STRIDE, numbers[DENSE_COLUMN_STRIDE] < 1) |
           dense_flag(DENSE_ARRAY + DENSE_PIVOTS, has_bad_pivot);
}

#define SOURCE [DENSE_A] = {DENSE_M, DENSE_N, DENSE_READS}
#define SQUARE(role) [role] = {DENSE_N, DENSE_N, DENSE_UPDATES}

const dense_kind dense_lacpy = {copy, .shapes = {SOURCE, [DENSE_B] = {DENSE_M, DENSE_N, DENSE_WRITES}}};
const dense_kind dense_laset = {fill, .shapes = {[DENSE_A] = {DENSE_M, DENSE_N, DENSE_WRITES}}};
const dense_kind dense_transpose = {transpose, .shapes = {SOURCE, [DENSE_B] = {DENSE_N, DENSE_M, DENSE_WRITES}}};
const dense_kind dense_transpose_square = {transpose, .shapes = {SQUARE(DENSE_A), SQUARE(DENSE_B)}};
const dense_kind dense_lange = {measure, .shapes = {SOURCE}};
const dense_kind dense_lanhe = {measure, {SQUARE(DENSE_A)}, .find_bad = find_bad_norm};
const dense_kind dense_lag2 = {convert, .shapes = {SOURCE, [DENSE_B] = {DENSE_M, DENSE_N, DENSE_WRITES}}};
const dense_kind dense_laswp = {
    swap,
    {[DENSE_A] = {DENSE_N, DENSE_LAST_ROW, DENSE_UPDATES}, [DENSE_PIVOTS] = {DENSE_ONE, DENSE_LAST_ROW, DENSE_READS}},
    .find_bad = find_bad_swaps};
