#include "timing.h"

#include "gpu.h"
#include "support.h"

#include <math.h>
#include <rocblas/crocblas.h>
#include <stdlib.h>

enum { LEAST_ROUNDS = 3, MOST_ROUNDS = 41, GRAPH_MICROSECONDS = 2000, MOST_GRAPH_CALLS = 256 };

const char *contender_call(const contender *self, int64_t copy) {
    blas_pointers pointers = workload_pointers(self->bench->workload, (int)self->lane, copy);
    if (self->lane == LANE_PEER) {
        return self->bench->peer->call(self->problem, &pointers, workload_pointer_mode(self->bench->workload));
    }
    rocblas_status status = blas_call(self->bench->handle, self->problem, &pointers);
    return status == rocblas_status_success ? NULL : rocblas_status_to_string(status);
}

/* A fault spoils the context, so nothing can be run after it. */
static void finish(const contender *self) {
    const char *error = gpu_finish();
    if (error) {
        rocblas_int index = 0;
        crocblas_last_kernel(self->bench->handle, &index, NULL);
        die("the device reports %s on %s; the library's last kernel was %s", error,
            problem_describe(self->problem).text, index ? crocblas_kernel_name(self->bench->handle, index) : "none");
    }
}

const char *contender_probe(contender *self) {
    void *start = gpu_event_create();
    void *stop = gpu_event_create();
    gpu_event_record(start, self->bench->stream);
    const char *refusal = contender_call(self, 0);
    gpu_event_record(stop, self->bench->stream);
    finish(self);
    self->microseconds = gpu_microseconds_between(start, stop);
    gpu_event_destroy(start);
    gpu_event_destroy(stop);
    return refusal;
}

static void make_calls(const contender *self) {
    for (int64_t call = 0; call < self->calls; call++) {
        const char *refusal = contender_call(self, call % self->copies);
        if (refusal) {
            die("%s %s on %s", refusal, gpu_is_opencl() ? "in a repeated call" : "under graph capture",
                problem_describe(self->problem).text);
        }
    }
}

static void replay(const contender *self) {
    if (self->graph) {
        gpu_graph_launch(self->graph, self->bench->stream);
        return;
    }
    if (self->lane == LANE_OURS) {
        crocblas_pin_kernel(self->bench->handle, self->pinned.kernel, self->pinned.splits);
    }
    make_calls(self);
}

void contender_record(contender *self, double budget_microseconds) {
    double length = fmin(GRAPH_MICROSECONDS, budget_microseconds / LEAST_ROUNDS);
    double calls = fmin(length / fmax(self->microseconds, 1), MOST_GRAPH_CALLS);
    self->calls = self->copies * (int64_t)fmax(ceil(calls / (double)self->copies), 1);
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

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_of(double times[], int count) {
    qsort(times, (size_t)count, sizeof *times, compare_times);
    return times[count / 2];
}

void contenders_race(contender *const contenders[], int count, double budget_microseconds) {
    void *stream = contenders[0]->bench->stream;
    double round = 0;
    for (int i = 0; i < count; i++) {
        round += contenders[i]->microseconds * (double)contenders[i]->calls;
    }
    int rounds = (int)fmin(fmax(budget_microseconds * count / fmax(round, 1), LEAST_ROUNDS), MOST_ROUNDS) | 1;
    void *events[MOST_ROUNDS * WORKLOAD_MAX_LANES + 1] = {0};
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
    finish(contenders[0]);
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
