#include "bench.h"

#include "api.h"
#include "gpu.h"
#include "region.h"
#include "support.h"

#include <errno.h>
#include <rocblas/crocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

problem_text bench_describe(const bench *self, const blas_problem *problem) {
    return self->api->describe(self, problem);
}

/* hipBLASLt numbers its portable kernel after the catalog's. */
const char *bench_kernel_name(const bench *self, rocblas_int kernel) {
    const char *name = kernel ? crocblas_kernel_name(self->handle, kernel) : "";
    return name ? name : "fused_gemm_any";
}

void bench_fail(bench *self, const blas_problem *problem, const char *who, const char *fault) {
    fflush(stdout);
    fprintf(stderr, "%s: %s failed on %s: %s\n", program_invocation_short_name, who, bench_describe(self, problem).text,
            fault);
    self->failures++;
}

static const char too_large[] = "its operands do not fit the device's memory";

bool bench_refuse(bench *self, const bench_case *item, const char *refusal) {
    const bench_options *o = item->options;
    bool is_bad_size = strcmp(refusal, rocblas_status_to_string(rocblas_status_invalid_size)) == 0;
    bool is_bad_call = is_bad_size || refusal == too_large ||
                       strcmp(refusal, rocblas_status_to_string(rocblas_status_invalid_value)) == 0 ||
                       strcmp(refusal, rocblas_status_to_string(rocblas_status_not_implemented)) == 0;
    bool is_expected = o->is_logged ? is_bad_call : o->includes_common && is_bad_size;
    if (is_expected) {
        warn_at(item->where, "passing over %s: %s", bench_describe(self, &item->problem).text, refusal);
        self->passed_over++;
    } else {
        bench_fail(self, &item->problem, "the call", refusal);
    }
    return is_expected;
}

bool bench_has_room(bench *self, const bench_case *item) {
    const formula f = formula_of(&item->problem);
    double bytes = item->problem.form == FORM_BATCHED ? (double)item->problem.batch_count * sizeof(void *) : 0;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        const operand_shape *s = &f.shapes[operand];
        bytes += formula_owns(&f, operand) ? (double)shape_span(s) * (double)elements[s->type].bytes : 0;
    }
    bool has_room = bytes <= (double)self->device_bytes || item->options->managed;
    if (!has_room) {
        bench_refuse(self, item, too_large);
    }
    return has_room;
}

static void require(rocblas_status status, const char *action) {
    if (status != rocblas_status_success) {
        die("cannot %s: %s", action, rocblas_status_to_string(status));
    }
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
    bench self = {.api = &rocblas_api, .peer = peer_of(options->compare)};
    /* With several devices, the runtime is bound before their threads start. */
    if (options->parallel_devices || gpu_open()) {
        gpu_select((int)options->device);
    }
    require(rocblas_create_handle(&self.handle), "create a handle");
    self.stream = gpu_stream_create();
    self.workload = workload_create();
    self.device_bytes = gpu_available_bytes();
    require(rocblas_set_stream(self.handle, self.stream), "set the stream");
    if (options->method == METHOD_STRICT && !gpu_is_nvidia()) {
        die("--method strict needs an NVIDIA GPU");
    }
    if (wants_strict_method(options) && gpu_is_nvidia()) {
        self.foreign_kernel = gpu_empty_kernel();
    }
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

static void set_math_mode(rocblas_handle handle, const blas_problem *problem) {
    require(rocblas_set_math_mode(handle, problem->xf32 ? rocblas_xf32_xdl_math_op : rocblas_default_math),
            "set the math mode");
}

rocblas_handle bench_create_handle(const bench *self, const blas_problem *problem) {
    rocblas_handle handle = NULL;
    require(rocblas_create_handle(&handle), "create a handle");
    require(rocblas_set_stream(handle, self->stream), "set the stream");
    require(rocblas_set_workspace(handle, self->workspace, (size_t)self->workspace_bytes), "set the workspace");
    set_math_mode(handle, problem);
    return handle;
}

void bench_load_peer(bench *self, const bench_options *options) {
    self->peer->load();
    /* --workspace never takes from the peer. */
    bench_options unasked = *options;
    unasked.workspace = NOT_GIVEN;
    size_t bytes = self->peer->takes_workspace ? (size_t)croc_max(options->workspace, workspace_bytes_of(&unasked)) : 0;
    self->lent = (peer_resources){self->stream, gpu_allocate(bytes), bytes};
}

void bench_open_peer(bench *self, const bench_options *options) {
    if (self->peer) {
        bench_load_peer(self, options);
        printf("# %s %s\n", self->peer->name, self->peer->open(&self->lent));
    }
}

void bench_configure(bench *self, bench_case *item) {
    const bench_options *o = item->options;
    if (self->is_managed != (o->managed != 0)) {
        self->is_managed = o->managed;
        region_use_managed_memory(self->is_managed);
        workload_destroy(self->workload);
        self->workload = workload_create();
    }
    int64_t bytes = workspace_bytes_of(o);
    if (bytes != self->workspace_bytes) {
        void *workspace = gpu_allocate((size_t)bytes);
        require(rocblas_set_workspace(self->handle, workspace, (size_t)bytes), "set the workspace");
        gpu_free(self->workspace);
        self->workspace = workspace;
        self->workspace_bytes = bytes;
    }
    self->api = is_matmul(o) ? &matmul_api : &rocblas_api;
    if (is_matmul(o)) {
        matmul_configure(self, item);
        return;
    }
    rocblas_atomics_mode atomics =
        o->atomics_not_allowed ? rocblas_atomics_not_allowed : (rocblas_atomics_mode)o->atomics_mode;
    require(rocblas_set_atomics_mode(self->handle, atomics), "set the atomics mode");
    set_math_mode(self->handle, &item->problem);
    for (blas_operand *x = item->problem.operands; x < item->problem.operands + OPERAND_COUNT; x++) {
        x->type = element_on_device(self->handle, x->type);
    }
}

void bench_load(bench *self, const workload_spec *spec) {
    workload_load(self->workload, spec);
    require(rocblas_set_pointer_mode(self->handle, workload_pointer_mode(self->workload)), "set the pointer mode");
}

void bench_close(bench *self) {
    if (self->peer) {
        self->peer->close();
    }
    matmul_close(self);
    gpu_free(self->lent.workspace);
    free(self->ratios);
    free(self->gains);
    require(rocblas_destroy_handle(self->handle), "destroy the handle");
    workload_destroy(self->workload);
    gpu_free(self->workspace);
    gpu_stream_destroy(self->stream);
}
