#include "api.h"

#include "measure.h"

#include <rocblas/crocblas.h>

static void load(bench *self, const bench_case *item, const workload_spec *spec) {
    (void)item;
    bench_load(self, spec);
}

static void reset(bench *self, library_id library) {
    workload_reset(self->workload, (int)library);
}

static bool accumulates(const bench *self) {
    return workload_accumulates(self->workload);
}

static int find_peer_algorithms(bench *self, const blas_problem *problem) {
    return self->peer->find_algorithms(problem);
}

static rocblas_int next_kernel(const bench *self, const bench_case *item, int *cursor) {
    kernel_info kernel;
    while (kernel_at(self->handle, ++*cursor, &kernel)) {
        if (kernel_may_serve(&kernel, &item->problem)) {
            return *cursor;
        }
    }
    return 0;
}

static const char *pin(bench *self, kernel_choice choice) {
    rocblas_status status = crocblas_pin_kernel(self->handle, choice.kernel, choice.splits);
    return status == rocblas_status_success ? NULL : rocblas_status_to_string(status);
}

static kernel_choice last_kernel(const bench *self) {
    kernel_choice choice = {0};
    crocblas_last_kernel(self->handle, &choice.kernel, &choice.splits);
    return choice;
}

static const char *bind(const contender *who, int64_t copy, bound_call *call) {
    const workload *data = who->bench->workload;
    const blas_pointers pointers = workload_pointers(data, (int)who->library, copy);
    if (who->library == LIBRARY_PEER) {
        return who->bench->peer->bind(call, who->problem, &pointers, workload_pointer_mode(data), who->algorithm);
    }
    const blas_entry *entry = problem_entry(who->problem);
    if (!entry || !entry->function) {
        return rocblas_status_to_string(rocblas_status_not_implemented);
    }
    int64_t values[MAX_ENTRY_ARGUMENTS];
    problem_arguments(entry, who->bench->handle, who->problem, &pointers, values);
    call_begin(call, entry->function);
    call_add_words(call, values, (size_t)entry->count);
    call_end(call);
    return NULL;
}

static const char *status_name(int status) {
    return rocblas_status_to_string((rocblas_status)status);
}

static trial_verdict check(const contender *who, int64_t copies, double slack) {
    return workload_check(who->bench->workload, (int)who->library, copies, slack);
}

static problem_text describe(const bench *self, const blas_problem *problem) {
    (void)self;
    return problem_describe(problem);
}

const bench_api rocblas_api = {
    load, reset, accumulates, find_peer_algorithms, next_kernel, pin, last_kernel, bind, status_name, check, describe};
