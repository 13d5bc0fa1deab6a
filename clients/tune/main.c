/* rocblas-gemm-tune: times the kernels that serve each problem, and records those that beat the library's choice. */
#include "gpu.h"
#include "journal.h"
#include "row_key.h"
#include "search.h"
#include "support.h"
#include "tool.h"
#include "whole_file.h"

#include <rocblas/crocblas.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char usage[] =
    "Usage: rocblas-gemm-tune --yaml PROFILE.yaml [OPTION]...\n"
    "       rocblas-gemm-tune --shapes FILE.csv -r bf16_r [OPTION]...\n"
    "       rocblas-gemm-tune --shapes FILE.csv -f matmul -r bf16_r --bias_vector [OPTION]...\n"
    "Writes a file for ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH. ROCBLAS_LAYER=4 makes a program write its profile, and\n"
    "HIPBLASLT_LOG_MASK=32 a log of hipBLASLt's products, which --yaml takes too.\n\n"
    "  --output FILE     add to this file, and skip the problems that it has (standard output)\n"
    "  --budget SECONDS  stop after this long; the problems with the most work go first\n"
    "  --logic FILE      also add the results to these exact rows, for logic/exact/<target>.yaml\n"
    "  --kernels TEXT    try only the kernels whose name contains this\n"
    "  --splits LIST     the cuts of k to try, such as 1,2,4 (a few round the library's)\n"
    "  --time_ms N       how long to time each candidate (10)\n"
    "  --version         print the version\n\n"
    "rocblas-bench's flags for the problem, the workspace and the device work too.\n";

typedef enum { OUTPUT, BUDGET, LOGIC, OWN_FLAG_COUNT } own_flag;

typedef struct {
    const bench_job *job;
    row_key key;
    double work;
} task;

typedef struct {
    task *items;
    size_t count;
} task_list;

/* Takes the tuner's own flags out of the command line, and returns how many words are left. */
static int take_own_flags(int argc, char **argv, const char *values[OWN_FLAG_COUNT]) {
    static const char *const flags[] = {[OUTPUT] = "--output", [BUDGET] = "--budget", [LOGIC] = "--logic"};
    int kept = 1;
    for (int i = 1; i < argc; i++) {
        size_t length = strcspn(argv[i], "=");
        size_t flag = 0;
        while (flag < OWN_FLAG_COUNT && (strlen(flags[flag]) != length || strncmp(argv[i], flags[flag], length) != 0)) {
            flag++;
        }
        if (flag == OWN_FLAG_COUNT) {
            argv[kept++] = argv[i];
        } else if (argv[i][length]) {
            values[flag] = argv[i] + length + 1;
        } else if (i + 1 < argc && strncmp(argv[i + 1], "--", 2) != 0) {
            values[flag] = argv[++i];
        } else {
            die("%s needs a value", flags[flag]);
        }
    }
    return kept;
}

static double deadline_of(const char *budget) {
    char *end = NULL;
    double seconds = budget ? strtod(budget, &end) : INFINITY;
    if (budget && (*end || !(seconds > 0))) {
        die("--budget is '%s', but must be a number of seconds above 0", budget);
    }
    return host_microseconds() + seconds * 1e6;
}

static int by_problem(const void *left, const void *right) {
    const task *a = left;
    const task *b = right;
    int order = compare_problems(&a->key.problem, &b->key.problem);
    return order ? order : (a->job > b->job) - (a->job < b->job);
}

static int by_work(const void *left, const void *right) {
    const task *a = left;
    const task *b = right;
    return a->work != b->work ? (a->work < b->work) - (a->work > b->work) : by_problem(a, b);
}

/* One task for each problem, however often it is listed. */
static task_list list_tasks(bench *self, const job_list *jobs) {
    task *items = host_allocate((size_t)jobs->count, sizeof *items);
    size_t count = 0;
    for (const bench_job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        bench_case item = case_from_job(job, false);
        const blas_problem *p = &item.problem;
        items[count] = (task){job, .work = (double)job->options.call_count * (double)p->m * (double)p->n *
                                           (double)p->k * (double)p->batch_count};
        count += row_key_of(self, &item, &items[count].key);
    }
    if (count == 0) {
        die("none of the %ld problems is a GEMM that can be tuned", jobs->count);
    }
    if (count < (size_t)jobs->count) {
        fprintf(stderr,
                "Leaving out %zu of %ld problems, which are other routines, empty, not finite, or of mixed factors.\n",
                (size_t)jobs->count - count, jobs->count);
    }
    qsort(items, count, sizeof *items, by_problem);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (compare_problems(&items[last].key.problem, &items[i].key.problem) == 0) {
            row_key *kept = &items[last].key;
            kept->other_output = kept->other_output == CROC_TYPE_COUNT ? items[i].key.other_output : kept->other_output;
            items[last].work += items[i].work;
        } else {
            items[++last] = items[i];
        }
    }
    qsort(items, last + 1, sizeof *items, by_work);
    return (task_list){items, last + 1};
}

/* A row whose kernel an upgrade has dropped is tuned again. */
static bool is_done(const bench *self, const journal *results, const croc_tuned *problem) {
    const journal_row *row = journal_find(results, problem);
    for (int index = 1; row && *row->kernel && crocblas_kernel_name(self->handle, index); index++) {
        if (strcasecmp(crocblas_kernel_name(self->handle, index), row->kernel) == 0) {
            return true;
        }
    }
    return row && !*row->kernel;
}

/* Such as one of version 1, which the library's choice for this mode must then cancel. */
static bool has_row_for_any_mode(const journal *results, croc_tuned problem) {
    bool names_mode = problem.mode != CROC_ANY_MODE;
    problem.mode = CROC_ANY_MODE;
    const journal_row *row = journal_find(results, &problem);
    return names_mode && row && *row->kernel;
}

static search_end tune(bench *self, journal *results, task *next, double deadline) {
    bench_case item = case_from_job(next->job, false);
    bench_configure(self, &item);
    search_result found;
    long passed_over = self->passed_over;
    search_end end = bench_has_room(self, &item) ? search(self, &item, deadline, &found) : SEARCH_FAILED;
    if (end != SEARCH_DONE) {
        fputs(self->passed_over > passed_over ? "" : end == SEARCH_FAILED ? "failed\n" : "out of time\n", stderr);
        return end;
    }
    const char *kernel = found.choice.kernel ? crocblas_kernel_name(self->handle, found.choice.kernel) : "";
    next->key.problem.splits = (uint32_t)found.choice.splits;
    fprintf(stderr, "%d timed, %.2f us", found.candidates, found.default_microseconds);
    fprintf(stderr, *kernel ? " -> %.2f us with %s\n" : ", and the library's choice stands\n", found.microseconds,
            kernel);
    /* The row that a later run resumes from comes last. */
    croc_tuned other = next->key.problem;
    other.output = next->key.other_output;
    if (other.output != CROC_TYPE_COUNT && (*kernel || has_row_for_any_mode(results, other))) {
        journal_add(results, &other, kernel, found.microseconds, found.default_microseconds);
        journal_require_room(results);
    }
    journal_add(results, &next->key.problem, kernel, found.microseconds, found.default_microseconds);
    return end;
}

static void tune_all(bench *self, journal *results, const task_list *tasks, double deadline) {
    size_t resumed = 0;
    size_t tuned = 0;
    bool has_time = true;
    for (task *next = tasks->items; next < tasks->items + tasks->count; next++) {
        const croc_tuned *p = &next->key.problem;
        if (is_done(self, results, p)) {
            resumed++;
        } else if (has_time) {
            journal_require_room(results);
            fprintf(stderr, "[%td/%zu] %s%s%s %s %ux%ux%u, batch %u%s%s: ", next - tasks->items + 1, tasks->count,
                    croc_types[p->input].name, p->is_mixed ? " by " : "",
                    p->is_mixed ? croc_types[croc_tuned_b_input(p)].name : "", croc_layout_names[p->layout], p->m, p->n,
                    p->k, p->batches, p->mode ? ", " : "", p->mode ? croc_tuned_mode_names[p->mode] : "");
            search_end end = tune(self, results, next, deadline);
            tuned += end == SEARCH_DONE;
            has_time = end != SEARCH_OUT_OF_TIME;
        }
    }
    fprintf(stderr, "%zu tuned, %zu done before, %zu left.%s\n", tuned, resumed,
            tasks->count - tuned - resumed - (size_t)self->passed_over,
            has_time ? ""
                     : " Run again with the same --output to go on, and with a larger --budget if none was tuned.");
}

int main(int argc, char **argv) {
    croc_tool_begin();
    const char *own[OWN_FLAG_COUNT] = {NULL};
    bench_options options = options_from_command_line(take_own_flags(argc, argv, own), argv);
    if (options.help) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (options.version) {
        croc_tool_print_version("rocblas-gemm-tune");
        return EXIT_SUCCESS;
    }
    if (options.compare || options.latency || options.shuffle || options.parallel_devices) {
        die("--compare, --latency, --shuffle and --parallel_devices are for rocblas-bench");
    }
    if (own[LOGIC] && !croc_is_stream(own[LOGIC]) &&
        croc_is_same_file(own[LOGIC], own[OUTPUT] ? own[OUTPUT] : "/dev/stdout")) {
        die("%s cannot hold both the overrides and the exact rows; give --logic a file of its own", own[LOGIC]);
    }
    double deadline = deadline_of(own[BUDGET]);
    options.kernels = options.kernels ? options.kernels : "all";
    options.is_tuning = true;
    job_list jobs = bench_read_jobs(&options);

    /* What is to be beaten is what the results will replace. */
    unsetenv("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH");
    if (own[LOGIC]) {
        setenv("CROCBLAS_EXACT_ROWS", "0", 1);
    }
    bench self = bench_open(&options);
    task_list tasks = list_tasks(&self, &jobs);
    if (gpu_is_simulated() && !gpu_times_are_modelled()) {
        die("the simulator's own times say nothing of a GPU; run under gfxsim --profile or --estimate");
    }
    if (gpu_only_estimates()) {
        fputs("gfxsim --estimate leaves results incomplete, so no candidate is checked.\n", stderr);
    }
    const char *target = crocblas_device_target(self.handle);
    const stored_file exact = {STORED_EXACT_ROWS, own[LOGIC], target, gpu_is_simulated() ? "modelled" : "measured"};
    if (own[LOGIC] && !stored_file_is_fit(&exact)) {
        exit(EXIT_FAILURE);
    }
    journal results = journal_open(own[OUTPUT], target);
    tune_all(&self, &results, &tasks, deadline);
    bool is_stored = !own[LOGIC] || journal_store_exact(&results, &exact);
    bool has_failed = !is_stored || self.failures || jobs.refused || (size_t)self.passed_over == tasks.count;
    journal_close(&results);
    bench_close(&self);
    free(tasks.items);
    free(jobs.items);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
