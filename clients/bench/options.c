#include "options.h"

#include "element.h"
#include "peer.h"
#include "support.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_JOBS = 100000, FIRST_LONG_CODE = 256 };

typedef enum {
    SWITCH,
    BOOLEAN,
    COUNT,   /* from 0 to 2^31 - 1 */
    SIZE,    /* from 0 to 2^62 */
    INTEGER, /* from -2^62 to 2^62 */
    REAL,
    TYPE,
    CHOICE,
    NAME,
    TEXT, /* points into argv */
    LIST,
    UNUSED /* takes a value that means nothing to the routines here */
} option_kind;

typedef struct {
    const char *name;
    int64_t value;
} choice;

typedef struct {
    const char *flag; /* null if only YAML has it */
    const char *key;  /* null if only the command line has it */
    char letter;
    option_kind kind;
    size_t offset;
    const char *help;
    const choice *choices; /* ends with a null name; a COUNT takes these besides numbers */
} option;

static const choice operations[] = {{"N", rocblas_operation_none},
                                    {"T", rocblas_operation_transpose},
                                    {"C", rocblas_operation_conjugate_transpose},
                                    {0}};
static const choice fills[] = {{"U", rocblas_fill_upper}, {"L", rocblas_fill_lower}, {0}};
static const choice sides[] = {{"L", rocblas_side_left}, {"R", rocblas_side_right}, {0}};
static const choice diagonals[] = {{"N", rocblas_diagonal_non_unit}, {"U", rocblas_diagonal_unit}, {0}};
static const choice semirings[] = {
    {"0", rocblas_geam_ex_operation_min_plus}, {"1", rocblas_geam_ex_operation_plus_min}, {0}};
static const choice booleans[] = {{"0", 0}, {"1", 1}, {"false", 0}, {"true", 1}, {0}};
static const choice initializations[] = {{"hpl", DATA_UNIFORM},
                                         {"rand_int", DATA_INTEGERS},
                                         {"trig_float", DATA_TRIGONOMETRIC},
                                         {"normal", DATA_NORMAL},
                                         {0}};
static const choice composites[] = {{"f32", rocblas_compute_type_f32},
                                    {"f8_f8_f32", rocblas_compute_type_f8_f8_f32},
                                    {"f8_bf8_f32", rocblas_compute_type_f8_bf8_f32},
                                    {"bf8_f8_f32", rocblas_compute_type_bf8_f8_f32},
                                    {"bf8_bf8_f32", rocblas_compute_type_bf8_bf8_f32},
                                    {0}};
static const choice apis[] = {{"0", 0}, {"1", 1}, {"C", 0}, {"C_64", 1}, {0}};
static const choice atomics[] = {
    {"atomics_allowed", rocblas_atomics_allowed}, {"atomics_not_allowed", rocblas_atomics_not_allowed}, {0}};
static const choice gemm_flags[] = {{"none", rocblas_gemm_flags_none},
                                    {"use_cu_efficiency", rocblas_gemm_flags_use_cu_efficiency},
                                    {"fp16_alt_impl", rocblas_gemm_flags_fp16_alt_impl},
                                    {"check_solution_index", rocblas_gemm_flags_check_solution_index},
                                    {"fp16_alt_impl_rnz", rocblas_gemm_flags_fp16_alt_impl_rnz},
                                    {"stochastic_rounding", rocblas_gemm_flags_stochastic_rounding},
                                    {0}};
static const choice peers[] = {{"cublas", PEER_CUBLAS}, {"clblast", PEER_CLBLAST}, {0}};

#define AT(member) offsetof(bench_options, member)

static const option table[] = {
    {"function", "function", 'f', NAME, AT(function), "the routine, such as axpy or gemm_strided_batched_ex", NULL},
    {NULL, "rocblas_function", 0, NAME, AT(function), NULL, NULL},
    {"precision", "precision", 'r', TYPE, AT(precision), "h, s, d, c, z, bf16_r, i8_r, f8_r, bf8_r... (s)", NULL},
    {"a_type", "a_type", 0, TYPE, AT(types[0]), "the type of A (the precision)", NULL},
    {"b_type", "b_type", 0, TYPE, AT(types[1]), "the type of B (the precision)", NULL},
    {"c_type", "c_type", 0, TYPE, AT(types[2]), "the type of C (the precision's output type)", NULL},
    {"d_type", "d_type", 0, TYPE, AT(types[3]), "the type of D (that of C)", NULL},
    {"compute_type", "compute_type", 0, TYPE, AT(compute_type), "the type of the scalars and the sums", NULL},
    {"composite_compute_type", "composite_compute_type", 0, CHOICE, AT(composite_compute_type), "for gemm_ex3 (f32)",
     composites},
    {"transposeA", "transA", 0, CHOICE, AT(trans_a), "(N)", operations},
    {"transposeB", "transB", 0, CHOICE, AT(trans_b), "(N)", operations},
    {"uplo", "uplo", 0, CHOICE, AT(uplo), "(U)", fills},
    {"side", "side", 0, CHOICE, AT(side), "(L)", sides},
    {"diag", "diag", 0, CHOICE, AT(diag), "(N)", diagonals},
    {"geam_ex_op", "geam_ex_op", 0, CHOICE, AT(geam_ex_op), "min-plus or plus-min (0)", semirings},
    {"sizem", "M", 'm', SIZE, AT(m), "(128)", NULL},
    {"sizen", "N", 'n', SIZE, AT(n), "(128)", NULL},
    {"sizek", "K", 'k', SIZE, AT(k), "terms of each sum, or diagonals of a band (128)", NULL},
    {"kl", "KL", 0, SIZE, AT(kl), "diagonals below the main one (32)", NULL},
    {"ku", "KU", 0, SIZE, AT(ku), "and above it (32)", NULL},
    {"batch_count", "batch_count", 0, SIZE, AT(batch_count), "(1)", NULL},
    {"lda", "lda", 0, SIZE, AT(lds[0]), "a leading dimension is raised to the least that is valid", NULL},
    {"ldb", "ldb", 0, SIZE, AT(lds[1]), "", NULL},
    {"ldc", "ldc", 0, SIZE, AT(lds[2]), "", NULL},
    {"ldd", "ldd", 0, SIZE, AT(lds[3]), "", NULL},
    {"incx", "incx", 0, INTEGER, AT(lds[OPERAND_X]), "(1)", NULL},
    {"incy", "incy", 0, INTEGER, AT(lds[OPERAND_Y]), "(1)", NULL},
    {"stride_a", "stride_a", 0, INTEGER, AT(strides[0]), "elements from one batch to the next", NULL},
    {"stride_b", "stride_b", 0, INTEGER, AT(strides[1]), "", NULL},
    {"stride_c", "stride_c", 0, INTEGER, AT(strides[2]), "", NULL},
    {"stride_d", "stride_d", 0, INTEGER, AT(strides[3]), "", NULL},
    {"stride_x", "stride_x", 0, INTEGER, AT(strides[OPERAND_X]), "", NULL},
    {"stride_y", "stride_y", 0, INTEGER, AT(strides[OPERAND_Y]), "", NULL},
    {"any_stride", "any_stride", 0, BOOLEAN, AT(any_stride), "let the batches of an output overlap (0)", booleans},
    {"alpha", "alpha", 0, REAL, AT(alpha), "(1)", NULL},
    {"alphai", "alphai", 0, REAL, AT(alphai), "the imaginary part (0)", NULL},
    {"beta", "beta", 0, REAL, AT(beta), "(0)", NULL},
    {"betai", "betai", 0, REAL, AT(betai), "the imaginary part (0)", NULL},
    {"outofplace", "outofplace", 0, SWITCH, AT(outofplace), "keep D apart from C, or trmm's C from B", booleans},
    {"algo", "algo", 0, COUNT, AT(algo), "1 makes the solution index count (0)", NULL},
    {"solution_index", "solution_index", 0, INTEGER, AT(solution_index), "(0)", NULL},
    {"flags", "flags", 0, COUNT, AT(flags), "rocblas_gemm_flags (0)", gemm_flags},
    {"math_mode", "math_mode", 0, BOOLEAN, AT(math_mode), "1 allows xf32 (0)", booleans},
    {"atomics_allowed", NULL, 0, SWITCH, AT(atomics_mode), "the default", NULL},
    {"atomics_not_allowed", NULL, 0, SWITCH, AT(atomics_not_allowed), "", NULL},
    {NULL, "atomics_mode", 0, CHOICE, AT(atomics_mode), NULL, atomics},
    {"api", "api", 0, CHOICE, AT(api), "1 calls the _64 function (0)", apis},
    {"workspace", "user_allocated_workspace", 0, SIZE, AT(workspace), "bytes; 0 leaves it to the library", NULL},
    {"initialization", "initialization", 0, CHOICE, AT(initialization), "the data (hpl; normal in a table)",
     initializations},
    {"verify", "norm_check", 'v', BOOLEAN, AT(verify), "check the result and print its error", booleans},
    {"test", "unit_check", 't', BOOLEAN, AT(unit_check), "check the result", booleans},
    {"iters", "iters", 'i', COUNT, AT(iters), "timed calls (10)", NULL},
    {"cold_iters", "cold_iters", 'j', COUNT, AT(cold_iters), "calls before them (2)", NULL},
    {"flush_batch_count", "flush_batch_count", 0, COUNT, AT(flush_batch_count), "copies of the operands to take turns",
     NULL},
    {"flush_memory_size", "flush_memory_size", 0, SIZE, AT(flush_memory_size), "or the bytes that those fill", NULL},
    {"log_function_name", NULL, 0, SWITCH, AT(log_function_name), "add a column for the routine", NULL},
    {"log_datatype", NULL, 0, SWITCH, AT(log_datatype), "add columns for the types", NULL},
    {"z", NULL, 'z', BOOLEAN, AT(log_both), "both of those", booleans},
    {"device", NULL, 0, COUNT, AT(device), "(0)", NULL},
    {"yaml", NULL, 0, TEXT, AT(yaml), "run the problems in this YAML file", NULL},
    {"function_filter", NULL, 0, TEXT, AT(function_filter), "only those whose routine contains this", NULL},
    {"name_filter", NULL, 0, TEXT, AT(name_filter), "only those whose name or group contains this", NULL},
    {"shapes", NULL, 0, TEXT, AT(shapes), "print a table for the shapes in this CSV file", NULL},
    {"compare", NULL, 0, CHOICE, AT(compare), "print a table with that library's times too", peers},
    {"kernels", NULL, 0, TEXT, AT(kernels), "print a table of 'all' kernels, or of those whose name contains this",
     NULL},
    {"splits", NULL, 0, LIST, AT(splits), "print a table of these cuts of k, such as 1,2,4", NULL},
    {"time_ms", NULL, 0, COUNT, AT(time_ms), "how long to time each entry of a table; 0 times one call", NULL},
    {"latency", NULL, 0, SWITCH, AT(latency), "print what a first GEMM, and a repeated one, cost the host", NULL},
    {"version", NULL, 0, SWITCH, AT(version), "print the version", NULL},
    {"help", NULL, 'h', SWITCH, AT(help), "", NULL},
    {NULL, "name", 0, NAME, AT(name), NULL, NULL},
    {NULL, "call_count", 0, SIZE, AT(call_count), NULL, NULL},
    /* AMD's profile log has these too. */
    {NULL, "trans", 0, CHOICE, AT(trans_a), NULL, operations},
    {NULL, "--transposeA", 0, CHOICE, AT(trans_a), NULL, operations},
    {NULL, "--transposeB", 0, CHOICE, AT(trans_b), NULL, operations},
    {NULL, "ldinvA", 0, SIZE, AT(lds[OPERAND_C]), NULL, NULL},
    {NULL, "bsa", 0, INTEGER, AT(strides[OPERAND_A]), NULL, NULL},
    {NULL, "bsinvA", 0, INTEGER, AT(strides[OPERAND_C]), NULL, NULL},
    {"use_hipblaslt", "use_hipblaslt", 0, UNUSED, 0, NULL, NULL},
    {NULL, "category", 0, UNUSED, 0, NULL, NULL},
    {NULL, "timing", 0, UNUSED, 0, NULL, NULL},
};

void die_at(origin where, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (where.file) {
        die("%s:%ld: %s", where.file, where.line, message);
    }
    die("%s", message);
}

static const choice *find_choice(const choice *choices, const char *text) {
    for (; choices && choices->name; choices++) {
        if (strcasecmp(choices->name, text) == 0) {
            return choices;
        }
    }
    return NULL;
}

typedef struct {
    char text[128];
} choice_names;

static choice_names list_choices(const choice *choices) {
    choice_names names = {""};
    for (const choice *each = choices; each->name; each++) {
        append(names.text, sizeof names.text, "%s%s", *names.text ? "|" : "", each->name);
    }
    return names;
}

/* Reads a whole number that `stop` or the text's end follows. Returns what comes after it, or null. */
static const char *read_integer(const char *text, char stop, option_kind kind, int64_t *value) {
    int64_t most = kind == COUNT ? INT32_MAX : INT64_C(1) << 62;
    char *end = NULL;
    *value = strtoimax(text, &end, 10);
    bool is_in_range = *value <= most && *value >= (kind == INTEGER ? -most : 0);
    return end != text && (!*end || *end == stop) && is_in_range ? end : NULL;
}

static bool read_list(const char *text, integer_list *list) {
    for (list->count = 0; list->count < MAX_SPLIT_CHOICES; text++) {
        text = read_integer(text, ',', COUNT, &list->values[list->count++]);
        if (!text || !*text) {
            return text != NULL;
        }
    }
    return false;
}

/* Returns null, or what the text should have been. */
static const char *store(const option *row, void *member, const char *text) {
    char *end = NULL;
    switch (row->kind) {
    case COUNT:
        return read_integer(text, 0, COUNT, member) ? NULL : "a whole number from 0 to 2147483647";
    case SIZE:
        return read_integer(text, 0, SIZE, member) ? NULL : "a whole number from 0 to 2^62";
    case INTEGER:
        return read_integer(text, 0, INTEGER, member) ? NULL : "a whole number from -2^62 to 2^62";
    case REAL:
        *(double *)member = strtod(text, &end);
        return end != text && !*end ? NULL : "a number";
    case TYPE:
        *(int64_t *)member = element_named(text);
        return *(int64_t *)member != NO_TYPE ? NULL : "a type, such as f32_r or bf16_r";
    case NAME:
        return snprintf(member, NAME_SIZE, "%s", text) < NAME_SIZE ? NULL : "a name of at most 63 bytes";
    case TEXT:
        *(const char **)member = text;
        return NULL;
    case LIST:
        return read_list(text, member) ? NULL : "at most 32 whole numbers with commas between";
    default:
        return NULL;
    }
}

static void set(bench_options *options, const option *row, const char *text, origin where) {
    void *member = (char *)options + row->offset;
    const char *dashes = where.file ? "" : "--";
    const char *name = where.file ? row->key : row->flag;
    const choice *chosen = find_choice(row->choices, text);
    if (chosen) {
        *(int64_t *)member = chosen->value;
        return;
    }
    if (row->kind == SWITCH || row->kind == BOOLEAN || row->kind == CHOICE) {
        die_at(where, "%s%s is '%s', but must be one of %s", dashes, name, text, list_choices(row->choices).text);
    }
    const char *expected = store(row, member, text);
    if (expected) {
        die_at(where, "%s%s is '%s', but must be %s", dashes, name, text, expected);
    }
}

void options_set(bench_options *options, const char *key, const char *text, origin where) {
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i].key && strcasecmp(table[i].key, key) == 0) {
            set(options, &table[i], text, where);
            return;
        }
    }
    die_at(where, "there is no setting '%s'", key);
}

static const bench_options defaults = {
    .precision = F32,
    .types = {NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN},
    .compute_type = NOT_GIVEN,
    .composite_compute_type = rocblas_compute_type_f32,
    .trans_a = rocblas_operation_none,
    .trans_b = rocblas_operation_none,
    .uplo = rocblas_fill_upper,
    .side = rocblas_side_left,
    .diag = rocblas_diagonal_non_unit,
    .kl = 32,
    .ku = 32,
    .call_count = 1,
    .m = 128,
    .n = NOT_GIVEN,
    .k = 128,
    .batch_count = 1,
    .lds = {NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, 1, 1},
    .strides = {NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN},
    .alpha = 1,
    .atomics_mode = rocblas_atomics_allowed,
    .workspace = NOT_GIVEN,
    .initialization = NOT_GIVEN,
    .verify = NOT_GIVEN,
    .iters = 10,
    .cold_iters = 2,
    .time_ms = NOT_GIVEN,
};

static int getopt_code(size_t row) {
    return table[row].letter ? table[row].letter : FIRST_LONG_CODE + (int)row;
}

bench_options options_from_command_line(int argc, char **argv) {
    struct option flags[COUNT_OF(table) + 1] = {0};
    char letters[2 * COUNT_OF(table) + 1] = "";
    for (size_t i = 0, flag_count = 0, letter_count = 0; i < COUNT_OF(table); i++) {
        bool has_value = table[i].kind != SWITCH;
        if (table[i].flag) {
            flags[flag_count++] = (struct option){table[i].flag, has_value, NULL, getopt_code(i)};
        }
        if (table[i].letter) {
            letters[letter_count++] = table[i].letter;
            letters[letter_count] = has_value ? ':' : '\0';
            letter_count += has_value;
        }
    }
    bench_options options = defaults;
    options.help = argc < 2;
    for (int code; (code = getopt_long(argc, argv, letters, flags, NULL)) != -1;) {
        size_t i = 0;
        while (i < COUNT_OF(table) && getopt_code(i) != code) {
            i++;
        }
        if (i == COUNT_OF(table)) {
            die("--help lists the options");
        }
        if (table[i].kind == SWITCH) {
            *(int64_t *)((char *)&options + table[i].offset) = 1;
        } else {
            set(&options, &table[i], optarg, (origin){0});
        }
    }
    if (optind < argc) {
        die("'%s' is not an option or an option's value; --help lists the options", argv[optind]);
    }
    return options;
}

void options_print_help(void) {
    static const char *const values[] = {[SWITCH] = "",   [BOOLEAN] = "0|1", [COUNT] = "N",   [SIZE] = "N",
                                         [INTEGER] = "N", [REAL] = "X",      [TYPE] = "TYPE", [CHOICE] = "",
                                         [NAME] = "NAME", [TEXT] = "TEXT",   [LIST] = "LIST", [UNUSED] = ""};
    printf("Usage: %s -f gemm -r s -m 4096 -n 4096 -k 4096 [OPTION]...\n"
           "       %s --shapes FILE.csv -r bf16_r [--compare cublas] [--kernels all] [OPTION]...\n"
           "Defaults are in parentheses.\n\n",
           program_invocation_short_name, program_invocation_short_name);
    for (const option *row = table; row < table + COUNT_OF(table); row++) {
        if (row->help) {
            const char letter[] = {'-', row->letter, ',', '\0'};
            choice_names names = row->kind == CHOICE ? list_choices(row->choices) : (choice_names){""};
            int width = printf("  %3s --%s %s%s", row->letter ? letter : "", row->flag, values[row->kind], names.text);
            printf("%*s%s\n", *row->help ? (width < 33 ? 34 - width : 2) : 0, "", row->help);
        }
    }
}

void jobs_add(job_list *jobs, const bench_options *options, origin where) {
    if (jobs->count == MAX_JOBS) {
        die_at(where, "a file may give at most %d problems", MAX_JOBS);
    }
    jobs->items = host_grow(jobs->items, (size_t)jobs->count, sizeof *jobs->items);
    jobs->items[jobs->count++] = (bench_job){*options, where};
}
