#include "self_test.h"

#include "counts.h"
#include "gpu.h"
#include "support.h"
#include "trial.h"

#include <rocblas/crocblas.h>
#include <stdio.h>

enum {
    MOST_FAILURES_SHOWN = 10,
    HARDWARE_SIZE = 300,
    SIMULATED_SIZE = 10,
    TIMED_SIZE = 4096,
    WORKSPACE_BYTES = 64 << 20
};

typedef struct {
    long right, run, left_out;
} score;

static void check(bench *self, const bench_options *options, const char *who, score *total) {
    const bench_job job = {*options, {0}};
    bench_case item = case_from_job(&job, false);
    bench_configure(self, &item);
    const trial_spec spec = {.problem = item.problem,
                             .data = DATA_NORMAL,
                             .allows_rounding = true,
                             .device_scalars = total->run % 2 || item.problem.form != FORM_PLAIN};
    trial *run = trial_create(&spec);
    rocblas_status status = trial_launch(run, self->handle);
    const trial_verdict verdict = trial_check(run);
    bool is_right = status == rocblas_status_success && verdict.is_right;
    if (!is_right && self->failures < MOST_FAILURES_SHOWN) {
        bench_fail(self, &item.problem, who, status ? rocblas_status_to_string(status) : verdict.fault);
    } else {
        self->failures += !is_right;
    }
    trial_destroy(run);
    total->right += is_right;
    total->run++;
}

/* Two tiles each way, with ragged edges, and a k of more steps than a short pipeline has stages. */
static score check_kernels(bench *self, bench_options options) {
    score total = {0};
    kernel_info kernel;
    for (int index = 1; kernel_at(self->handle, index, &kernel); index++) {
        if (kernel.mode != KERNEL_PLAIN) {
            total.left_out++;
            continue;
        }
        options.precision = kernel.type;
        options.math_mode = kernel.xf32;
        options.trans_a = kernel.any_layout ? rocblas_operation_none : kernel.trans_a;
        options.trans_b = kernel.any_layout ? rocblas_operation_transpose : kernel.trans_b;
        options.m = kernel.tile_m + 3;
        options.n = kernel.tile_n + 1;
        options.k = (gpu_is_simulated() ? 1 : 9) * kernel.tile_k + 1;
        crocblas_pin_kernel(self->handle, index, 0);
        check(self, &options, kernel.name, &total);
        if (kernel.mixes) {
            options.precision = BF8;
            check(self, &options, kernel.name, &total);
        }
    }
    crocblas_pin_kernel(self->handle, 0, 0);
    return total;
}

static score check_routines(bench *self, bench_options options) {
    score total = {0};
    options.m = gpu_is_simulated() ? SIMULATED_SIZE : HARDWARE_SIZE;
    options.n = options.m + 1;
    options.k = options.kl = options.ku = options.m / 2;
    for (routine_id id = 0; id < routine_count(); id++) {
        const blas_routine *routine = routine_at(id);
        for (int i = 0; i < routine->count && has_formula(id) && routine_columns(id) && id != GEMM_EX3; i++) {
            const blas_entry *entry = &routine->entries[i];
            bool is_offered = entry->form != FORM_BATCHED || !gpu_is_opencl();
            if (is_offered && !entry->is_64 && entry_find(entry, ROLE_HANDLE, NO_OPERAND)) {
                snprintf(options.function, sizeof options.function, "%s", entry->name);
                blas_problem typed;
                problem_in_types(entry, 0, &typed);
                options.precision = typed.operands[entry_first_operand(entry)->operand].type;
                options.batch_count = entry->form == FORM_PLAIN ? 1 : 2;
                check(self, &options, entry->name, &total);
            }
        }
    }
    return total;
}

static void time_squares(bench *self, bench_options options) {
    static const element_type types[] = {F16, F32, F64};
    options.m = options.n = options.k = TIMED_SIZE;
    options.beta = 0;
    options.verify = 1;
    table_begin(self, &options, &(job_list){0});
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        options.precision = types[i];
        const bench_job job = {options, {0}};
        bench_case item = case_from_job(&job, false);
        bench_configure(self, &item);
        table_report(self, &item);
    }
}

bool self_test(const bench_options *defaults) {
    double start = host_microseconds();
    bench_options options = *defaults;
    options.is_table = true;
    options.workspace = WORKSPACE_BYTES;
    options.alpha = 2;
    options.beta = -3;
    bench self = bench_open(&options);
    const score kernels = check_kernels(&self, options);
    printf("GEMM kernels: %ld of %ld right\n", kernels.right, kernels.run);
    if (kernels.left_out) {
        printf("Not run: %ld kernels that only hipBLASLt's API reaches\n", kernels.left_out);
    }
    const score routines = check_routines(&self, options);
    printf("Functions: %ld of %ld right\n", routines.right, routines.run);
    if (!gpu_is_simulated()) {
        time_squares(&self, options);
    }
    printf("Self-test %s in %.0f s\n", self.failures ? "FAILED" : "passed", (host_microseconds() - start) / 1e6);
    bench_close(&self);
    return !self.failures;
}
