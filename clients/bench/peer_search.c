/* Three heats narrow the field: single calls, short graphs, and longer graphs for the best few. The winner is
 * timed afresh afterwards, so that it keeps none of the luck that made it win. */
#include "peer_search.h"

#include "support.h"

#include <stdlib.h>

enum {
    FINALISTS = 4,
    /* A single call's time includes its launch, so it says little of one that is shorter than this. */
    TELLING_MICROSECONDS = 100,
    LONG_CALL_MICROSECONDS = 1000,
    SHORT_GRAPH_MICROSECONDS = 150,
    LONG_GRAPH_MICROSECONDS = 500,
    MOST_HEAT_CALLS = 48
};

/* How many times as slow as the best an algorithm may be, and still go on to the next heat. */
static const double single_call_margin = 1.5;
static const double short_graph_margin = 1.15;

typedef struct {
    contender entrants[1 + MAX_OTHER_ALGORITHMS];
    int count;
} field;

static int compare_entrants(const void *left, const void *right) {
    const contender *a = left;
    const contender *b = right;
    int order = (a->microseconds > b->microseconds) - (a->microseconds < b->microseconds);
    return order ? order : a->algorithm - b->algorithm;
}

/* Sorts the field, fastest first, and drops those that take longer than `margin` times the best and than `floor`. */
static void narrow(field *self, double margin, double floor_microseconds) {
    qsort(self->entrants, (size_t)self->count, sizeof *self->entrants, compare_entrants);
    double limit = fmax(margin * self->entrants[0].microseconds, floor_microseconds);
    while (self->entrants[self->count - 1].microseconds > limit) {
        self->count--;
    }
}

/* The entrants share the copies between them, so that a round of their graphs still rotates past the L2 cache. */
static void run_heat(field *self, double graph_microseconds, double budget_microseconds) {
    if (self->count < 2) {
        return;
    }
    int64_t copies = self->entrants[0].copies;
    double wanted = fmin(graph_microseconds / fmax(self->entrants[0].microseconds, 1), MOST_HEAT_CALLS);
    int64_t calls = (int64_t)ceil(fmax(wanted, (double)copies / self->count));
    int64_t laps = (calls * self->count + copies - 1) / copies;
    contender *entrants[COUNT_OF(self->entrants)];
    for (int i = 0; i < self->count; i++) {
        entrants[i] = &self->entrants[i];
        contender_record_calls(entrants[i], i * laps * copies / self->count, calls);
    }
    contenders_race(entrants, self->count, budget_microseconds / self->count);
    for (int i = 0; i < self->count; i++) {
        contender_release(entrants[i]);
    }
}

/* The first call may have to load its kernel, and a short one may be held up on the host, so the least time counts. */
static const char *time_single_calls(contender *entrant) {
    double least = INFINITY;
    for (int call = 0; call < (least < LONG_CALL_MICROSECONDS ? 3 : 2); call++) {
        const char *refusal = contender_probe(entrant);
        if (refusal) {
            return refusal;
        }
        least = fmin(least, entrant->microseconds);
    }
    entrant->microseconds = least;
    return NULL;
}

const char *peer_choose_fastest(contender *peer, double budget_microseconds) {
    int others = peer->bench->peer->find_algorithms(peer->problem);
    field candidates = {.count = 0};
    const char *default_refusal = NULL;
    for (int algorithm = 0; algorithm <= others; algorithm++) {
        contender entrant = *peer;
        entrant.algorithm = algorithm;
        const char *refusal = time_single_calls(&entrant);
        default_refusal = algorithm ? default_refusal : refusal;
        if (!refusal) {
            candidates.entrants[candidates.count++] = entrant;
        }
    }
    if (!candidates.count) {
        return default_refusal;
    }
    narrow(&candidates, single_call_margin, TELLING_MICROSECONDS);
    if (budget_microseconds > 0) {
        run_heat(&candidates, SHORT_GRAPH_MICROSECONDS, 0);
        narrow(&candidates, short_graph_margin, 0);
        candidates.count = (int)croc_min(candidates.count, FINALISTS);
        run_heat(&candidates, LONG_GRAPH_MICROSECONDS, budget_microseconds);
        narrow(&candidates, 1, 0);
    }
    *peer = candidates.entrants[0];
    return NULL;
}
