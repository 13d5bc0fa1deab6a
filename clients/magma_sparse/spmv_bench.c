/* crocblas-spmv-bench: times y = A * x in CSR, in turns with each of cuSPARSE's algorithms, and checks the results. */
#include "gpu.h"
#include "magma_v2.h"
#include "magmasparse.h"
#include "sparse_peer.h"
#include "support.h"
#include "timing.h"
#include "tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A poison that is finite, since the peer does not promise to leave y unread. */
enum { OURS = PEER_ALGORITHMS, MOST_ROUNDS = 9, POISON = 0x55 };

static const char usage[] = "usage: crocblas-spmv-bench [--alone] [MATRIX...]\n"
                            "Times y = A x in CSR, in f32 and f64, beside cuSPARSE on an NVIDIA GPU unless --alone.\n"
                            "The matrices are";

typedef struct {
    const char *name;
    grid shape;         /* or, with one extent, the rows of a random matrix */
    double mean_length; /* of those */
    bool is_power_law, is_skewed;
} matrix_recipe;

static const matrix_recipe recipes[] = {
    {"5-point", .shape = {{2048, 2048, 1}}},
    {"7-point", .shape = {{200, 200, 200}}},
    {"27-point", .shape = {{128, 128, 128}, true}},
    {"uniform", .shape = {{1 << 20, 1, 1}}, 32},
    {"power-law", .shape = {{1 << 22, 1, 1}}, 10, true},
    {"power-law-graph", .shape = {{1 << 21, 1, 1}}, 32, true, true},
};

typedef struct {
    magma_queue_t queue;
    void *stream;
    bool has_peer;
    int rounds, calls;

    host_csr a; /* on the device */
    int32_t entries;
    void *x, *y;
    void *expected, *found;
    peer_product peers[PEER_ALGORITHMS];
} trial;

static host_csr make_matrix(const matrix_recipe *recipe, element_type type) {
    grid shape = recipe->shape;
    for (int axis = 0; axis < 3 && gpu_is_simulated(); axis++) {
        shape.extents[axis] = (int32_t)ceil(pow(shape.extents[axis], 0.45));
    }
    int32_t rows = shape.extents[0];
    if (recipe->is_power_law) {
        return csr_of_power_law(type, rows, recipe->mean_length, recipe->is_skewed);
    }
    if (recipe->mean_length == 0) {
        host_csr a = csr_of_grid(type, shape);
        fill_with_integers(type, a.values, a.starts[a.rows], 1);
        return a;
    }
    int32_t *lengths = host_allocate((size_t)rows, sizeof *lengths);
    for (int32_t row = 0; row < rows; row++) {
        lengths[row] = (int32_t)recipe->mean_length;
    }
    host_csr a = csr_of_lengths(type, rows, rows, lengths, false);
    free(lengths);
    return a;
}

static void *uploaded(const void *host, size_t bytes) {
    void *device = gpu_allocate(bytes);
    gpu_upload(device, host, bytes);
    return device;
}

static void prepare(trial *t, const matrix_recipe *recipe, element_type type) {
    host_csr a = t->a = make_matrix(recipe, type);
    size_t rows = (size_t)a.rows;
    size_t bytes = elements[type].bytes;
    t->entries = a.starts[rows];
    t->a.starts = uploaded(a.starts, (rows + 1) * sizeof(int32_t));
    t->a.indices = uploaded(a.indices, (size_t)t->entries * sizeof(int32_t));
    t->a.values = uploaded(a.values, (size_t)t->entries * bytes);
    t->expected = host_allocate(rows, bytes);
    t->found = host_allocate(rows, bytes);
    fill_with_integers(type, t->found, a.rows, 4);
    csr_multiply(&a, (number){1, 0}, t->found, (number){0, 0}, t->expected);
    t->x = uploaded(t->found, rows * bytes);
    t->y = gpu_allocate(rows * bytes);
    csr_free(&a);
    for (int i = 0; i < PEER_ALGORITHMS && t->has_peer; i++) {
        t->peers[i] = peer_prepare(i, &t->a, t->entries, t->x, t->y);
    }
}

static void release(const trial *t) {
    for (int i = 0; i < PEER_ALGORITHMS && t->has_peer; i++) {
        peer_release(&t->peers[i]);
    }
    void *const arrays[] = {t->a.starts, t->a.indices, t->a.values, t->x, t->y};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        gpu_free(arrays[i]);
    }
    free(t->expected);
    free(t->found);
}

#define ON_DEVICE(format, columns) .storage_type = (format), Magma_DEV, .num_rows = t->a.rows, .num_cols = (columns)
#define MATRIX                                                                                                         \
    ON_DEVICE(Magma_CSR, t->a.rows), t->entries, .dval = t->a.values, .drow = t->a.starts, .dcol = t->a.indices
#define VECTOR(values) ON_DEVICE(Magma_DENSE, 1), .dval = (values)

static void multiply(const trial *t, int runner) {
    if (runner != OURS) {
        peer_multiply(&t->peers[runner]);
        return;
    }
    /* NOLINTBEGIN(bugprone-invalid-enum-default-initialization): MAGMA's structs start as zeros */
    magma_int_t status = t->a.type == F32 ? magma_s_spmv(1, (magma_s_matrix){MATRIX}, (magma_s_matrix){VECTOR(t->x)}, 0,
                                                         (magma_s_matrix){VECTOR(t->y)}, t->queue)
                                          : magma_d_spmv(1, (magma_d_matrix){MATRIX}, (magma_d_matrix){VECTOR(t->x)}, 0,
                                                         (magma_d_matrix){VECTOR(t->y)}, t->queue);
    /* NOLINTEND(bugprone-invalid-enum-default-initialization) */
    if (status) {
        die("the product fails: %s", magma_strerror(status));
    }
}

static void finish(void) {
    const char *error = gpu_finish();
    if (error) {
        die("the device reports %s", error);
    }
}

/* The microseconds of one call. An untimed one keeps the device busy while the host queues the others. */
static double time_turn(const trial *t, int runner) {
    size_t bytes = (size_t)t->a.rows * elements[t->a.type].bytes;
    void *start = gpu_event_create();
    void *stop = gpu_event_create();
    gpu_fill(t->y, POISON, bytes);
    finish();
    multiply(t, runner);
    gpu_event_record(start, t->stream);
    for (int call = 0; call < t->calls; call++) {
        multiply(t, runner);
    }
    gpu_event_record(stop, t->stream);
    finish();
    gpu_download(t->found, t->y, bytes);
    int64_t wrong = first_difference(t->a.type, t->found, t->expected, t->a.rows);
    if (wrong >= 0) {
        die("%s is wrong in row %lld", runner == OURS ? "the library" : peer_algorithm_names[runner], (long long)wrong);
    }
    double microseconds = gpu_microseconds_between(start, stop);
    gpu_event_destroy(start);
    gpu_event_destroy(stop);
    return microseconds / t->calls;
}

static void race(const trial *t, const char *name) {
    double times[OURS + 1][MOST_ROUNDS];
    for (int round = 0; round < t->rounds; round++) {
        for (int runner = t->has_peer ? 0 : OURS; runner <= OURS; runner++) {
            times[runner][round] = time_turn(t, runner);
        }
    }
    double ours = median_of(times[OURS], t->rounds);
    double element = (double)elements[t->a.type].bytes;
    double bytes = t->entries * (element + sizeof(int32_t)) + t->a.rows * (2 * element + sizeof(int32_t));
    printf("%s,%s,%d,%d,%.1f,%.1f", name, elements[t->a.type].name, t->a.rows, t->entries, ours, bytes / ours / 1e3);
    if (t->has_peer) {
        int best = 0;
        for (int i = 1; i < PEER_ALGORITHMS; i++) {
            best = median_of(times[i], t->rounds) < median_of(times[best], t->rounds) ? i : best;
        }
        double theirs = median_of(times[best], t->rounds);
        printf(",%.1f,%s,%.3f", theirs, peer_algorithm_names[best], theirs / ours);
    }
    printf("\n");
    fflush(stdout);
}

/* Returns a bit for each recipe to run. */
static unsigned parse(int argc, char **argv, bool *is_alone) {
    unsigned chosen = 0;
    for (int i = 1; i < argc; i++) {
        size_t found = 0;
        while (found < COUNT_OF(recipes) && strcmp(argv[i], recipes[found].name) != 0) {
            found++;
        }
        if (found < COUNT_OF(recipes)) {
            chosen |= 1U << found;
        } else if (strcmp(argv[i], "--alone") == 0) {
            *is_alone = true;
        } else if (strcmp(argv[i], "--version") == 0) {
            croc_tool_print_version("crocblas-spmv-bench");
            exit(EXIT_SUCCESS);
        } else if (strcmp(argv[i], "--help") == 0) {
            fputs(usage, stdout);
            for (size_t each = 0; each < COUNT_OF(recipes); each++) {
                printf(" %s%c", recipes[each].name, each + 1 < COUNT_OF(recipes) ? ',' : '\n');
            }
            exit(EXIT_SUCCESS);
        } else {
            die("%s is no option and no matrix; see --help", argv[i]);
        }
    }
    return chosen ? chosen : ~0U;
}

int main(int argc, char **argv) {
    croc_tool_begin();
    bool is_alone = false;
    unsigned chosen = parse(argc, argv, &is_alone);
    trial t = {0};
    if (gpu_open() && magma_init() == MAGMA_SUCCESS) {
        magma_queue_create(0, &t.queue);
    }
    if (!t.queue) {
        die("there is no GPU; gfxsim simulates one");
    }
    t.stream = gpu_is_nvidia() ? (void *)magma_queue_get_cuda_stream(t.queue) : magma_queue_get_hip_stream(t.queue);
    t.has_peer = gpu_is_nvidia() && !is_alone;
    t.rounds = gpu_is_simulated() ? 1 : MOST_ROUNDS;
    t.calls = gpu_is_simulated() ? 1 : 50;
    if (t.has_peer) {
        printf("# cuSPARSE %d; a ratio above 1 is in crocBLAS's favour\n", peer_open(t.stream));
    }
    if (gpu_is_simulated()) {
        printf("# simulated, on small matrices: these are no GPU's times\n");
    }
    printf("matrix,type,rows,entries,us,GB/s%s\n", t.has_peer ? ",cusparse_us,cusparse_algorithm,ratio" : "");
    for (size_t i = 0; i < 2 * COUNT_OF(recipes); i++) {
        if (chosen >> i / 2 & 1) {
            prepare(&t, &recipes[i / 2], i % 2 ? F64 : F32);
            race(&t, recipes[i / 2].name);
            release(&t);
        }
    }
    if (t.has_peer) {
        peer_close();
    }
    magma_queue_destroy(t.queue);
    return magma_finalize() == MAGMA_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
