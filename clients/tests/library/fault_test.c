/* fault_test FAILURES, under gfxsim --fail: a GEMM with split sums must fail that many
 * times, and then be right on the same handle, which holds no workspace in between. With no failure, it is the
 * workspace that must have been refused. */
#include "check.h"
#include "gpu.h"
#include "handle.h"
#include "support.h"
#include "trial.h"

#include <rocblas/crocblas.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    rocblas_handle handle = NULL;
    if (argc != 2 || gpu_open() == 0 || rocblas_create_handle(&handle)) {
        die("needs a number of failures, and a device");
    }
    const blas_operand c = {F16, 9, 0};
    const trial_spec spec = {.problem = {.routine = GEMM_EX,
                                         .uplo = rocblas_fill_full,
                                         .side = rocblas_side_left,
                                         .diag = rocblas_diagonal_non_unit,
                                         .trans_a = rocblas_operation_none,
                                         .trans_b = rocblas_operation_none,
                                         .m = 9,
                                         .n = 7,
                                         .k = 300,
                                         .batch_count = 1,
                                         .alpha = {1, 0},
                                         .beta = {2, 0},
                                         .operands = {{F16, 9, 0}, {F16, 300, 0}, c, c},
                                         .compute = F32,
                                         .composite_compute = rocblas_compute_type_f32}};
    trial *run = trial_create(&spec);
    crocblas_pin_kernel(handle, 0, 3);
    long failed = 0;
    for (; failed < 3 && trial_launch(run, handle) != rocblas_status_success; failed++) {
        CHECK(handle->context.queue.taken_bytes == 0);
    }
    CHECK(failed == strtol(argv[1], NULL, 10));
    rocblas_int splits = 0;
    crocblas_last_kernel(handle, NULL, &splits);
    CHECK(splits == (failed ? 3 : 1));
    CHECK(trial_check(run).is_right);
    trial_destroy(run);
    rocblas_destroy_handle(handle);
    return failures != 0;
}
