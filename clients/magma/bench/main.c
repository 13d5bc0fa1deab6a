/* crocblas-solver-bench: times libmagma's solvers in turns with NVIDIA's, and checks every result. */
#include "contenders.h"
#include "gpu.h"
#include "support.h"
#include "timing.h"
#include "tool.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: crocblas-solver-bench [OPTION]...\n"
    "Times solvers on device 0, and on NVIDIA beside cuSOLVER and cuBLAS. It prints CSV.\n\n"
    "  -f, --function NAME  dpotrf, dgetrf, dgeqrf, dsyevd, dgesvd or dgetrf_batched; may be repeated (all)\n"
    "  -n, --order N        of a single matrix (8192)\n"
    "  --batch_order N      of a batch's matrices (32)\n"
    "  --batch_count N      (20000)\n"
    "  --rounds N           timed calls of each library, after one that is not (5; dgesvd 3, a batch 21)\n"
    "  --alone              leave out cuSOLVER and cuBLAS\n"
    "  --version            print the version\n\n"
    "A time is the median, by the host's clock, from the call until the device is idle. The speedup is the peer's "
    "time\n"
    "over ours. A residual is the largest of LAPACK's ratios in any call, and the program fails at 30.\n";

enum { THRESHOLD = 30, MOST_ROUNDS = 1000, MOST_LIBRARIES = 2 };

static const struct {
    const char *name;
    double operations; /* over the cube of the order; 0 if they depend on the matrix */
    int rounds;
} solvers[SOLVER_COUNT] = {
    [POTRF] = {"dpotrf", 1.0 / 3, 5}, [GETRF] = {"dgetrf", 2.0 / 3, 5},
    [GEQRF] = {"dgeqrf", 4.0 / 3, 5}, [SYEVD] = {"dsyevd", 0, 5},
    [GESVD] = {"dgesvd", 0, 3},       [GETRF_BATCHED] = {"dgetrf_batched", 2.0 / 3, 21},
};

static const solver_library *const libraries[MOST_LIBRARIES] = {&own_solvers, &nvidia_solvers};

typedef struct {
    unsigned chosen; /* a bit for each solver; none means all */
    int order, batch_order, batch_count, rounds;
    bool is_alone;
} settings;

static int count_from(const char *text, const char *flag, long most) {
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > most) {
        die("%s takes a number from 1 to %ld, not '%s'", flag, most, text);
    }
    return (int)value;
}

static unsigned solver_bit(const char *name) {
    for (unsigned i = 0; i < SOLVER_COUNT; i++) {
        if (strcmp(name, solvers[i].name) == 0) {
            return 1U << i;
        }
    }
    die("there is no function '%s'; see --help", name);
}

static settings read_settings(int argc, char **argv) {
    static const struct option flags[] = {{"function", required_argument, NULL, 'f'},
                                          {"order", required_argument, NULL, 'n'},
                                          {"batch_order", required_argument, NULL, 'o'},
                                          {"batch_count", required_argument, NULL, 'c'},
                                          {"rounds", required_argument, NULL, 'r'},
                                          {"alone", no_argument, NULL, 'a'},
                                          {"version", no_argument, NULL, 'v'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    settings s = {.order = 8192, .batch_order = 32, .batch_count = 20000};
    for (int flag = 0; (flag = getopt_long(argc, argv, "f:n:h", flags, NULL)) != -1;) {
        switch (flag) {
        case 'f':
            s.chosen |= solver_bit(optarg);
            break;
        case 'n':
            s.order = count_from(optarg, "--order", INT32_MAX);
            break;
        case 'o':
            s.batch_order = count_from(optarg, "--batch_order", INT32_MAX);
            break;
        case 'c':
            s.batch_count = count_from(optarg, "--batch_count", INT32_MAX);
            break;
        case 'r':
            s.rounds = count_from(optarg, "--rounds", MOST_ROUNDS);
            break;
        case 'a':
            s.is_alone = true;
            break;
        case 'v':
            croc_tool_print_version("crocblas-solver-bench");
            exit(EXIT_SUCCESS);
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            die("see --help");
        }
    }
    if (optind < argc) {
        die("'%s' is not an option; see --help", argv[optind]);
    }
    return s;
}

static void finish(const solver_problem *p) {
    const char *error = gpu_finish();
    if (error) {
        die("the device reports %s in %s", error, solvers[p->solver].name);
    }
}

/* Returns the microseconds of one call, and raises `residual` to that of its result. */
static double run_once(const solver_library *library, const solver_problem *p, double *residual) {
    solver_problem_reset(p);
    finish(p);
    double start = host_microseconds();
    bool has_device_side_results = library->solve(p);
    finish(p);
    double microseconds = host_microseconds() - start;
    *residual = fmax(*residual, solver_problem_check(p, has_device_side_results));
    return microseconds;
}

/* Prints the problem's row, and returns whether every result was right. */
static bool race(const solver_problem *p, int library_count, int rounds) {
    double times[MOST_LIBRARIES][MOST_ROUNDS + 1];
    double residuals[MOST_LIBRARIES] = {0};
    for (int i = 0; i < library_count; i++) {
        libraries[i]->prepare(p);
    }
    for (int round = 0; round <= rounds; round++) {
        for (int i = 0; i < library_count; i++) {
            times[i][round] = run_once(libraries[i], p, &residuals[i]);
        }
    }
    double operations = solvers[p->solver].operations * pow(p->n, 3) * p->count;
    double medians[MOST_LIBRARIES] = {0};
    printf("%s,%d,%d", solvers[p->solver].name, p->n, p->count);
    for (int i = 0; i < library_count; i++) {
        medians[i] = median_of(times[i] + 1, rounds);
        char rate[32] = "";
        if (operations > 0) {
            append(rate, sizeof rate, "%.4g", operations / medians[i] * 1e-6);
        }
        printf(",%.4f,%s,%.2g", medians[i] * 1e-3, rate, residuals[i]);
    }
    if (library_count > 1) {
        printf(",%.3f", medians[1] / medians[0]);
    }
    printf("\n");
    fflush(stdout);
    return fmax(residuals[0], residuals[1]) < THRESHOLD;
}

int main(int argc, char **argv) {
    croc_tool_begin();
    settings s = read_settings(argc, argv);
    if (!gpu_open()) {
        die("there is no GPU. Try: gfxsim --arch gfx942 -- crocblas-solver-bench -n 100 --batch_count 100");
    }
    int library_count = gpu_is_nvidia() && !s.is_alone ? 2 : 1;
    for (int i = 0; i < library_count; i++) {
        fprintf(stderr, "%s: %s\n", i ? "peer" : "ours", libraries[i]->open());
    }
    if (gpu_is_simulated()) {
        fprintf(stderr, "These times are the simulator's own, and say nothing of a GPU.\n");
    }
    printf("function,n,batch_count,ms,tflops,residual%s\n",
           library_count > 1 ? ",peer_ms,peer_tflops,peer_residual,speedup" : "");
    bool is_right = true;
    for (solver which = 0; which < SOLVER_COUNT; which++) {
        if (!s.chosen || s.chosen >> which & 1) {
            solver_problem p = which == GETRF_BATCHED ? solver_problem_create(which, s.batch_order, s.batch_count)
                                                      : solver_problem_create(which, s.order, 1);
            is_right &= race(&p, library_count, s.rounds ? s.rounds : solvers[which].rounds);
            solver_problem_destroy(&p);
        }
    }
    for (int i = 0; i < library_count; i++) {
        libraries[i]->close();
    }
    if (!is_right) {
        die("a result is wrong: its residual is %d or more", THRESHOLD);
    }
    return EXIT_SUCCESS;
}
