#include "bench.h"
#include "gpu.h"
#include "hipblas_lt.h"
#include "support.h"
#include "tool.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* The run on one device. */
typedef struct {
    bench_options options;
    const job_list *jobs;
    pthread_barrier_t *start; /* of each problem, if there are other devices */
    pthread_t thread;
    bool has_failed;
} device_run;

static void *run_jobs(void *argument) {
    device_run *run = argument;
    const job_list *jobs = run->jobs;
    bench self = bench_open(&run->options);
    bool is_table = wants_table(&run->options);
    if (is_table) {
        table_begin(&self, &run->options, jobs);
    }
    /* Once the output is lost there is no point in going on, but other devices would wait for this one. */
    for (long i = 0; i < jobs->count && (run->start || !ferror(stdout)); i++) {
        bench_case item = case_from_job(&jobs->items[i], !is_table);
        bench_configure(&self, &item);
        if (run->start) {
            pthread_barrier_wait(run->start);
        }
        if (bench_has_room(&self, &item)) {
            (is_table ? table_report : is_matmul(item.options) ? matmul_report : amd_report)(&self, &item);
        }
    }
    if (is_table) {
        table_end(&self, &run->options);
    }
    bench_close(&self);
    run->has_failed = self.failures || self.passed_over == jobs->count;
    return NULL;
}

static bool run_in_parallel(const bench_options *options, const job_list *jobs) {
    int count = (int)options->parallel_devices;
    if (wants_table(options) || options->device) {
        die("--parallel_devices starts at device 0, and prints AMD's lines; leave out --device and a table's options");
    }
    int present = gpu_open();
    if (count > present) {
        die("--parallel_devices is %d, but the runtime has %d", count, present);
    }
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, (unsigned)count);
    device_run *runs = host_allocate((size_t)count, sizeof *runs);
    for (int i = 0; i < count; i++) {
        runs[i] = (device_run){*options, jobs, &start, .has_failed = false};
        runs[i].options.device = i;
        if (pthread_create(&runs[i].thread, NULL, run_jobs, &runs[i]) != 0) {
            die("cannot start a thread for device %d", i);
        }
    }
    bool is_right = true;
    for (int i = 0; i < count; i++) {
        pthread_join(runs[i].thread, NULL);
        is_right &= !runs[i].has_failed;
    }
    pthread_barrier_destroy(&start);
    free(runs);
    return is_right;
}

int main(int argc, char **argv) {
    croc_tool_begin();
    bench_options options = options_from_command_line(argc, argv);
    if (options.help) {
        options_print_help();
        printf("\nRoutines:\n");
        routines_print_names();
        return EXIT_SUCCESS;
    }
    if (options.version && is_matmul(&options)) {
        hipblas_lt_print_version();
        return EXIT_SUCCESS;
    }
    if (options.version) {
        char version[128] = "";
        rocblas_get_version_string(version, sizeof version);
        printf("rocBLAS version: %s\n", version);
        return EXIT_SUCCESS;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if ((options.latency || options.shuffle) &&
        (options.latency == options.shuffle || options.method || options.kernels || options.splits.count)) {
        die("--latency and --shuffle take no --method, --kernels or --splits, nor each other");
    }
    job_list jobs = bench_read_jobs(&options);
    device_run run = {options, &jobs, .start = NULL};
    if (options.parallel_devices) {
        run.has_failed = !run_in_parallel(&options, &jobs);
    } else if (options.shuffle) {
        shuffle_report(&options, &jobs);
    } else if (options.latency) {
        latency_report(&jobs);
    } else {
        run_jobs(&run);
    }
    free(jobs.items);
    return run.has_failed || jobs.refused ? EXIT_FAILURE : EXIT_SUCCESS;
}
