/* crocblas-calibrate: times random problems on a GPU, and fits the cost model's corrections to them. */
#include "files.h"
#include "report.h"
#include "support.h"
#include "survey.h"
#include "tool.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: crocblas-calibrate --table TARGET.dat --survey TYPE [--seconds N] [--seed N] >times.csv\n"
    "       crocblas-calibrate --table TARGET.dat --fit TIMES.csv... >corrections.yaml\n"
    "       crocblas-calibrate --table TARGET.dat --rank TIMES.csv...\n"
    "Teaches the GEMM selector where its cost model is wrong about a GPU.\n\n"
    "  --table FILE   the target's solution table, in lib/rocblas/library\n"
    "  --survey TYPE  time random problems of this type, such as bf16 or f64, on device 0\n"
    "  --seconds N    for so long (120)\n"
    "  --seed N       of the problems (1)\n"
    "  --fit          write corrections for logic/corrections/<target>.yaml\n"
    "  --rank         list the kernels in the order in which they are best dropped\n"
    "  --version      print the version\n"
    "--fit and --rank need no GPU.\n";

enum { LEAST_PROBLEMS = 100 };

typedef enum { TABLE, SURVEY, SECONDS, SEED, FIT, RANK, HELP, VERSION, FLAG_COUNT } flag;

static const struct option flags[] = {
    [TABLE] = {"table", required_argument, NULL, TABLE},
    [SURVEY] = {"survey", required_argument, NULL, SURVEY},
    [SECONDS] = {"seconds", required_argument, NULL, SECONDS},
    [SEED] = {"seed", required_argument, NULL, SEED},
    [FIT] = {"fit", no_argument, NULL, FIT},
    [RANK] = {"rank", no_argument, NULL, RANK},
    [HELP] = {"help", no_argument, NULL, HELP},
    [VERSION] = {"version", no_argument, NULL, VERSION},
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

static croc_catalog *read_catalog(const char *path, char target[CROC_TABLE_TARGET_BYTES]) {
    snprintf(target, CROC_TABLE_TARGET_BYTES, "%.*s", (int)strcspn(basename(path), "."), basename(path));
    file_bytes table = read_whole(path);
    croc_catalog *catalog = NULL;
    const char *fault = croc_table_parse(table.bytes, table.size, target, 0, &catalog);
    if (fault) {
        die("cannot use %s: %s", path, fault);
    }
    free(table.bytes);
    return catalog;
}

static bool has_type(const sample_list *samples, croc_type type) {
    bool is_found = false;
    for (size_t i = 0; i < samples->count && !is_found; i++) {
        is_found = samples->items[i].problem.input == type;
    }
    return is_found;
}

/* f16 and bf16 have the same kernels, so one survey serves both. */
static const char *types_served(const sample_list *samples, croc_type type) {
    bool serves_twin = type <= CROC_BF16 && !has_type(samples, type == CROC_F16 ? CROC_BF16 : CROC_F16);
    return serves_twin ? "f16, bf16" : croc_types[type].name;
}

static void study(const croc_catalog *catalog, const char *target, char **paths, bool fits) {
    sample_list samples = {0};
    for (; *paths; paths++) {
        if (!samples_read(&samples, *paths, catalog)) {
            exit(EXIT_FAILURE);
        }
    }
    if (samples.count == 0) {
        die("the files have no times of the table's kernels");
    }
    if (fits) {
        printf("# Written by crocblas-calibrate --fit.\nversion: 1\ntargets: [%s]\nsource: measured\ncorrections:\n",
               target);
    }
    for (croc_type type = CROC_F16; type < CROC_TYPE_COUNT; type++) {
        if (!has_type(&samples, type)) {
            continue;
        }
        training_set set = training_set_of(catalog, &samples, type);
        if (set.race_count < LEAST_PROBLEMS) {
            die("%s has %zu problems, and needs %d at least. Survey it for longer", croc_types[type].name,
                set.race_count, LEAST_PROBLEMS);
        }
        fprintf(fits ? stderr : stdout, "%s: %zu problems, %zu kernels\n", croc_types[type].name, set.race_count,
                set.family_count);
        if (fits) {
            network *weights = fit(&set);
            report_regret(stderr, &set, weights);
            report_weights(stdout, &set, weights, types_served(&samples, type));
            free(weights);
        } else {
            report_worth(stdout, &set);
        }
        training_set_free(&set);
    }
    free(samples.items);
}

int main(int argc, char **argv) {
    croc_tool_begin();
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
    if (given[VERSION]) {
        croc_tool_print_version("crocblas-calibrate");
        return EXIT_SUCCESS;
    }
    if (!given[TABLE] || !!given[SURVEY] + !!given[FIT] + !!given[RANK] != 1 || !given[SURVEY] != (optind < argc)) {
        die("give --table, and either --survey with a type, or --fit or --rank with files; see --help");
    }
    char target[CROC_TABLE_TARGET_BYTES];
    croc_catalog *catalog = read_catalog(given[TABLE], target);
    if (given[SURVEY]) {
        croc_type type = croc_type_named(given[SURVEY]);
        if (type > CROC_I8 || !catalog->layouts[type]) {
            die("--survey is '%s', but must be f16, bf16, f32, f64, c32, c64 or i8, with kernels in the table",
                given[SURVEY]);
        }
        survey(catalog, type, positive(given, SECONDS), (uint64_t)positive(given, SEED), stdout);
    } else {
        study(catalog, target, argv + optind, given[FIT]);
    }
    croc_catalog_free(catalog);
    return EXIT_SUCCESS;
}
