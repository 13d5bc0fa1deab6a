#include "secular.h"

#include "host_lapack.h"
#include "minmax.h"
#include "threads.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Fewer roots take less time than waking their thread does. */
enum { ROOTS_PER_THREAD = 128, MOST_THREADS = 32 };

static int compare_poles(const void *first, const void *second) {
    const croc_merged_column *a = first, *b = second;
    return a->pole == b->pole ? a->source - b->source : a->pole < b->pole ? -1 : 1;
}

void croc_sort_columns(const double *values, int32_t order, croc_merged_column *columns) {
    for (int32_t i = 0; i < order; i++) {
        columns[i] = (croc_merged_column){values[i], .source = i, .partner = i};
    }
    qsort(columns, (size_t)order, sizeof *columns, compare_poles);
}

/* That of LAPACK's laed2. */
static double tolerance_of(const croc_rank_one_update *update) {
    double largest = 0;
    for (int32_t i = 0; i < update->order; i++) {
        largest = fmax(largest, fmax(fabs(update->values[i]), fabs(update->z[i])));
    }
    return 4 * DBL_EPSILON * largest;
}

/* Moves the lower's weight to the upper, if their poles are so close that the rotation leaves them diagonal. */
static bool rotate_away(croc_merged_column *lower, croc_merged_column *upper, double tolerance) {
    double weight = hypot(lower->weight, upper->weight);
    double cosine = upper->weight / weight, sine = -lower->weight / weight, gap = upper->pole - lower->pole;
    if (fabs(gap * cosine * sine) > tolerance) {
        return false;
    }
    lower->partner = upper->source;
    lower->cosine = cosine;
    lower->sine = sine;
    lower->pole += gap * sine * sine;
    upper->pole -= gap * sine * sine;
    upper->weight = weight;
    return true;
}

/* Keeps the columns whose poles are distinct, and whose weights matter. The others are eigenvectors already. */
static void deflate(croc_rank_one_update *update, const croc_merged_column *sorted) {
    double tolerance = tolerance_of(update);
    croc_merged_column *columns = update->columns;
    int32_t kept = 0, deflated = update->order;
    for (int32_t i = 0; i < update->order; i++) {
        croc_merged_column next = sorted[i];
        next.weight = update->z[next.source];
        if (update->rho * fabs(next.weight) <= tolerance) {
            columns[--deflated] = next;
        } else if (kept > 0 && rotate_away(&columns[kept - 1], &next, tolerance)) {
            columns[--deflated] = columns[kept - 1];
            columns[kept - 1] = next;
            update->has_rotations = true;
        } else {
            columns[kept++] = next;
        }
    }
    update->kept = kept;
}

/* Each root is found alone, so the results do not depend on the threads. */
typedef struct {
    croc_rank_one_update *update;
    const double *poles;
    double *deltas; /* `kept` for each thread */
    atomic_bool has_failed;
} search;

static void find_root(void *state, int64_t i, int64_t thread) {
    search *s = state;
    croc_rank_one_update *update = s->update;
    int32_t kept = update->kept;
    double *deltas = s->deltas + thread * kept;
    if (croc_lapack_laed4(kept, (int32_t)i, s->poles, update->z, update->rho, deltas, &update->values[i])) {
        s->has_failed = true;
    }
    if (kept <= CROC_SMALL_SECULAR_ORDER) {
        memcpy(update->small_vectors + i * kept, deltas, (size_t)kept * sizeof *deltas);
        return;
    }
    int64_t nearest = i + 1 < kept && fabs(deltas[i + 1]) < fabs(deltas[i]) ? i + 1 : i;
    update->columns[i].origin = s->poles[nearest];
    update->columns[i].offset = -deltas[nearest];
}

static int64_t threads_for(int32_t roots) {
    return croc_max(1, croc_min(croc_thread_count(MOST_THREADS), roots / ROOTS_PER_THREAD));
}

/* `room` has `kept` elements for each thread, and as many again. */
static void solve_secular(croc_rank_one_update *update, int64_t threads, double *room) {
    for (int32_t i = 0; i < update->order; i++) {
        update->values[i] = update->columns[i].pole;
        update->z[i] = update->columns[i].weight;
    }
    search s = {update, room, .deltas = room + update->kept};
    memcpy(room, update->values, (size_t)update->kept * sizeof *room);
    croc_parallel_for(&(croc_loop){find_root, &s, update->kept, .chunk = 1, .threads = threads});
    update->has_converged = !s.has_failed;
}

croc_result croc_deflate_and_solve(croc_rank_one_update *update) {
    size_t order = (size_t)update->order;
    croc_merged_column *sorted = malloc(order * sizeof *sorted);
    int64_t threads = threads_for(update->order);
    double *room = malloc((size_t)(threads + 1) * order * sizeof *room);
    croc_result result = sorted && room ? CROC_OK : CROC_NO_MEMORY;
    if (!result) {
        croc_sort_columns(update->values, update->order, sorted);
        deflate(update, sorted);
        solve_secular(update, croc_min(threads, update->kept / ROOTS_PER_THREAD), room);
    }
    free(sorted);
    free(room);
    return result ? croc_fail(result, "out of host memory.") : CROC_OK;
}
