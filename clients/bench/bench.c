#include "bench.h"

#include "gpu.h"
#include "support.h"

#include <errno.h>
#include <rocblas/crocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void bench_fail(bench *self, const blas_problem *problem, const char *who, const char *fault) {
    fflush(stdout);
    fprintf(stderr, "%s: %s failed on %s: %s\n", program_invocation_short_name, who, problem_describe(problem).text,
            fault);
    self->failures++;
}

static void require(rocblas_status status, const char *action) {
    if (status != rocblas_status_success) {
        die("cannot %s: %s", action, rocblas_status_to_string(status));
    }
}

static void add_if_wanted(job_list *jobs, const bench_job *job) {
    const bench_options *o = &job->options;
    const char *routine = case_from_job(job, false).entry->bench_name;
    if ((!o->function_filter || strstr(routine, o->function_filter)) &&
        (!o->name_filter || strstr(o->name, o->name_filter))) {
        jobs_add(jobs, o, job->where);
    }
}

/* AMD's set_get_vector and the like are two routines here. */
static void add_both_ways(job_list *jobs, bench_job job) {
    char *name = job.options.function;
    if (strncmp(name, "set_get_", 8) == 0) {
        memmove(name, name + 4, strlen(name + 4) + 1);
        *name = 's';
        add_if_wanted(jobs, &job);
        *name = 'g';
    }
    add_if_wanted(jobs, &job);
}

job_list bench_read_jobs(const bench_options *options) {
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
    job_list kept = {0};
    for (long i = 0; i < jobs.count; i++) {
        add_both_ways(&kept, jobs.items[i]);
    }
    if (!kept.count) {
        die("the filters leave none of the %ld problems", jobs.count);
    }
    free(jobs.items);
    return kept;
}

static void require_a_kernel(rocblas_handle handle, const char *part) {
    for (int index = 1; crocblas_kernel_name(handle, index); index++) {
        if (strcmp(part, "all") == 0 || strstr(crocblas_kernel_name(handle, index), part)) {
            return;
        }
    }
    die("no kernel's name contains '%s'", part);
}

bench bench_open(const bench_options *options) {
    bench self = {.peer = peer_of(options->compare)};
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

void bench_configure(bench *self, bench_case *item) {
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
    require(rocblas_set_math_mode(self->handle, item->problem.xf32 ? rocblas_xf32_xdl_math_op : rocblas_default_math),
            "set the math mode");
    for (blas_operand *x = item->problem.operands; x < item->problem.operands + OPERAND_COUNT; x++) {
        x->type = element_on_device(self->handle, x->type);
    }
}

void bench_load(bench *self, const workload_spec *spec) {
    workload_load(self->workload, spec);
    require(rocblas_set_pointer_mode(self->handle, workload_pointer_mode(self->workload)), "set the pointer mode");
}

void bench_close(bench *self) {
    require(rocblas_destroy_handle(self->handle), "destroy the handle");
    workload_destroy(self->workload);
    gpu_free(self->workspace);
    gpu_stream_destroy(self->stream);
}
