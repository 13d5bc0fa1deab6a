/* crocblas-calibrate: times random problems on a GPU, and fits the cost model's corrections to them. */
#include "csv.h"
#include "files.h"
#include "migrate.h"
#include "report.h"
#include "stored_rows.h"
#include "support.h"
#include "survey.h"
#include "tool.h"
#include "whole_file.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: crocblas-calibrate --table TARGET.dat --survey TYPE [--seconds N] [--seed N] [--output times.csv]\n"
    "       crocblas-calibrate --table TARGET.dat --fit TIMES.csv... [--output corrections.yaml]\n"
    "       crocblas-calibrate --table TARGET.dat --rank TIMES.csv...\n"
    "       crocblas-calibrate --table TARGET.dat --migrate LOGIC.yaml [OLD.yaml] --units N [--output "
    "corrections.yaml]\n"
    "Teaches the GEMM selector where its cost model is wrong about a GPU.\n\n"
    "  --table FILE   the target's solution table, in lib/rocblas/library\n"
    "  --survey TYPE  time random problems of this type, such as bf16 or f8, on device 0\n"
    "  --seconds N    for so long (120)\n"
    "  --seed N       of the problems (1)\n"
    "  --fit          write corrections for logic/corrections/<target>.yaml\n"
    "  --rank         list the kernels in the order in which they are best dropped\n"
    "  --migrate      write corrections from the costs in a logic file of release 0.1.0, and from its corrections\n"
    "  --units N      the GPU's compute units, as crocblas-info gives them\n"
    "  --output FILE  add the times or the corrections to this file (standard output)\n"
    "  --version      print the version\n"
    "Only --survey needs a GPU.\n";

enum { LEAST_PROBLEMS = 100 };

typedef enum { TABLE, SURVEY, SECONDS, SEED, FIT, RANK, MIGRATE, UNITS, OUTPUT, HELP, VERSION, FLAG_COUNT } flag;

static const struct option flags[] = {
    [TABLE] = {"table", required_argument, NULL, TABLE},
    [SURVEY] = {"survey", required_argument, NULL, SURVEY},
    [SECONDS] = {"seconds", required_argument, NULL, SECONDS},
    [SEED] = {"seed", required_argument, NULL, SEED},
    [FIT] = {"fit", no_argument, NULL, FIT},
    [RANK] = {"rank", no_argument, NULL, RANK},
    [MIGRATE] = {"migrate", no_argument, NULL, MIGRATE},
    [UNITS] = {"units", required_argument, NULL, UNITS},
    [OUTPUT] = {"output", required_argument, NULL, OUTPUT},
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

static croc_catalog *read_catalog(const char *path) {
    char target[CROC_TABLE_TARGET_BYTES];
    snprintf(target, sizeof target, "%.*s", (int)strcspn(basename(path), "."), basename(path));
    file_bytes table = read_whole(path);
    croc_catalog *catalog = NULL;
    const char *fault = croc_table_parse(table.bytes, table.size, target, 0, &catalog);
    if (fault) {
        die("cannot use %s: %s", path, fault);
    }
    free(table.bytes);
    if (!croc_catalog_vectorize(catalog)) {
        die("out of host memory");
    }
    return catalog;
}

static bool has_type(const sample_list *samples, croc_type type) {
    bool is_found = false;
    for (size_t i = 0; i < samples->count && !is_found; i++) {
        is_found = samples->items[i].problem.input == type;
    }
    return is_found;
}

static sample_list read_surveys(const croc_catalog *catalog, char **paths) {
    sample_list samples = {0};
    for (; *paths; paths++) {
        if (!samples_read(&samples, *paths, catalog)) {
            exit(EXIT_FAILURE);
        }
    }
    if (samples.count == 0) {
        die("the files have no times of the table's kernels");
    }
    return samples;
}

static training_set set_to_study(const croc_catalog *catalog, const sample_list *samples, croc_type type, FILE *log) {
    training_set set = training_set_of(catalog, samples, type);
    if (set.problem_count < LEAST_PROBLEMS) {
        die("%s has %zu problems, and needs %d at least. Survey it for longer", croc_types[type].name,
            set.problem_count, LEAST_PROBLEMS);
    }
    fprintf(log, "%s: %zu problems, %zu kernels\n", croc_types[type].name, set.problem_count, set.family_count);
    return set;
}

static void rank_kernels(const croc_catalog *catalog, char **paths) {
    sample_list samples = read_surveys(catalog, paths);
    for (croc_type type = CROC_F16; type < CROC_TYPE_COUNT; type++) {
        if (has_type(&samples, type)) {
            training_set set = set_to_study(catalog, &samples, type, stdout);
            report_worth(stdout, &set);
            training_set_free(&set);
        }
    }
    free(samples.items);
}

static FILE *open_text(file_bytes *text) {
    FILE *out = open_memstream(&text->bytes, &text->size);
    if (!out) {
        die("out of host memory");
    }
    return out;
}

static void close_text(FILE *out) {
    if (ferror(out) || fclose(out) != 0) {
        die("out of host memory");
    }
}

/* The type that has the same kernels, at the same speed. OpenCL widens f16 as it reads it. */
static croc_type twin_of(const croc_catalog *catalog, croc_type type) {
    if (strncmp(catalog->table, CROC_OPENCL_TARGET, strlen(CROC_OPENCL_TARGET)) == 0) {
        return type == CROC_F32 ? CROC_F16 : type;
    }
    return type == CROC_F16 ? CROC_BF16 : type == CROC_BF16 ? CROC_F16 : type;
}

/* With `serves_twins`, a type that has no samples gets the network of its twin. Frees the samples. */
static bool fit_and_store(const croc_catalog *catalog, sample_list samples, bool serves_twins,
                          const stored_file *file) {
    file_bytes rows = {0};
    FILE *out = open_text(&rows);
    uint64_t stored_types = 0;
    for (croc_type type = CROC_F16; type < CROC_TYPE_COUNT; type++) {
        if (!has_type(&samples, type)) {
            continue;
        }
        training_set set = set_to_study(catalog, &samples, type, stderr);
        network *weights = fit(&set);
        report_regret(stderr, &set, weights);
        croc_type twin = twin_of(catalog, type);
        uint64_t types = 1U << type | (serves_twins && !has_type(&samples, twin) ? 1U << twin : 0);
        report_weights(out, &set, weights, types);
        stored_types |= types;
        free(weights);
        training_set_free(&set);
    }
    close_text(out);
    bool is_stored = store_corrections(file, stored_types, rows.bytes);
    free(rows.bytes);
    free(samples.items);
    return is_stored;
}

/* `paths` are a logic file and perhaps its corrections. */
static sample_list read_version1(const croc_catalog *catalog, char **paths, uint32_t units) {
    logic old;
    if (paths[1] && paths[2]) {
        die("--migrate takes a logic file, and at most one file of corrections");
    }
    if (!logic_read(paths[0], catalog->table, &old) || (paths[1] && !logic_read_corrections(paths[1], &old))) {
        exit(EXIT_FAILURE);
    }
    if (old.corrections_version > 1) {
        die("%s is of version %u, and needs no migration", paths[1], old.corrections_version);
    }
    sample_list samples = migration_samples(catalog, &old, units);
    if (samples.count == 0) {
        die("the files hold nothing that needs a migration");
    }
    logic_free(&old);
    return samples;
}

static bool write_corrections(const croc_catalog *catalog, const char *const given[FLAG_COUNT], char **paths) {
    const stored_file file = {STORED_CORRECTIONS, given[OUTPUT] ? given[OUTPUT] : "/dev/stdout", catalog->table,
                              "measured"};
    if (!stored_file_is_fit(&file)) {
        return false;
    }
    return given[FIT] ? fit_and_store(catalog, read_surveys(catalog, paths), true, &file)
                      : fit_and_store(catalog, read_version1(catalog, paths, (uint32_t)ceil(positive(given, UNITS))),
                                      false, &file);
}

/* The caller frees the bytes. */
static file_bytes read_earlier_times(const croc_catalog *catalog, const char *path) {
    if (!croc_has_contents(path)) {
        return (file_bytes){host_allocate(1, 1), 0};
    }
    sample_list samples = {0};
    if (!samples_read(&samples, path, catalog)) {
        die("%s is not a sound survey, and is left as it is", path);
    }
    free(samples.items);
    return read_whole(path);
}

static size_t room_after(const croc_catalog *catalog, const char *path) {
    file_bytes old = read_earlier_times(catalog, path);
    size_t lines = 1;
    for (size_t i = 0; i < old.size; i++) {
        lines += old.bytes[i] == '\n';
    }
    free(old.bytes);
    return lines < CROC_CSV_LINES ? CROC_CSV_LINES - lines : 0;
}

/* The file is read again, since another survey may have ended meanwhile. */
static bool add_times(const croc_catalog *catalog, const char *path, file_bytes times) {
    int lock = croc_lock_file(path);
    file_bytes old = read_earlier_times(catalog, path);
    croc_draft draft;
    bool is_added = croc_draft_open(&draft, path);
    if (is_added) {
        fwrite(old.bytes, 1, old.size, draft.file);
        fputs(old.size && old.bytes[old.size - 1] != '\n' ? "\n" : "", draft.file);
        fwrite(times.bytes, 1, times.size, draft.file);
        is_added = croc_draft_publish(&draft);
    }
    free(old.bytes);
    if (lock >= 0) {
        close(lock);
    }
    return is_added;
}

static bool take_survey(const croc_catalog *catalog, const char *const given[FLAG_COUNT]) {
    const char *path = given[OUTPUT];
    croc_type type = croc_type_named(given[SURVEY]);
    if ((type > CROC_I8 && !croc_is_fp8(type)) || !catalog->layouts[type]) {
        die("--survey is '%s', but must be f16, bf16, f32, f64, c32, c64, i8 or an 8-bit float, with kernels in the "
            "table",
            given[SURVEY]);
    }
    char table[PATH_MAX];
    snprintf(table, sizeof table, "%s", given[TABLE]);
    char *slash = strrchr(table, '/');
    *(slash ? slash + 1 : table) = '\0';
    const survey_plan plan = {type, positive(given, SECONDS), (uint64_t)positive(given, SEED),
                              path ? room_after(catalog, path) : CROC_CSV_LINES, slash ? table : "."};
    if (!path) {
        /* An interrupt then leaves whole lines. */
        setvbuf(stdout, NULL, _IOLBF, 0);
        survey(catalog, &plan, stdout);
        return true;
    }
    if (!croc_can_write(path)) {
        return false;
    }
    file_bytes times = {0};
    FILE *out = open_text(&times);
    survey(catalog, &plan, out);
    close_text(out);
    bool is_added = add_times(catalog, path, times);
    free(times.bytes);
    return is_added;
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
    if (!given[TABLE] || !!given[SURVEY] + !!given[FIT] + !!given[RANK] + !!given[MIGRATE] != 1 ||
        !given[SURVEY] != (optind < argc)) {
        die("give --table, and either --survey with a type, or --fit, --rank or --migrate with files; see --help");
    }
    if (given[RANK] && given[OUTPUT]) {
        die("--output is for --survey, --fit and --migrate");
    }
    if (!given[MIGRATE] != !given[UNITS]) {
        die("--migrate and --units go together");
    }
    croc_catalog *catalog = read_catalog(given[TABLE]);
    bool is_done = true;
    if (given[SURVEY]) {
        is_done = take_survey(catalog, given);
    } else if (given[RANK]) {
        rank_kernels(catalog, argv + optind);
    } else {
        is_done = write_corrections(catalog, given, argv + optind);
    }
    croc_catalog_free(catalog);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
