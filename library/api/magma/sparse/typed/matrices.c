/* Matrices and vectors: making, moving and multiplying them. */
#include "matrix_market.h"
#include "typed.h"

#include <errno.h>
#include <string.h>

enum { USUAL_SLICE_ROWS = 32 };

/* Some formats are CSR under another name. */
static magma_storage_t format_of(magma_storage_t format) {
    return format == Magma_CUCSR || format == Magma_CSRL || format == Magma_CSRU ? Magma_CSR : format;
}

static operand dense(int32_t rows, int32_t columns, SCALAR *values, magma_location_t location) {
    const croc_sparse at = {SUM, rows, columns, (int32_t)((int64_t)rows * columns), .values = values};
    return make_operand(at, Magma_DENSE, location);
}

operand TYPED(operand_of)(const matrix *given) {
    if (given->storage_type == Magma_DENSE) {
        return dense(given->num_rows, given->num_cols, given->val, given->memory_location);
    }
    int32_t slice_rows = given->storage_type == Magma_SELLP ? given->blocksize : 0;
    const croc_sparse at = {SUM,        given->num_rows, given->num_cols, given->nnz,
                            slice_rows, given->row,      given->col,      given->val};
    return make_operand(at, format_of(given->storage_type), given->memory_location);
}

operand TYPED(vectors_of)(const matrix *given) {
    bool is_unnamed = (given->storage_type == Magma_CSR || !given->storage_type) && !given->row;
    return is_unnamed ? dense(given->num_rows, given->num_cols, given->val, given->memory_location)
                      : TYPED(operand_of)(given);
}

magma_int_t MAGMA(mfree)(matrix *A, magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    if (!sparse_needs(&call, A, "A")) {
        return call.status;
    }
    operand owned = TYPED(operand_of)(A);
    if (A->ownership && (owned.location == Magma_CPU || owned.location == Magma_DEV)) {
        sparse_free(&call, &owned.lowered);
    }
    A->val = NULL;
    A->row = A->col = NULL;
    A->num_rows = A->num_cols = A->nnz = A->true_nnz = 0;
    return MAGMA_SUCCESS;
}

void TYPED(adopt)(sparse_call *call, matrix *target, const sparse_operand *made, bool is_owned) {
    if (call->status) {
        return;
    }
    const croc_sparse *at = &made->at;
    /* A program may lend a matrix the arrays that it has just got from it. */
    bool keeps_arrays = !is_owned && target->ownership && target->val == at->values && target->row == at->starts &&
                        target->col == at->indices;
    bool keeps_some = !is_owned && target->ownership &&
                      ((at->values && target->val == at->values) || (at->starts && target->row == at->starts) ||
                       (at->indices && target->col == at->indices));
    if (keeps_some && !keeps_arrays) {
        sparse_fail(call, MAGMA_ERR_ILLEGAL_VALUE,
                    "the result owns only some of these arrays, and would free them. Use another struct");
        return;
    }
    if (!keeps_arrays) {
        MAGMA(mfree)(target, NULL);
    }
    *target = (matrix){.storage_type = made->is_dense   ? Magma_DENSE
                                       : at->slice_rows ? Magma_SELLP
                                                        : Magma_CSR,
                       .memory_location = made->is_on_device ? Magma_DEV : Magma_CPU,
                       .sym = Magma_GENERAL,
                       .diagorder_type = Magma_VALUE,
                       .fill_mode = MagmaFull,
                       .num_rows = at->rows,
                       .num_cols = at->columns,
                       .nnz = at->entries,
                       .max_nnz_row = made->is_dense       ? at->columns
                                      : made->is_on_device ? 0
                                                           : croc_sparse_width(at),
                       .true_nnz = at->entries,
                       .ownership = is_owned || keeps_arrays ? MagmaTrue : MagmaFalse,
                       .val = at->values,
                       .row = at->starts,
                       .col = at->indices,
                       .blocksize = at->slice_rows ? at->slice_rows : target->blocksize,
                       .numblocks = at->slice_rows ? croc_sparse_lines(at) : 0,
                       .alignment = target->alignment,
                       .major = MagmaColMajor,
                       .ld = at->rows};
}

magma_int_t MAGMA(_csr_mtx)(matrix *A, const char *filename, magma_queue_t queue) {
    static const magma_int_t statuses[CROC_RESULT_COUNT] = {[CROC_FAILED] = MAGMA_ERR_FILESYSTEM,
                                                            [CROC_NO_MEMORY] = MAGMA_ERR_HOST_ALLOC,
                                                            [CROC_UNSUITED] = MAGMA_ERR_NOT_SUPPORTED};
    sparse_call call = begin_call(__func__, queue);
    if (!sparse_needs(&call, A, "A") || !sparse_needs(&call, filename, "the file's name")) {
        return call.status;
    }
    FILE *file = fopen(filename, "rbe");
    if (!file) {
        sparse_fail(&call, MAGMA_ERR_NOT_FOUND, "cannot open %s: %s", filename, strerror(errno));
        return call.status;
    }
    croc_matrix_market market = {0};
    call.status = statuses[croc_matrix_market_read(file, filename, SUM, CROC_SPARSE_LIMIT, &market)];
    fclose(file);
    TYPED(adopt)(&call, A, &(sparse_operand){.at = market.matrix}, true);
    if (!call.status && market.is_symmetric) {
        A->sym = Magma_SYMMETRIC;
    }
    return call.status;
}

static magma_int_t borrow(sparse_call call, operand lent, matrix *target) {
    sparse_needs(&call, target, "the result");
    check_operand(&call, lent, "the argument");
    TYPED(adopt)(&call, target, &lent.lowered, false);
    return call.status;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the matrix keeps these pointers */
magma_int_t MAGMA(csrset)(magma_int_t m, magma_int_t n, magma_index_t *row, magma_index_t *col, SCALAR *val, matrix *A,
                          magma_queue_t queue) {
    const croc_sparse lent = {SUM, m, n, row && m >= 0 ? row[m] : 0, 0, row, col, val};
    return borrow(begin_call(__func__, queue), make_operand(lent, Magma_CSR, Magma_CPU), A);
}

magma_int_t MAGMA(vset)(magma_int_t m, magma_int_t n, SCALAR *val, matrix *v, magma_queue_t queue) {
    return borrow(begin_call(__func__, queue), dense(m, n, val, Magma_CPU), v);
}

magma_int_t MAGMA(vset_dev)(magma_int_t m, magma_int_t n, SCALAR *val, matrix *v, magma_queue_t queue) {
    return borrow(begin_call(__func__, queue), dense(m, n, val, Magma_DEV), v);
}

magma_int_t MAGMA(csrget)(matrix A, magma_int_t *m, magma_int_t *n, magma_index_t **row, magma_index_t **col,
                          SCALAR **val, magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    sparse_operand a = check_matrix(&call, TYPED(operand_of)(&A));
    if (!sparse_needs(&call, m && n && row && col ? val : NULL, "a pointer to a result")) {
        return call.status;
    }
    if (a.at.slice_rows || a.is_on_device) {
        a = sparse_convert(&call, a, 0, 1);
    }
    if (!call.status) {
        *m = a.at.rows;
        *n = a.at.columns;
        *row = a.at.starts;
        *col = a.at.indices;
        *val = a.at.values;
    }
    return sparse_end(&call);
}

/* Gives the values at `location`: in the array that *val points to, or else wherever they are or can be put. */
static magma_int_t give(sparse_call call, const matrix *v, magma_location_t location, magma_int_t *m, magma_int_t *n,
                        SCALAR **val, bool fills) {
    sparse_operand vectors = check_vectors(&call, TYPED(vectors_of)(v), "v", v->num_rows, v->num_cols);
    if (!sparse_needs(&call, m && n ? val : NULL, "a pointer to a result")) {
        return call.status;
    }
    if (fills) {
        const sparse_operand target =
            check_operand(&call, dense(v->num_rows, v->num_cols, *val, location), "the result");
        sparse_assign(&call, &target, &vectors);
    } else if (v->memory_location != location) {
        vectors = sparse_copy(&call, vectors, location == Magma_DEV);
    }
    if (!call.status) {
        *m = v->num_rows;
        *n = v->num_cols;
        *val = vectors.at.values;
    }
    return sparse_end(&call);
}

magma_int_t MAGMA(vget)(matrix v, magma_int_t *m, magma_int_t *n, SCALAR **val, magma_queue_t queue) {
    return give(begin_call(__func__, queue), &v, Magma_CPU, m, n, val, false);
}

magma_int_t MAGMA(vget_dev)(matrix v, magma_int_t *m, magma_int_t *n, SCALAR **val, magma_queue_t queue) {
    return give(begin_call(__func__, queue), &v, Magma_DEV, m, n, val, false);
}

magma_int_t MAGMA(vcopy)(matrix v, magma_int_t *m, magma_int_t *n, SCALAR *val, magma_queue_t queue) {
    return give(begin_call(__func__, queue), &v, Magma_CPU, m, n, &val, true);
}

magma_int_t MAGMA(vcopy_dev)(matrix v, magma_int_t *m, magma_int_t *n, SCALAR *val, magma_queue_t queue) {
    return give(begin_call(__func__, queue), &v, Magma_DEV, m, n, &val, true);
}

static croc_value value_of(SCALAR number) {
    croc_value value = {.type = SUM};
    memcpy(&value.bits, &number, sizeof number);
    return value;
}

magma_int_t MAGMA(vinit)(matrix *x, magma_location_t location, magma_int_t num_rows, magma_int_t num_cols, SCALAR value,
                         magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    sparse_needs(&call, x, "x");
    check_location(&call, location, "the result");
    const sparse_operand made = sparse_fill(&call, dense(num_rows, num_cols, NULL, location).lowered, value_of(value));
    TYPED(adopt)(&call, x, &made, true);
    return sparse_end(&call);
}

static void inherit(matrix *heir, const matrix *source) {
    heir->sym = source->sym;
    heir->diagorder_type = source->diagorder_type;
    heir->fill_mode = source->fill_mode;
    heir->diameter = source->diameter;
}

magma_int_t MAGMA(mtransfer)(matrix A, matrix *B, magma_location_t src, magma_location_t dst, magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    if (A.memory_location && A.memory_location != src) {
        sparse_fail(&call, MAGMA_ERR_ILLEGAL_VALUE, "src is %d, but A's location is %d", (int)src,
                    (int)A.memory_location);
    }
    A.memory_location = src;
    const sparse_operand from = check_operand(&call, TYPED(operand_of)(&A), "A");
    if (!sparse_needs(&call, B, "B")) {
        return call.status;
    }
    const sparse_operand measured = sparse_measure(&call, from);
    check_location(&call, dst, "the result");
    const sparse_operand to = sparse_copy_measured(&call, measured, dst == Magma_DEV);
    TYPED(adopt)(&call, B, &to, true);
    if (!call.status) {
        inherit(B, &A);
        B->storage_type = A.storage_type;
        B->max_nnz_row = B->max_nnz_row ? B->max_nnz_row : A.max_nnz_row;
        B->true_nnz = to.at.slice_rows ? A.true_nnz : B->nnz;
        B->alignment = to.at.slice_rows ? A.alignment : B->alignment;
        B->major = A.major == MagmaRowMajor ? MagmaRowMajor : MagmaColMajor;
        B->ld = A.major == MagmaRowMajor ? A.num_cols : A.num_rows;
    }
    return sparse_end(&call);
}

magma_int_t MAGMA(mconvert)(matrix A, matrix *B, magma_storage_t old_format, magma_storage_t new_format,
                            magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    const sparse_operand from = check_matrix(&call, TYPED(operand_of)(&A));
    if (format_of(old_format) != format_of(A.storage_type)) {
        sparse_fail(&call, MAGMA_ERR_ILLEGAL_VALUE, "old_format is %d, but A's is %d", (int)old_format,
                    (int)A.storage_type);
    }
    bool slices = new_format == Magma_SELLP;
    if (!slices && new_format != Magma_CSR) {
        sparse_fail(&call, MAGMA_ERR_NOT_SUPPORTED, "new_format is %d, and must be CSR or SELLP", (int)new_format);
    }
    if (!sparse_needs(&call, B, "B")) {
        return call.status;
    }
    if (slices && (B->blocksize < 0 || B->alignment < 0)) {
        sparse_fail(&call, MAGMA_ERR_ILLEGAL_VALUE, "B's blocksize or alignment is negative");
    }
    int32_t slice_rows = B->blocksize ? B->blocksize : USUAL_SLICE_ROWS;
    int32_t alignment = B->alignment ? B->alignment : 1;
    sparse_operand made = sparse_convert(&call, from, slices ? slice_rows : 0, alignment);
    int32_t width = call.status ? 0 : croc_sparse_width(&made.at);
    if (from.is_on_device) {
        made = sparse_copy(&call, sparse_hold(&call, made), true);
    }
    TYPED(adopt)(&call, B, &made, true);
    if (!call.status) {
        inherit(B, &A);
        B->max_nnz_row = width;
        B->alignment = alignment;
        B->true_nnz = !slices ? B->nnz : from.at.slice_rows ? A.true_nnz : A.nnz;
    }
    return sparse_end(&call);
}

typedef struct {
    sparse_operand a, x, y;
} product;

/* The operands of A * x beside y. */
static product check_product(sparse_call *call, const matrix *a, const matrix *x, const matrix *y, const char *y_name) {
    product given;
    given.a = check_matrix(call, TYPED(operand_of)(a));
    given.x = check_vectors(call, TYPED(vectors_of)(x), "x", a->num_cols, x->num_cols);
    given.y = check_vectors(call, TYPED(vectors_of)(y), y_name, a->num_rows, x->num_cols);
    if (x->num_cols > 1 && (x->major == MagmaRowMajor || y->major == MagmaRowMajor)) {
        sparse_fail(call, MAGMA_ERR_NOT_SUPPORTED, "several vectors must be stored by columns");
    }
    return given;
}

magma_int_t MAGMA(_spmv)(SCALAR alpha, matrix A, matrix x, SCALAR beta, matrix y, magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    const operand read = TYPED(vectors_of)(&x), written = TYPED(vectors_of)(&y);
    sparse_check_apart(&call, &read.lowered, &written.lowered);
    const product given = check_product(&call, &A, &x, &y, "y");
    sparse_multiply(&call, value_of(alpha), &given.a, &given.x, value_of(beta), &given.y);
    return sparse_end(&call);
}

magma_int_t MAGMA(residual)(matrix A, matrix b, matrix x, REAL *res, magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    sparse_needs(&call, res, "res");
    const product given = check_product(&call, &A, &x, &b, "b");
    sparse_residuals(&call, &given.a, &given.x, &given.y, res);
    return sparse_end(&call);
}
