/* Times one call a shape between two events. Under gfxsim --estimate that is the modelled time of all its launches. */
#include "driver.h"

#include "gpu.h"
#include "options.h"
#include "support.h"
#include "workload.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static double time_call(rocblas_handle handle, const blas_problem *problem) {
    workload *operands = workload_create();
    workload_load(operands, &(workload_spec){.problem = *problem, .is_blank = true, .copies = 1, .libraries = 1});
    blas_pointers pointers = workload_pointers(operands, 0, 0);
    void *start = gpu_event_create();
    void *stop = gpu_event_create();
    gpu_event_record(start, NULL);
    rocblas_status status = blas_call(handle, problem, &pointers);
    gpu_event_record(stop, NULL);
    const char *error = gpu_finish();
    if (status != rocblas_status_success || error) {
        die("%s: %s", problem_describe(problem).text, error ? error : rocblas_status_to_string(status));
    }
    double microseconds = gpu_microseconds_between(start, stop);
    gpu_event_destroy(start);
    gpu_event_destroy(stop);
    workload_destroy(operands);
    return microseconds;
}

void time_shapes(const gemm_type *type, const char *path) {
    char program[] = "gemm-driver";
    bench_options defaults = options_from_command_line(1, (char *[]){program, NULL});
    job_list jobs = {0};
    jobs_read_shapes(&jobs, path, &defaults);
    rocblas_handle handle = open_handle();
    for (const bench_job *job = jobs.items; job < jobs.items + jobs.count; job++) {
        const bench_options *row = &job->options;
        if (row->m < 1 || row->n < 1 || row->k < 1 || row->batch_count < 1 ||
            (row->m | row->n | row->k | row->batch_count) > INT32_MAX) {
            die_at(job->where, "m, n, k and batch must be from 1 to %d", INT32_MAX);
        }
        blas_problem problem = packed_problem(type, (rocblas_operation)row->trans_a, (rocblas_operation)row->trans_b,
                                              (int64_t[]){row->m, row->n, row->k}, row->batch_count, 0);
        printf("%s\t%c%c\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%.4f\t%.0f\n",
               row->name[0] ? row->name : "-", option_letter(problem.trans_a), option_letter(problem.trans_b),
               problem.m, problem.n, problem.k, problem.batch_count, time_call(handle, &problem), gemm_flops(&problem));
    }
    rocblas_destroy_handle(handle);
    free(jobs.items);
}
