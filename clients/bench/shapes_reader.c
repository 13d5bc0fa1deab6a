/* Reads a CSV file of shapes: a header that names the columns, then one problem a row. */
#include "jobs.h"

#include "csv.h"
#include "support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const croc_csv_column columns[] = {{"m", CROC_CSV_REQUIRED},      {"n", CROC_CSV_REQUIRED},
                                          {"k", CROC_CSV_REQUIRED},      {"transa", CROC_CSV_OPTIONAL},
                                          {"transb", CROC_CSV_OPTIONAL}, {"batch", CROC_CSV_OPTIONAL},
                                          {"group", CROC_CSV_TEXT},      {0}};
static const char *const keys[COUNT_OF(columns) - 1] = {"M", "N", "K", "transA", "transB", "batch_count", "name"};

void jobs_read_shapes(job_list *jobs, const char *path, const bench_options *defaults) {
    croc_csv csv = {.file = fopen(path, "rb"), .path = path, .prefix = "", .columns = columns};
    if (!csv.file) {
        die("cannot open %s: %s", path, strerror(errno));
    }
    while (croc_csv_next(&csv)) {
        const origin where = {path, csv.line};
        bench_options options = *defaults;
        options.shapes = path;
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            if (csv.values[i]) {
                option_set(&options, option_named(keys[i]), csv.values[i], where);
            }
        }
        jobs_add(jobs, &options, where, NULL);
    }
    fclose(csv.file);
    if (csv.has_failed) {
        exit(EXIT_FAILURE);
    }
}
