/* Three rounds of screening narrow the candidates: single calls, short graphs, and longer graphs for the best few. The
 * winner is timed afresh afterwards, so that it keeps none of the luck that made it win. */
#include "peer_search.h"

#include "api.h"
#include "support.h"

#include <stdlib.h>

enum {
    FINALISTS = 4,
    /* A single call's time includes its launch, so it says little of one that is shorter than this. */
    TELLING_MICROSECONDS = 100,
    LONG_CALL_MICROSECONDS = 1000,
    SHORT_GRAPH_MICROSECONDS = 150,
    LONG_GRAPH_MICROSECONDS = 500,
    MOST_GRAPH_CALLS = 48
};

/* How many times as slow as the best an algorithm may be, and still go on to the next round. */
static const double single_call_margin = 1.5;
static const double short_graph_margin = 1.15;

typedef struct {
    contender candidates[1 + MAX_OTHER_ALGORITHMS];
    int count;
} candidate_list;

static int compare_candidates(const void *left, const void *right) {
    const contender *a = left;
    const contender *b = right;
    int order = (a->microseconds > b->microseconds) - (a->microseconds < b->microseconds);
    return order ? order : a->algorithm - b->algorithm;
}

/* Sorts the candidates, fastest first, and drops those that take longer than `margin` times the best and than `floor`.
 */
static void narrow(candidate_list *self, double margin, double floor_microseconds) {
    qsort(self->candidates, (size_t)self->count, sizeof *self->candidates, compare_candidates);
    double limit = fmax(margin * self->candidates[0].microseconds, floor_microseconds);
    while (self->candidates[self->count - 1].microseconds > limit) {
        self->count--;
    }
}

/* The candidates share the copies between them, so that one replay of all their graphs still rotates past the L2 cache.
 */
static void time_graphs(candidate_list *self, double graph_microseconds, double budget_microseconds) {
    if (self->count < 2) {
        return;
    }
    int64_t copies = self->candidates[0].copies;
    double wanted = fmin(graph_microseconds / fmax(self->candidates[0].microseconds, 1), MOST_GRAPH_CALLS);
    int64_t calls = (int64_t)ceil(fmax(wanted, (double)copies / self->count));
    int64_t laps = (calls * self->count + copies - 1) / copies;
    contender *candidates[COUNT_OF(self->candidates)];
    for (int i = 0; i < self->count; i++) {
        candidates[i] = &self->candidates[i];
        contender_record_calls(candidates[i], i * laps * copies / self->count, calls);
    }
    contenders_race(candidates, self->count, budget_microseconds / self->count);
    for (int i = 0; i < self->count; i++) {
        contender_release(candidates[i]);
    }
}

/* The first call may have to load its kernel, and a short one may be held up on the host, so the least time counts. */
static const char *time_single_calls(contender *candidate) {
    double least = INFINITY;
    for (int call = 0; call < (least < LONG_CALL_MICROSECONDS ? 3 : 2); call++) {
        const char *refusal = contender_probe(candidate);
        if (refusal) {
            return refusal;
        }
        least = fmin(least, candidate->microseconds);
    }
    candidate->microseconds = least;
    return NULL;
}

const char *peer_choose_fastest(contender *peer, double budget_microseconds) {
    int others = peer->bench->api->find_peer_algorithms(peer->bench, peer->problem);
    candidate_list list = {.count = 0};
    const char *default_refusal = NULL;
    for (int algorithm = 0; algorithm <= others; algorithm++) {
        contender candidate = *peer;
        candidate.algorithm = algorithm;
        const char *refusal = time_single_calls(&candidate);
        default_refusal = algorithm ? default_refusal : refusal;
        if (!refusal) {
            list.candidates[list.count++] = candidate;
        }
    }
    if (!list.count) {
        return default_refusal;
    }
    narrow(&list, single_call_margin, TELLING_MICROSECONDS);
    if (budget_microseconds > 0) {
        time_graphs(&list, SHORT_GRAPH_MICROSECONDS, 0);
        narrow(&list, short_graph_margin, 0);
        list.count = (int)croc_min(list.count, FINALISTS);
        time_graphs(&list, LONG_GRAPH_MICROSECONDS, budget_microseconds);
        narrow(&list, 1, 0);
    }
    *peer = list.candidates[0];
    if (budget_microseconds > 0) {
        return NULL;
    }
    /* With no timed calls to come, the outputs that are checked would be another candidate's. */
    peer->bench->api->reset(peer->bench, LIBRARY_PEER);
    return contender_call(peer, 0);
}
