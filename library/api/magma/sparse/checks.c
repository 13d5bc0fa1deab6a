#include "checks.h"

#include "queue.h"

sparse_call begin_call(const char *routine, magma_queue_t queue) {
    static const sparse_face face = {.bad_value = MAGMA_ERR_ILLEGAL_VALUE,
                                     .null_pointer = MAGMA_ERR_INVALID_PTR,
                                     .bad_pivot = MAGMA_ERR_BADPRECOND,
                                     .no_host_memory = MAGMA_ERR_HOST_ALLOC,
                                     .no_device_memory = MAGMA_ERR_DEVICE_ALLOC,
                                     .device_failed = MAGMA_ERR_UNKNOWN,
                                     .host = {magma_malloc_cpu, magma_free_cpu},
                                     .device = {magma_malloc, magma_free}};
    return (sparse_call){&face, routine, .context = queue ? &queue->context : NULL};
}

operand make_operand(croc_sparse at, magma_storage_t format, magma_location_t location) {
    return (operand){{at, format == Magma_DENSE, location == Magma_DEV}, format, location};
}

void check_location(sparse_call *call, magma_location_t location, const char *name) {
    if (location != Magma_CPU && location != Magma_DEV) {
        sparse_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "%s has location %d, which is neither Magma_CPU nor Magma_DEV", name,
                    (int)location);
    }
}

sparse_operand check_operand(sparse_call *call, operand given, const char *name) {
    if (given.format != Magma_DENSE && given.format != Magma_CSR && given.format != Magma_SELLP) {
        sparse_fail(call, MAGMA_ERR_NOT_SUPPORTED, "%s has format %d. The formats are CSR, SELLP and DENSE", name,
                    (int)given.format);
    }
    check_location(call, given.location, name);
    sparse_check_extents(call, &given.lowered, name);
    if (given.format == Magma_SELLP && given.lowered.at.slice_rows < 1) {
        sparse_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "%s has a blocksize of %d", name, given.lowered.at.slice_rows);
    }
    sparse_check_arrays(call, &given.lowered, name);
    return given.lowered;
}

sparse_operand check_matrix(sparse_call *call, operand a) {
    if (a.format == Magma_DENSE) {
        sparse_fail(call, MAGMA_ERR_NOT_SUPPORTED, "A is dense, and must be CSR or SELLP");
    }
    return check_operand(call, a, "A");
}

sparse_operand check_vectors(sparse_call *call, operand vectors, const char *name, int32_t rows, int32_t columns) {
    const sparse_operand checked = check_operand(call, vectors, name);
    if (!checked.is_dense) {
        sparse_fail(call, MAGMA_ERR_NOT_SUPPORTED, "%s is sparse, and must be dense", name);
    }
    if (checked.at.rows != rows || checked.at.columns != columns) {
        sparse_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "%s is %d by %d, and must be %d by %d", name, checked.at.rows,
                    checked.at.columns, rows, columns);
    }
    return checked;
}
