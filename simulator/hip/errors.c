/* Names of statuses, and each thread's last one. */
#include "runtime.h"

typedef struct {
    hipError_t status;
    const char *name, *text;
} error_row;

static const error_row rows[] = {
#define HIP_ERROR(name, number, text) {name, #name, text},
#include "errors.def"
#undef HIP_ERROR
};

/* The last row stands for any status that has none. */
static const error_row *row_of(hipError_t status) {
    const error_row *row = rows;
    while (row->status != status && row->status != hipErrorUnknown) {
        row++;
    }
    return row;
}

const char *hipGetErrorName(hipError_t status) {
    return row_of(status)->name;
}

const char *hipGetErrorString(hipError_t status) {
    return row_of(status)->text;
}

hipError_t hipDrvGetErrorName(hipError_t status, const char **name) {
    return row_of(status)->status == status ? give(name, &row_of(status)->name, sizeof *name) : hipErrorInvalidValue;
}

hipError_t hipDrvGetErrorString(hipError_t status, const char **text) {
    return row_of(status)->status == status ? give(text, &row_of(status)->text, sizeof *text) : hipErrorInvalidValue;
}

hipError_t hipPeekAtLastError(void) {
    return remember(this_thread.last_error);
}

hipError_t hipGetLastError(void) {
    hipError_t status = this_thread.last_error;
    this_thread.last_error = hipSuccess;
    return status;
}

hipError_t hipExtGetLastError(void) {
    hipError_t status = this_thread.last_status;
    this_thread.last_status = hipSuccess;
    return status;
}
