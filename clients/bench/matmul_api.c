#include "api.h"

#include "cublas_lt.h"
#include "hipblas_lt.h"
#include "matmul_check.h"
#include "support.h"

#include <rocblas/crocblas.h>
#include <stdlib.h>
#include <string.h>

const char unsuited_kernel[] = "that solution index does not serve the problem";

struct matmul_state {
    hipblas_lt *library;
    matmul_problem problem;
    matmul_data data;
    matmul_samples *samples; /* from the first check on */
    const char *refusals[WORKLOAD_MAX_LIBRARIES];
    int peer_algorithms;
    kernel_choice asked; /* by the options, in place of the library's choice */
    kernel_choice pinned;
};

static void unload(matmul_state *state) {
    matmul_samples_destroy(state->samples);
    state->samples = NULL;
    matmul_data_destroy(&state->data);
}

void matmul_configure(bench *self, const bench_case *item) {
    if (!self->matmul) {
        self->matmul = host_allocate(1, sizeof *self->matmul);
        self->matmul->library = hipblas_lt_open();
    }
    self->matmul->problem = item->matmul;
}

rocblas_int matmul_first_kernel(bench *self) {
    matmul_state *state = self->matmul;
    const char *refusal =
        hipblas_lt_describe(state->library, &state->problem, &(matmul_pointers){{NULL}}, (size_t)self->workspace_bytes);
    return refusal ? 0 : hipblas_lt_algorithm(state->library, 0).kernel;
}

void matmul_close(bench *self) {
    if (self->matmul) {
        unload(self->matmul);
        hipblas_lt_close(self->matmul->library);
        free(self->matmul);
    }
}

static void load(bench *self, const bench_case *item, const workload_spec *spec) {
    matmul_state *state = self->matmul;
    const bench_options *o = item->options;
    unload(state);
    state->data = matmul_data_create(&state->problem, spec);
    matmul_pointers pointers = matmul_data_pointers(&state->data, LIBRARY_OURS, 0);
    state->refusals[LIBRARY_OURS] =
        hipblas_lt_describe(state->library, &state->problem, &pointers, (size_t)self->workspace_bytes);
    if (spec->libraries > LIBRARY_PEER) {
        pointers = matmul_data_pointers(&state->data, LIBRARY_PEER, 0);
        state->refusals[LIBRARY_PEER] =
            cublas_lt_describe(&state->problem, &pointers, self->lent.workspace_bytes, &state->peer_algorithms);
    }
    bool has_index = o->matmul.algo_method == ALGO_INDEX;
    state->asked = (kernel_choice){has_index ? (rocblas_int)o->solution_index : 0, (rocblas_int)o->matmul.split_k};
    state->asked = o->is_tuning ? (kernel_choice){0} : state->asked;
    state->pinned = (kernel_choice){0};
}

static void reset(bench *self, library_id library) {
    matmul_data_reset(&self->matmul->data, (int)library);
}

static bool accumulates(const bench *self) {
    return self->matmul->problem.buffers[OPERAND_D].is_read;
}

static int find_peer_algorithms(bench *self, const blas_problem *problem) {
    (void)problem;
    return self->matmul->peer_algorithms;
}

static rocblas_int next_kernel(const bench *self, const bench_case *item, int *cursor) {
    const matmul_options *o = &item->options->matmul;
    bool is_limited = o->algo_method == ALGO_HEURISTIC && o->requested_solutions > 1;
    if (is_limited && *cursor >= o->requested_solutions) {
        return 0;
    }
    return hipblas_lt_algorithm(self->matmul->library, (*cursor)++).kernel;
}

/* The library cuts k between its kernel's steps, and into no more parts than the workspace holds. */
static rocblas_int feasible_splits(const bench *self, kernel_choice choice) {
    const matmul_problem *p = &self->matmul->problem;
    kernel_info kernel;
    if (!kernel_at(self->handle, choice.kernel, &kernel)) {
        return 1;
    }
    double part_bytes =
        (double)p->gemm.m * (double)p->gemm.n * (double)p->gemm.batch_count * (double)elements[p->accumulator].bytes;
    int64_t splits = (int64_t)fmax(fmin(choice.splits, (double)self->workspace_bytes / part_bytes), 1);
    int64_t steps = croc_max(croc_ceil(p->gemm.k, kernel.tile_k), 1);
    return (rocblas_int)croc_ceil(steps, croc_ceil(steps, splits));
}

/* The library would run another kernel in the place of one that cannot serve, so only the heuristic's are taken. */
static const char *pin(bench *self, kernel_choice choice) {
    matmul_state *state = self->matmul;
    choice.kernel = choice.kernel ? choice.kernel : state->asked.kernel;
    choice.splits = choice.splits ? choice.splits : state->asked.splits;
    state->pinned = (kernel_choice){0};
    if (state->refusals[LIBRARY_OURS] || (!choice.kernel && !choice.splits)) {
        return state->refusals[LIBRARY_OURS];
    }
    kernel_choice ranked;
    for (int rank = 0; (ranked = hipblas_lt_algorithm(state->library, rank)).kernel; rank++) {
        if (!choice.kernel || ranked.kernel == choice.kernel) {
            state->pinned = ranked;
            if (choice.splits) {
                state->pinned.splits = feasible_splits(self, (kernel_choice){ranked.kernel, choice.splits});
            }
            return NULL;
        }
    }
    return unsuited_kernel;
}

static kernel_choice last_kernel(const bench *self) {
    const matmul_state *state = self->matmul;
    return state->pinned.kernel ? state->pinned : hipblas_lt_algorithm(state->library, 0);
}

static const char *bind(const contender *who, int64_t copy, bound_call *call) {
    const bench *self = who->bench;
    const matmul_state *state = self->matmul;
    const matmul_pointers pointers = matmul_data_pointers(&state->data, (int)who->library, copy);
    if (state->refusals[who->library]) {
        return state->refusals[who->library];
    }
    if (who->library == LIBRARY_PEER) {
        return cublas_lt_bind_matmul(call, &state->problem, &pointers, who->algorithm, &self->lent);
    }
    const peer_resources lent = {self->stream, self->workspace, (size_t)self->workspace_bytes};
    return hipblas_lt_bind(state->library, call, &pointers, state->pinned, &lent);
}

static trial_verdict check(const contender *who, int64_t copies, double slack) {
    matmul_state *state = who->bench->matmul;
    if (!state->samples) {
        bool is_hopper = strcmp(crocblas_device_target(who->bench->handle), "sm_90a") == 0;
        state->samples = matmul_samples_create(&state->data, is_hopper);
    }
    return matmul_check(state->samples, (int)who->library, copies, slack);
}

static problem_text describe(const bench *self, const blas_problem *problem) {
    (void)problem;
    return matmul_describe(&self->matmul->problem);
}

const bench_api matmul_api = {load,    reset,       accumulates, find_peer_algorithms,   next_kernel,
                              pin,     last_kernel, bind,        hipblas_lt_status_name, check,
                              describe};
