/* Times a product's algorithms as hipblaslt-bench does, and prints its lines. */
#include "amd_lines.h"

#include "api.h"
#include "matmul_data.h"
#include "measure.h"
#include "support.h"

#include <inttypes.h>
#include <stdio.h>

/* An algorithm's result. */
typedef struct {
    int ordinal;
    kernel_choice choice;
    double microseconds, error;
} outcome;

typedef struct {
    const bench_case *item;
    contender ours;
    bool checks;
    double best_cold_microseconds;
    outcome best;
    int timed;
} round_state;

static void add_problem(csv_lines *lines, const matmul_problem *p) {
    static const char *const activations[] = {[ACTIVATION_NONE] = "none",   [ACTIVATION_RELU] = "relu",
                                              [ACTIVATION_GELU] = "gelu",   [ACTIVATION_SWISH] = "swish",
                                              [ACTIVATION_CLAMP] = "clamp", [ACTIVATION_SIGMOID] = "sigmoid"};
    static const char *const columns[MATRIX_COUNT][3] = {{"lda", "stride_a", "a_type"},
                                                         {"ldb", "stride_b", "b_type"},
                                                         {"ldc", "stride_c", "c_type"},
                                                         {"ldd", "stride_d", "d_type"}};
    const blas_problem *gemm = &p->gemm;
    const matmul_options *o = &p->options;
    lines_add(lines, "transA,transB,grouped_gemm", "%c,%c,0", option_letter(gemm->trans_a),
              option_letter(gemm->trans_b));
    lines_add(lines, "batch_count,m,n,k", "%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64, gemm->batch_count, gemm->m,
              gemm->n, gemm->k);
    for (int i = 0; i < MATRIX_COUNT; i++) {
        if (i < OPERAND_C) {
            lines_add(lines, i ? "beta" : "alpha", "%g", i ? gemm->beta.re : gemm->alpha.re);
        }
        lines_add(lines, columns[i][0], "%" PRId64, p->buffers[i].ld);
        lines_add(lines, columns[i][1], "%" PRId64, p->buffers[i].stride);
    }
    for (int i = 0; i < MATRIX_COUNT; i++) {
        lines_add(lines, columns[i][2], "%s", matmul_types[p->buffers[i].type].name);
    }
    lines_add(lines, "compute_type", "%s", matmul_types[p->compute_type].name);
    lines_add(lines, "scaleA,scaleB,scaleC,scaleD,amaxD", "%d,%d,%d,%d,%d", (int)o->scale_modes[OPERAND_A],
              (int)o->scale_modes[OPERAND_B], (int)o->scale_c, (int)o->scale_d, (int)o->amax);
    lines_add(lines, "activation_type,bias_vector,bias_type", "%s,%d,%s", activations[o->activation],
              (int)o->bias_vector, matmul_types[p->buffers[BUFFER_BIAS].type].name);
    lines_add(lines, "rotating_buffer", "%" PRId64, o->rotating_mib);
}

static void print_outcome(const round_state *state, const outcome *result) {
    const bench_options *o = state->item->options;
    const matmul_problem *p = &state->item->matmul;
    csv_lines lines = {0};
    if (o->log_function_name || o->log_both) {
        lines_add(&lines, "function", "%s", o->function);
    }
    add_problem(&lines, p);
    if (o->matmul.split_k) {
        lines_add(&lines, "splitK", "%d", result->choice.splits);
    }
    lines_add_rate(&lines, "hipblaslt-Gflops", "", gemm_flops(&p->gemm), result->microseconds);
    lines_add_rate(&lines, "hipblaslt-GB/s", "", matmul_footprint(p), result->microseconds);
    lines_add(&lines, "us", "%g", result->microseconds);
    if (o->verify == 1) {
        lines_add(&lines, "norm_error", "%g", result->error);
    }
    printf("[%d]:%s\n    %s\n", result->ordinal, lines.names, lines.values);
    if (o->matmul.print_kernel_info) {
        const char *name = bench_kernel_name(state->ours.bench, result->choice.kernel);
        printf("    --Solution index: %d\n    --Solution name:  %s\n    --kernel name:    %s\n", result->choice.kernel,
               name, name);
    }
}

/* The check is of one more call, on fresh outputs. Returns whether it passes, or is not asked for. */
static bool passes_check(const round_state *state, outcome *result) {
    bench *self = state->ours.bench;
    if (!state->checks) {
        return true;
    }
    self->api->reset(self, LIBRARY_OURS);
    contender_require(&state->ours, contender_call(&state->ours, 0));
    contender_finish(&state->ours);
    const trial_verdict verdict = contender_check(&state->ours, 1);
    if (!verdict.is_right) {
        bench_fail(self, state->ours.problem, bench_kernel_name(self, result->choice.kernel), verdict.fault);
    }
    result->error = verdict.error;
    return verdict.is_right;
}

/* Kernel 0 is the library's choice, or the index that the options name. */
static void try_kernel(round_state *state, int ordinal, rocblas_int kernel) {
    bench *self = state->ours.bench;
    const bench_options *o = state->item->options;
    const char *fault = self->api->pin(self, (kernel_choice){kernel, 0});
    outcome result = {ordinal, self->api->last_kernel(self), 0, 0};
    /* The first call may have to load its kernel. */
    double cold = 0;
    int64_t loading = croc_min(o->cold_iters, 1);
    fault = fault ? fault : amd_time(&state->ours, loading, o->cold_iters - loading, &cold);
    if (!fault && cold * o->matmul.skip_ratio > state->best_cold_microseconds) {
        printf("Skip solution: %d (best warm-up = %g us, warm-up = %g us, skip ratio = %g)\n", ordinal,
               state->best_cold_microseconds, cold, o->matmul.skip_ratio);
        return;
    }
    fault = fault ? fault : amd_time(&state->ours, 0, o->iters, &result.microseconds);
    if (fault) {
        bench_refuse(self, state->item, fault);
        return;
    }
    state->best_cold_microseconds = fmin(state->best_cold_microseconds, cold);
    if (passes_check(state, &result)) {
        print_outcome(state, &result);
        state->best = state->timed++ && state->best.microseconds <= result.microseconds ? state->best : result;
    }
}

void matmul_report(bench *self, const bench_case *item) {
    const bench_options *o = item->options;
    bool checks = o->verify == 1 || o->unit_check;
    round_state state = {item, amd_load(self, item, checks), checks, .best_cold_microseconds = INFINITY};
    int count = 0;
    for (int cursor = 0; wants_kernels(o) && self->api->next_kernel(self, item, &cursor);) {
        count++;
    }
    if (count < 2) {
        try_kernel(&state, 0, 0);
        return;
    }
    printf("Is supported %d / Total solutions: %d\n", count, count);
    for (int ordinal = 0, cursor = 0; ordinal < count; ordinal++) {
        try_kernel(&state, ordinal, self->api->next_kernel(self, item, &cursor));
    }
    if (state.timed) {
        printf("Winner: \n");
        print_outcome(&state, &state.best);
    }
}
