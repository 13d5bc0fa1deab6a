/* A process that is out of file descriptors gets a status, and the fast kernels once it has some again. */
#include "check.h"
#include "gpu.h"
#include "support.h"

#include <rocblas/crocblas.h>
#include <string.h>
#include <sys/resource.h>

enum { N = 64 };

static rocblas_handle handle;

static rocblas_status square(float *matrices, bool has_files) {
    struct rlimit usual;
    CHECK(getrlimit(RLIMIT_NOFILE, &usual) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){has_files ? usual.rlim_cur : 0, usual.rlim_max}) == 0);
    rocblas_status status = rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, N, N, N, &(float){1},
                                          matrices, N, matrices, N, &(float){0}, matrices + (size_t)N * N, N);
    CHECK(setrlimit(RLIMIT_NOFILE, &usual) == 0);
    return status;
}

int main(void) {
    if (gpu_open() == 0 || rocblas_create_handle(&handle)) {
        die("needs a device");
    }
    static const float zeros[2][N][N];
    float *matrices = gpu_allocate(sizeof zeros);
    gpu_upload(matrices, zeros, sizeof zeros);

    CHECK(square(matrices, false) == rocblas_status_memory_error);
    CHECK(crocblas_kernel_name(handle, 1) != NULL); /* reads the table, so that next it is a module that cannot open */
    CHECK(square(matrices, false) == rocblas_status_memory_error);
    CHECK(square(matrices, true) == rocblas_status_success);
    rocblas_int kernel = 0;
    crocblas_last_kernel(handle, &kernel, NULL);
    CHECK(kernel && !strstr(crocblas_kernel_name(handle, kernel), "_any_"));
    gpu_free(matrices);
    rocblas_destroy_handle(handle);
    return failures != 0;
}
