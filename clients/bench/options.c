#include "option_table.h"

#include "support.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_LONG_CODE = 256 };

const char matmul_program[] = "hipblaslt-bench";

static const choice *find_choice(const choice *choices, const char *text) {
    for (; choices && choices->name; choices++) {
        if (*choices->name && strcasecmp(choices->name, text) == 0) {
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
    for (const choice *each = choices; each->name && *each->name; each++) {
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

/* YAML writes .nan and .inf. */
static bool read_real(const char *text, double *value) {
    bool is_negative = *text == '-';
    const char *word = text + (is_negative || *text == '+');
    if (strcasecmp(word, ".nan") == 0 || strcasecmp(word, ".inf") == 0) {
        *value = (is_negative ? -1 : 1) * strtod(word + 1, NULL);
        return true;
    }
    char *end = NULL;
    errno = 0;
    *value = strtod(text, &end);
    return end != text && !*end && !(errno == ERANGE && isinf(*value));
}

/* Returns null, or what the text should have been. */
static const char *store(option_kind kind, void *member, const char *text) {
    switch (kind) {
    case COUNT:
        return read_integer(text, 0, COUNT, member) ? NULL : "a whole number from 0 to 2147483647";
    case SIZE:
    case EXTENT:
        return read_integer(text, 0, SIZE, member) ? NULL : "a whole number from 0 to 2^62";
    case INTEGER:
        return read_integer(text, 0, INTEGER, member) ? NULL : "a whole number from -2^62 to 2^62";
    case REAL:
        return read_real(text, member) ? NULL : "a number";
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

/* How AMD's files say that a routine has no such argument. In a log, the caller gave a wrong value. */
static bool means_not_given(const bench_options *options, const option *row, const char *text) {
    bool is_letter = row->offset >= AT(trans_a) && row->offset <= AT(diag);
    bool is_compute_type = row->offset == AT(compute_type) || row->offset == AT(composite_compute_type);
    return (is_letter && strcmp(text, "*") == 0) ||
           (is_compute_type && !options->is_logged &&
            (strcmp(text, "-1") == 0 || strcmp(text, "invalid") == 0 || strncmp(text, "non-supported", 13) == 0));
}

static void set(bench_options *options, const option *row, const char *text, origin where) {
    static bool is_noted[MAX_OPTIONS];
    void *member = (char *)options + row->offset;
    const char *dashes = where.file ? "" : "--";
    const char *name = where.file ? row->key : row->flag;
    const choice *chosen = find_choice(row->choices, text);
    options->is_logged |= row->key == logged_function;
    if (row->kind == REFUSED && !chosen) {
        die_at(where, "%s%s is not supported: %s", dashes, name, row->help);
    }
    if (row->kind == IDLE && *text && !chosen && !is_noted[row - option_table]) {
        warn_at(where, "%s%s has no effect on what is timed here", dashes, name);
        is_noted[row - option_table] = true;
    }
    if (row->kind >= LABEL || (where.file && means_not_given(options, row, text))) {
        return;
    }
    if (chosen) {
        *(int64_t *)member = chosen->value;
        return;
    }
    if (row->kind == SWITCH || row->kind == BOOLEAN || row->kind == CHOICE) {
        die_at(where, "%s%s is '%s', but must be one of %s", dashes, name, text, list_choices(row->choices).text);
    }
    const char *expected = store(row->kind == EXTENT && where.file && *text == '-' ? INTEGER : row->kind, member, text);
    if (expected) {
        die_at(where, "%s%s is '%s', but must be %s", dashes, name, text, expected);
    }
}

/* For some keys, AMD's profile log has the flag. */
int option_named(const char *key) {
    bool is_flag = strncmp(key, "--", 2) == 0;
    key += is_flag ? 2 : 0;
    for (size_t i = 0; i < option_count; i++) {
        const char *name = is_flag && option_table[i].key ? option_table[i].flag : option_table[i].key;
        if (name && tolower(*name) == tolower((unsigned char)*key) && strcasecmp(name, key) == 0) {
            return (int)i;
        }
    }
    return -1;
}

const char *option_key(int index) {
    return option_table[index].key;
}

bool option_is_number(int index) {
    return option_table[index].kind >= COUNT && option_table[index].kind <= REAL;
}

bool option_was_typed(const bench_options *options, int index) {
    for (size_t i = 0; index >= 0 && option_table[index].kind < LABEL && i < option_count; i++) {
        if (option_table[i].kind < LABEL && option_table[i].offset == option_table[index].offset &&
            (options->typed[i / 64] >> i % 64 & 1)) {
            return true;
        }
    }
    return false;
}

void option_set(bench_options *options, int index, const char *text, origin where) {
    set(options, &option_table[index], text, where);
}

static void rename_function(bench_options *options) {
    static const char prefix[] = "testing_";
    static const char suffix[] = "_outofplace";
    char *name = options->function;
    if (strncmp(name, prefix, strlen(prefix)) == 0) {
        memmove(name, name + strlen(prefix), strlen(name) - strlen(prefix) + 1);
    }
    char *found = strstr(name, suffix);
    if (found) {
        memmove(found, found + strlen(suffix), strlen(found) - strlen(suffix) + 1);
        options->outofplace = true;
    }
}

void options_complete(bench_options *options) {
    /* In AMD's files, -999 stands for the value of "scan", and -998 for that of "scan_2". */
    for (const option *row = option_table; row < option_table + option_count; row++) {
        int64_t *member =
            row->kind == EXTENT || row->kind == INTEGER ? (int64_t *)((char *)options + row->offset) : NULL;
        if (member && (*member == FIRST_SCAN_VALUE || *member == FIRST_SCAN_VALUE + 1)) {
            *member = options->scans[*member - FIRST_SCAN_VALUE];
        }
    }
    options->precision = given_or(options->precision, F32);
    options->flags |= options->stochastic_rounding ? rocblas_gemm_flags_stochastic_rounding : 0;
    if (options->layout) {
        options->trans_a = options->layout & 2 ? rocblas_operation_transpose : rocblas_operation_none;
        options->trans_b = options->layout & 4 ? rocblas_operation_transpose : rocblas_operation_none;
    }
    rename_function(options);
}

const char *option_only_for_matmul(const bench_options *options) {
    for (const option *row = option_table; row < option_table + option_count; row++) {
        const char *value = (const char *)options + row->offset;
        bool is_matmul_only = row->offset >= AT(matmul) && row->offset < AT(matmul) + sizeof(matmul_options);
        if (is_matmul_only ? memcmp(value, (const char *)&default_options + row->offset, sizeof(int64_t)) != 0
                           : row->kind == TYPE && *(const int64_t *)value > NO_TYPE) {
            return row->key;
        }
    }
    return NULL;
}

bool names_program(const char *word, size_t length, const char *program) {
    return length >= strlen(program) && strncmp(word + length - strlen(program), program, strlen(program)) == 0;
}

static int getopt_code(size_t row) {
    return option_table[row].letter ? option_table[row].letter : FIRST_LONG_CODE + (int)row;
}

/* AMD's bench takes its booleans without a value. */
static int argument_of(const option *row) {
    if (row->kind == SWITCH) {
        return no_argument;
    }
    return row->kind == BOOLEAN || row->kind >= IDLE ? optional_argument : required_argument;
}

static void list_flags(struct option flags[], char *letters) {
    static const char *const marks[] = {[no_argument] = "", [required_argument] = ":", [optional_argument] = "::"};
    *letters++ = ':';
    for (size_t i = 0; i < option_count; i++) {
        if (option_table[i].flag) {
            *flags++ = (struct option){option_table[i].flag, argument_of(&option_table[i]), NULL, getopt_code(i)};
        }
        if (option_table[i].letter) {
            *letters++ = option_table[i].letter;
            letters = stpcpy(letters, marks[argument_of(&option_table[i])]);
        }
    }
}

static void apply_words(bench_options *options, int count, char **words, bool is_logged) {
    struct option flags[MAX_OPTIONS + 1] = {0};
    char letters[3 * MAX_OPTIONS + 2] = "";
    list_flags(flags, letters);
    if (count && names_program(words[0], strlen(words[0]), matmul_program)) {
        strcpy(options->function, "matmul");
        options->precision = option_was_typed(options, option_named("precision")) ? options->precision : F16;
    }
    optind = 0;
    for (int code; (code = getopt_long(count, words, letters, flags, NULL)) != -1;) {
        size_t i = 0;
        while (i < option_count && getopt_code(i) != code) {
            i++;
        }
        if (i == option_count && code == '?' && optopt > 0 && optopt < FIRST_LONG_CODE) {
            die_at((origin){0}, "there is no option -%c; --help lists the options", optopt);
        }
        if (i == option_count) {
            const char *fault = code == ':' ? "needs a value"
                                : optopt    ? "takes no value"
                                            : "is no option, or not only one";
            die_at((origin){0}, "'%s' %s; --help lists the options", words[optind - 1], fault);
        }
        if (is_logged && option_table[i].kind < LABEL && option_table[i].offset >= AT(device)) {
            die_at((origin){0}, "--%s is for a whole run, and not for a line of a file", option_table[i].flag);
        }
        const char *value = optarg;
        bool has_next = optind < count && (*words[optind] != '-' || isdigit((unsigned char)words[optind][1]));
        if (!value && argument_of(&option_table[i]) == optional_argument && has_next) {
            value = words[optind++];
        }
        set(options, &option_table[i], value ? value : "1", (origin){0});
        options->typed[i / 64] |= UINT64_C(1) << i % 64;
    }
    if (optind < count) {
        die_at((origin){0}, "'%s' is not an option or an option's value; --help lists the options", words[optind]);
    }
}

bench_options options_from_command_line(int argc, char **argv) {
    bench_options options = default_options;
    options.help = argc < 2;
    apply_words(&options, argc, argv, false);
    return options;
}

void options_apply_line(bench_options *options, int count, char **words) {
    /* A line names the algorithm that ran, which the user may want to replace. */
    const bench_options before = *options;
    apply_words(options, count, words, true);
    if (option_was_typed(&before, option_named("algo_method"))) {
        options->matmul.algo_method = before.matmul.algo_method;
    }
}

void options_print_help(void) {
    static const char *const values[] = {[SWITCH] = "",  [BOOLEAN] = "0|1", [COUNT] = "N",   [SIZE] = "N",
                                         [EXTENT] = "N", [INTEGER] = "N",   [REAL] = "X",    [TYPE] = "TYPE",
                                         [CHOICE] = "",  [NAME] = "NAME",   [TEXT] = "TEXT", [LIST] = "LIST"};
    printf("Usage: %s -f gemm -r s -m 4096 -n 4096 -k 4096 [OPTION]...\n"
           "       %s --shapes FILE.csv -r bf16_r [--compare cublas] [--kernels all] [OPTION]...\n"
           "       %s -f matmul -r bf16_r --bias_vector --activation_type gelu [OPTION]...\n"
           "Defaults are in parentheses.\n\n",
           program_invocation_short_name, program_invocation_short_name, program_invocation_short_name);
    for (const option *row = option_table; row < option_table + option_count; row++) {
        if (row->offset == AT(matmul)) {
            printf("\nFor -f matmul, which times hipBLASLt's product, and is the default under the name %s:\n",
                   matmul_program);
        }
        if (row->help && row->kind != REFUSED) {
            const char letter[] = {'-', row->letter, ',', '\0'};
            choice_names names = row->kind == CHOICE ? list_choices(row->choices) : (choice_names){""};
            int width = printf("  %3s --%s %s%s", row->letter ? letter : "", row->flag, values[row->kind], names.text);
            printf("%*s%s\n", *row->help ? (width < 33 ? 34 - width : 2) : 0, "", row->help);
        }
    }
}
