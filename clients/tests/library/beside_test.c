/* A program that links no runtime itself. It prints the device that the library finds. */
#include <rocblas/crocblas.h>
#include <stdio.h>

int main(void) {
    rocblas_handle handle = NULL;
    if (rocblas_create_handle(&handle)) {
        return 1;
    }
    puts(crocblas_device_target(handle));
    return rocblas_destroy_handle(handle) != rocblas_status_success;
}
