#include "bench.h"
#include "tool.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    croc_tool_begin();
    bench_options options = options_from_command_line(argc, argv);
    if (options.help) {
        options_print_help();
        printf("\nRoutines:\n");
        routines_print_names();
        return EXIT_SUCCESS;
    }
    if (options.version) {
        char version[128] = "";
        rocblas_get_version_string(version, sizeof version);
        printf("rocBLAS version: %s\n", version);
        return EXIT_SUCCESS;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    job_list jobs = bench_read_jobs(&options);
    if (options.latency) {
        latency_report(&jobs);
        free(jobs.items);
        return EXIT_SUCCESS;
    }
    bench self = bench_open(&options);
    bool is_table = wants_table(&options);
    if (is_table) {
        table_begin(&self, &options, &jobs);
    }
    for (long i = 0; i < jobs.count; i++) {
        bench_case item = case_from_job(&jobs.items[i], !is_table);
        bench_configure(&self, &item);
        (is_table ? table_report : amd_report)(&self, &item);
    }
    if (is_table) {
        table_end(&self, &options);
    }
    bench_close(&self);
    free(jobs.items);
    return self.failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
