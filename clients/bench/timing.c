#include "timing.h"

#include "api.h"
#include "gpu.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_ROUNDS = 3, MOST_ROUNDS = 41, GRAPH_MICROSECONDS = 2000, MOST_GRAPH_CALLS = 256 };

const char *contender_name(const contender *self) {
    return self->library == LIBRARY_PEER ? self->bench->peer->name : "crocBLAS";
}

const char *contender_bind(const contender *self, int64_t copy, bound_call *call) {
    return self->bench->api->bind(self, copy, call);
}

const char *contender_make(const contender *self, bound_call *call) {
    int status = call_make(call);
    if (!status) {
        return NULL;
    }
    return self->library == LIBRARY_PEER ? self->bench->peer->status_name(status)
                                         : self->bench->api->status_name(status);
}

const char *contender_call(const contender *self, int64_t copy) {
    bound_call call;
    const char *refusal = contender_bind(self, copy, &call);
    return refusal ? refusal : contender_make(self, &call);
}

void contender_require(const contender *self, const char *refusal) {
    if (refusal) {
        die("%s failed on %s: %s", contender_name(self), bench_describe(self->bench, self->problem).text, refusal);
    }
}

trial_verdict contender_check(const contender *self, int64_t copies) {
    double slack = self->library == LIBRARY_PEER ? self->bench->peer->slack : 0;
    return self->bench->api->check(self, copies, slack);
}

/* A fault spoils the context, so nothing can be run after it. */
void contender_finish(const contender *self) {
    const char *error = gpu_finish();
    if (error) {
        rocblas_int index = self->bench->api->last_kernel(self->bench).kernel;
        die("the device reports %s on %s; the library's last kernel was %s", error,
            bench_describe(self->bench, self->problem).text, index ? bench_kernel_name(self->bench, index) : "none");
    }
}

const char *contender_probe(contender *self) {
    void *start = gpu_event_create();
    void *stop = gpu_event_create();
    gpu_event_record(start, self->bench->stream);
    const char *refusal = contender_call(self, 0);
    gpu_event_record(stop, self->bench->stream);
    contender_finish(self);
    self->microseconds = gpu_microseconds_between(start, stop);
    gpu_event_destroy(start);
    gpu_event_destroy(stop);
    return refusal;
}

static void make_calls(const contender *self) {
    for (int64_t call = 0; call < self->calls; call++) {
        const char *refusal = contender_call(self, (self->first_copy + call) % self->copies);
        if (refusal) {
            die("%s %s on %s", refusal, gpu_is_opencl() ? "in a repeated call" : "under graph capture",
                bench_describe(self->bench, self->problem).text);
        }
        if (self->bench->foreign_kernel) {
            gpu_launch(self->bench->foreign_kernel, self->bench->stream);
        }
    }
}

static void replay(const contender *self) {
    if (self->graph) {
        gpu_graph_launch(self->graph, self->bench->stream);
        return;
    }
    if (self->library == LIBRARY_OURS) {
        self->bench->api->pin(self->bench, self->pinned);
    }
    make_calls(self);
}

void contender_record(contender *self, double budget_microseconds) {
    double length = fmin(GRAPH_MICROSECONDS, budget_microseconds / LEAST_ROUNDS);
    double calls = fmin(length / fmax(self->microseconds, 1), MOST_GRAPH_CALLS);
    contender_record_calls(self, 0, self->copies * (int64_t)fmax(ceil(calls / (double)self->copies), 1));
}

void contender_record_calls(contender *self, int64_t first_copy, int64_t calls) {
    self->first_copy = first_copy;
    self->calls = calls;
    if (!gpu_is_opencl()) {
        gpu_capture_begin(self->bench->stream);
        make_calls(self);
        self->graph = gpu_capture_end(self->bench->stream);
    }
}

void contender_release(contender *self) {
    if (self->graph) {
        gpu_graph_destroy(self->graph);
        self->graph = NULL;
    }
    self->calls = 0;
}

void contenders_race(contender *const contenders[], int count, double budget_microseconds) {
    void *stream = contenders[0]->bench->stream;
    double round = 0;
    for (int i = 0; i < count; i++) {
        round += contenders[i]->microseconds * (double)contenders[i]->calls;
    }
    int rounds = (int)fmin(fmax(budget_microseconds * count / fmax(round, 1), LEAST_ROUNDS), MOST_ROUNDS) | 1;
    void *events[MOST_ROUNDS * (1 + MAX_OTHER_ALGORITHMS) + 1] = {0};
    for (int turn = 0; turn <= rounds * count; turn++) {
        events[turn] = gpu_event_create();
    }
    /* An untimed round uploads the graphs, and keeps the device busy while the host queues the others. */
    for (int turn = -count; turn < rounds * count; turn++) {
        replay(contenders[(turn + count) % count]);
        if (turn >= -1) {
            gpu_event_record(events[turn + 1], stream);
        }
    }
    contender_finish(contenders[0]);
    for (int i = 0; i < count; i++) {
        double times[MOST_ROUNDS];
        for (int r = 0; r < rounds; r++) {
            times[r] = gpu_microseconds_between(events[r * count + i], events[r * count + i + 1]);
        }
        contenders[i]->microseconds = median_of(times, rounds) / (double)contenders[i]->calls;
    }
    for (int turn = 0; turn <= rounds * count; turn++) {
        gpu_event_destroy(events[turn]);
    }
}

double foreign_kernel_microseconds(bench *self) {
    const blas_problem empty = problem_of(routine_at(GEMM_CLASSIC)->entries);
    contender alone = {self, &empty, .microseconds = 1, .calls = MOST_GRAPH_CALLS};
    gpu_capture_begin(self->stream);
    for (int64_t call = 0; call < alone.calls; call++) {
        gpu_launch(self->foreign_kernel, self->stream);
    }
    alone.graph = gpu_capture_end(self->stream);
    contenders_race((contender *const[]){&alone}, 1, GRAPH_MICROSECONDS);
    contender_release(&alone);
    return alone.microseconds;
}
