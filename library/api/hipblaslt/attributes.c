/* What all descriptors have in common: their life, and attributes by table. */
#include "face.h"

#include <stdlib.h>
#include <string.h>

hipblasStatus_t lt_create(const char *function, void *made, const void *initial, size_t bytes) {
    if (!made) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "the pointer for the result is null");
    }
    void *descriptor = malloc(bytes);
    memcpy(made, (const void *)&descriptor, sizeof descriptor);
    if (!descriptor) {
        return lt_status_of(croc_fail(CROC_NO_MEMORY, "out of host memory."));
    }
    memcpy(descriptor, initial, bytes);
    lt_log(LT_API, function, "made=%p", descriptor);
    return HIPBLAS_STATUS_SUCCESS; /* NOLINT(clang-analyzer-unix.Malloc): the caller has it, through `made` */
}

hipblasStatus_t lt_destroy(const char *function, void *descriptor) {
    if (!descriptor) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "the pointer is null");
    }
    lt_log(LT_API, function, "%p", descriptor);
    free(descriptor);
    return HIPBLAS_STATUS_SUCCESS;
}

/* Moves `*row` from the start of its table to the attribute. */
static hipblasStatus_t find(const char *function, const lt_attribute **row, const void *descriptor, int id,
                            const void *buffer, size_t bytes) {
    if (!descriptor) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_INITIALIZED, function, "the descriptor is null");
    }
    while ((*row)->bytes && (*row)->id != id) {
        ++*row;
    }
    if (!(*row)->bytes) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "there is no attribute %d", id);
    }
    if (!buffer || bytes < (*row)->bytes) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "attribute %d needs a buffer of %zu bytes", id,
                         (*row)->bytes);
    }
    lt_log(LT_API, function, "descriptor=%p attr=%d buf=%p sizeInBytes=%zu", descriptor, id, buffer, bytes);
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t lt_set_attribute(const char *function, const lt_attribute *table, void *descriptor, int id,
                                 const void *buffer, size_t bytes) {
    const lt_attribute *row = table;
    hipblasStatus_t status = find(function, &row, descriptor, id, buffer, bytes);
    if (!status) {
        memcpy((char *)descriptor + row->offset, buffer, row->bytes);
    }
    return status;
}

hipblasStatus_t lt_get_attribute(const char *function, const lt_attribute *table, const void *descriptor, int id,
                                 void *buffer, size_t bytes, size_t *written) {
    const lt_attribute *row = table;
    hipblasStatus_t status = find(function, &row, descriptor, id, buffer, bytes);
    if (!status) {
        memcpy(buffer, (const char *)descriptor + row->offset, row->bytes);
    }
    /* A caller whose buffer was too short learns the size. */
    if (written && descriptor && row->bytes) {
        *written = row->bytes;
    }
    return status;
}
