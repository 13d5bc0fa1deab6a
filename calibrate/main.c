/* crocblas-calibrate: times random problems on a GPU, and fits the cost model's corrections to them. */
#include "files.h"
#include "support.h"
#include "survey.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: crocblas-calibrate --table TARGET.dat --survey TYPE [--seconds N] [--seed N] >times.csv\n"
    "       crocblas-calibrate --table TARGET.dat --fit TIMES.csv... >corrections.yaml\n"
    "Teaches the GEMM selector where its cost model is wrong about a GPU.\n\n"
    "  --table FILE   the target's solution table, in lib/rocblas/library\n"
    "  --survey TYPE  time random problems of this type, such as bf16 or f64, on device 0\n"
    "  --seconds N    for so long (120)\n"
    "  --seed N       of the problems (1)\n"
    "  --fit          write corrections for logic/corrections/<target>.yaml. This needs no GPU\n";

typedef enum { TABLE, SURVEY, SECONDS, SEED, FIT, HELP, FLAG_COUNT } flag;

static const struct option flags[] = {
    [TABLE] = {"table", required_argument, NULL, TABLE},
    [SURVEY] = {"survey", required_argument, NULL, SURVEY},
    [SECONDS] = {"seconds", required_argument, NULL, SECONDS},
    [SEED] = {"seed", required_argument, NULL, SEED},
    [FIT] = {"fit", no_argument, NULL, FIT},
    [HELP] = {"help", no_argument, NULL, HELP},
    [FLAG_COUNT] = {NULL, 0, NULL, 0},
};

static double positive(const char *const given[FLAG_COUNT], flag which) {
    char *end = NULL;
    double value = strtod(given[which], &end);
    if (*end || !(value > 0 && value <= 1e9)) {
        die("--%s is '%s', but must be a number above 0 and at most 10^9", flags[which].name, given[which]);
    }
    return value;
}

static croc_catalog *read_catalog(const char *path, char target[CROC_TARGET_BYTES]) {
    snprintf(target, CROC_TARGET_BYTES, "%.*s", (int)strcspn(basename(path), "."), basename(path));
    file_bytes table = read_whole(path);
    croc_catalog *catalog = NULL;
    const char *fault = croc_table_parse(table.bytes, table.size, target, 0, &catalog);
    if (fault) {
        die("cannot use %s: %s", path, fault);
    }
    free(table.bytes);
    return catalog;
}

int main(int argc, char **argv) {
    const char *given[FLAG_COUNT] = {[SECONDS] = "120", [SEED] = "1"};
    for (int found = 0; (found = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        if (found < 0 || found >= FLAG_COUNT) {
            die("see --help");
        }
        given[found] = optarg ? optarg : "";
    }
    if (given[HELP]) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (!given[TABLE] || !given[SURVEY] == !given[FIT] || !given[FIT] != (optind == argc)) {
        die("give --table, and either --survey with a type or --fit with files; see --help");
    }
    char target[CROC_TARGET_BYTES];
    croc_catalog *catalog = read_catalog(given[TABLE], target);
    if (given[SURVEY]) {
        croc_type type = croc_type_named(given[SURVEY]);
        if (type > CROC_I8 || !catalog->layouts[type]) {
            die("--survey is '%s', but must be f16, bf16, f32, f64, c32, c64 or i8, with kernels in the table",
                given[SURVEY]);
        }
        survey(catalog, type, positive(given, SECONDS), (uint64_t)positive(given, SEED), stdout);
    }
    croc_catalog_free(catalog);
    if (fclose(stdout) != 0) {
        die("cannot write the output");
    }
    return EXIT_SUCCESS;
}
