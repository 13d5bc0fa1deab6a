#include "bench.h"

#include "gpu.h"
#include "support.h"

#include <rocblas/crocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void bench_fail(bench *self, const gemm_problem *problem, const char *who, const char *fault) {
    fflush(stdout);
    fprintf(stderr, "rocblas-bench: %s failed on %s: %s\n", who, gemm_describe(problem).text, fault);
    self->failures++;
}

static void require(rocblas_status status, const char *action) {
    if (status != rocblas_status_success) {
        die("cannot %s: %s", action, rocblas_status_to_string(status));
    }
}

static bool is_wanted(const bench_job *job) {
    const bench_options *o = &job->options;
    const char *routine = case_from_job(job, false).row->name;
    return (!o->function_filter || strstr(routine, o->function_filter)) &&
           (!o->name_filter || strstr(o->name, o->name_filter));
}

/* Reads and checks every problem, so that a mistake in the last does not come after an hour. */
static job_list read_jobs(const bench_options *options) {
    job_list jobs = {0};
    if (options->yaml && options->shapes) {
        die("give --yaml or --shapes, not both");
    }
    if (options->yaml) {
        jobs_read_yaml(&jobs, options->yaml, options);
    } else if (options->shapes) {
        jobs_read_shapes(&jobs, options->shapes, options);
    } else {
        jobs_add(&jobs, options, (origin){0});
    }
    if (!jobs.count) {
        die("%s has no problems", options->yaml ? options->yaml : options->shapes);
    }
    long kept = 0;
    for (long i = 0; i < jobs.count; i++) {
        if (is_wanted(&jobs.items[i])) {
            jobs.items[kept++] = jobs.items[i];
        }
    }
    if (!kept) {
        die("the filters leave none of the %ld problems", jobs.count);
    }
    jobs.count = kept;
    return jobs;
}

static void require_a_kernel(rocblas_handle handle, const char *part) {
    for (int index = 1; crocblas_kernel_name(handle, index); index++) {
        if (strcmp(part, "all") == 0 || strstr(crocblas_kernel_name(handle, index), part)) {
            return;
        }
    }
    die("no kernel's name contains '%s'", part);
}

static bench open_bench(const bench_options *options) {
    bench self = {0};
    if (gpu_open()) {
        gpu_select((int)options->device);
    }
    require(rocblas_create_handle(&self.handle), "create a handle");
    self.stream = gpu_stream_create();
    self.workload = workload_create();
    require(rocblas_set_stream(self.handle, self.stream), "set the stream");
    if (options->kernels) {
        require_a_kernel(self.handle, options->kernels);
    }
    const char *times = gpu_times_are_modelled()
                            ? "; times are modelled"
                            : "; times are the simulator's own, and gfxsim --estimate gives modelled ones";
    printf("%sDevice ID %d : %s %s%s\n", wants_table(options) ? "# " : "", (int)options->device,
           crocblas_device_name(self.handle), crocblas_device_target(self.handle), gpu_is_simulated() ? times : "");
    return self;
}

static void configure(bench *self, bench_case *item) {
    const bench_options *o = item->options;
    int64_t bytes = o->workspace;
    if (bytes == NOT_GIVEN) {
        bytes = wants_table(o) ? TABLE_WORKSPACE_BYTES : 0;
    }
    if (bytes != self->workspace_bytes) {
        void *workspace = gpu_allocate((size_t)bytes);
        require(rocblas_set_workspace(self->handle, workspace, (size_t)bytes), "set the workspace");
        gpu_free(self->workspace);
        self->workspace = workspace;
        self->workspace_bytes = bytes;
    }
    rocblas_atomics_mode atomics =
        o->atomics_not_allowed ? rocblas_atomics_not_allowed : (rocblas_atomics_mode)o->atomics_mode;
    require(rocblas_set_atomics_mode(self->handle, atomics), "set the atomics mode");
    require(rocblas_set_pointer_mode(self->handle, rocblas_pointer_mode_host), "set the pointer mode");
    require(rocblas_set_math_mode(self->handle, item->problem.xf32 ? rocblas_xf32_xdl_math_op : rocblas_default_math),
            "set the math mode");
    for (gemm_operand *x = item->problem.operands; x < item->problem.operands + OPERAND_COUNT; x++) {
        x->type = element_on_device(self->handle, x->type);
    }
}

int main(int argc, char **argv) {
    bench_options options = options_from_command_line(argc, argv);
    if (options.help) {
        options_print_help();
        printf("\nRoutines:\n");
        routines_print_names();
        return EXIT_SUCCESS;
    }
    if (options.version) {
        char version[128];
        require(rocblas_get_version_string(version, sizeof version), "get the version");
        printf("rocBLAS version: %s\n", version);
        return EXIT_SUCCESS;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    job_list jobs = read_jobs(&options);
    bench self = open_bench(&options);
    bool is_table = wants_table(&options);
    if (is_table) {
        table_begin(&self, &options);
    }
    for (long i = 0; i < jobs.count; i++) {
        bench_case item = case_from_job(&jobs.items[i], !is_table);
        configure(&self, &item);
        (is_table ? table_report : amd_report)(&self, &item);
    }
    if (is_table) {
        table_end(&self, &options);
    }
    require(rocblas_destroy_handle(self.handle), "destroy the handle");
    workload_destroy(self.workload);
    gpu_free(self.workspace);
    gpu_stream_destroy(self.stream);
    free(jobs.items);
    return self.failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
