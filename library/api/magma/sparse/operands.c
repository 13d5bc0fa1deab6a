/* The checks of matrices and vectors, and their moves between host and device. */
#include "call.h"

static size_t values_bytes(const operand *given) {
    return (size_t)given->at.entries * croc_types[given->at.type].bytes;
}

static size_t starts_bytes(const operand *given) {
    return given->format == Magma_DENSE ? 0 : ((size_t)croc_sparse_lines(&given->at) + 1) * sizeof(int32_t);
}

static size_t indices_bytes(const operand *given) {
    return given->format == Magma_DENSE ? 0 : (size_t)given->at.entries * sizeof(int32_t);
}

static void check_location(sparse_call *call, magma_location_t location, const char *name) {
    if (location != Magma_CPU && location != Magma_DEV) {
        call_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "%s has location %d, which is neither Magma_CPU nor Magma_DEV", name,
                  (int)location);
    }
}

static void check_extents(sparse_call *call, const operand *given, const char *name) {
    const croc_sparse *at = &given->at;
    int64_t elements = given->format == Magma_DENSE ? (int64_t)at->rows * at->columns : at->entries;
    if (at->rows < 0 || at->columns < 0 || elements < 0 || at->rows > CROC_SPARSE_LIMIT ||
        elements > CROC_SPARSE_LIMIT) {
        call_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "%s is %d by %d with %lld entries. Each must be from 0 to %d", name,
                  at->rows, at->columns, (long long)elements, CROC_SPARSE_LIMIT);
    }
}

void operand_check(sparse_call *call, const operand *given, const char *name) {
    const croc_sparse *at = &given->at;
    bool is_dense = given->format == Magma_DENSE;
    if (!is_dense && given->format != Magma_CSR && given->format != Magma_SELLP) {
        call_fail(call, MAGMA_ERR_NOT_SUPPORTED, "%s has format %d. The formats are CSR, SELLP and DENSE", name,
                  (int)given->format);
    }
    check_location(call, given->location, name);
    check_extents(call, given, name);
    if (given->format == Magma_SELLP && at->slice_rows < 1) {
        call_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "%s has a blocksize of %d", name, at->slice_rows);
    }
    if ((!is_dense && !at->starts) || (at->entries > 0 && (!at->values || (!is_dense && !at->indices)))) {
        call_fail(call, MAGMA_ERR_INVALID_PTR, "an array of %s is null", name);
    }
}

void operand_check_matrix(sparse_call *call, const operand *a) {
    if (a->format == Magma_DENSE) {
        call_fail(call, MAGMA_ERR_NOT_SUPPORTED, "A is dense, and must be CSR or SELLP");
    }
    operand_check(call, a, "A");
}

void operand_check_vectors(sparse_call *call, const operand *vectors, const char *name, int32_t rows, int32_t columns) {
    operand_check(call, vectors, name);
    if (vectors->format != Magma_DENSE) {
        call_fail(call, MAGMA_ERR_NOT_SUPPORTED, "%s is sparse, and must be dense", name);
    }
    if (vectors->at.rows != rows || vectors->at.columns != columns) {
        call_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "%s is %d by %d, and must be %d by %d", name, vectors->at.rows,
                  vectors->at.columns, rows, columns);
    }
}

void operand_check_apart(sparse_call *call, const operand *read, const operand *written) {
    uintptr_t first = (uintptr_t)read->at.values;
    uintptr_t second = (uintptr_t)written->at.values;
    if (first < second + values_bytes(written) && second < first + values_bytes(read)) {
        call_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "the vector that is read overlaps the one that is written");
    }
}

void operand_free(operand *owned) {
    void *arrays[] = {owned->at.starts, owned->at.indices, owned->at.values};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        (owned->location == Magma_DEV ? magma_free : magma_free_cpu)(arrays[i]);
    }
    owned->at.values = owned->at.starts = owned->at.indices = NULL;
}

static void *allocate(sparse_call *call, magma_location_t location, size_t bytes) {
    void *memory = NULL;
    bool is_on_device = location == Magma_DEV;
    if (is_on_device ? call_enter(call) : !call->status) {
        magma_int_t status = (is_on_device ? magma_malloc : magma_malloc_cpu)(&memory, bytes);
        if (status) {
            call_fail(call, status, "cannot allocate %zu bytes on the %s", bytes, is_on_device ? "device" : "host");
        }
    }
    return memory;
}

static operand unless_failed(const sparse_call *call, operand made) {
    if (call->status) {
        operand_free(&made);
    }
    return made;
}

operand operand_allocate(sparse_call *call, operand shape) {
    check_location(call, shape.location, "the result");
    check_extents(call, &shape, "the result");
    bool is_dense = shape.format == Magma_DENSE;
    shape.at.starts = is_dense ? NULL : allocate(call, shape.location, starts_bytes(&shape));
    shape.at.indices = is_dense ? NULL : allocate(call, shape.location, indices_bytes(&shape));
    shape.at.values = allocate(call, shape.location, values_bytes(&shape));
    return unless_failed(call, shape);
}

void operand_assign(sparse_call *call, const operand *to, const operand *from) {
    if (to->at.values != from->at.values) {
        call_move(call, to->at.values, to->location, from->at.values, from->location, values_bytes(from));
    }
}

operand operand_copy(sparse_call *call, operand from, magma_location_t location) {
    bool is_sparse = from.format != Magma_DENSE;
    /* nnz is optional in MAGMA, so the last row pointer decides. */
    if (is_sparse && !call->status) {
        call_move(call, &from.at.entries, Magma_CPU, from.at.starts + croc_sparse_lines(&from.at), from.location,
                  sizeof from.at.entries);
        operand_check(call, &from, "the matrix");
    }
    if (is_sparse && !call->status && from.location == Magma_CPU) {
        call_on_host(call, croc_sparse_check(&from.at));
    }
    const operand to = operand_allocate(call, (operand){from.at, from.format, location});
    call_move(call, to.at.starts, location, from.at.starts, from.location, starts_bytes(&from));
    call_move(call, to.at.indices, location, from.at.indices, from.location, indices_bytes(&from));
    operand_assign(call, &to, &from);
    if (is_sparse && !call->status && from.location == Magma_DEV && location == Magma_CPU) {
        call_on_host(call, croc_sparse_check(&to.at));
    }
    return unless_failed(call, to);
}

operand operand_convert(sparse_call *call, const operand *from, int32_t slice_rows, int32_t alignment,
                        magma_location_t location) {
    operand made = operand_copy(call, *from, Magma_CPU);
    if (!call->status) {
        call_on_host(call, croc_sparse_convert(&made.at, slice_rows, alignment));
        made.format = slice_rows ? Magma_SELLP : Magma_CSR;
    }
    return location == Magma_CPU ? unless_failed(call, made) : operand_copy(call, call_hold(call, made), location);
}

operand operand_stage(sparse_call *call, const operand *given) {
    return given->location == Magma_DEV ? *given : call_hold(call, operand_copy(call, *given, Magma_DEV));
}
