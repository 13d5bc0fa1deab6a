/* thunkgen FILE SONAME
 * Writes a C function, under its C++ symbol, for each instance in the table of signatures. */
#include "mangle.h"
#include "signatures.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT = 1024 };

typedef struct {
    char letters[MAX_TEXT];
} text;

typedef struct {
    char letter;
    const char *types[2], *datatypes[2]; /* of an element, and of its real part */
} precision;

static const precision precisions[] = {
    {'h', {"DF16_", "DF16_"}, {"f16_r", "f16_r"}},
    {'s', {"f", "f"}, {"f32_r", "f32_r"}},
    {'d', {"d", "d"}, {"f64_r", "f64_r"}},
    {'c', {"19rocblas_complex_numIfE", "f"}, {"f32_c", "f32_r"}},
    {'z', {"19rocblas_complex_numIdE", "d"}, {"f64_c", "f64_r"}},
};

/* One function, as far as it has been read. */
typedef struct {
    const signature *row;
    const precision *precision;
    bool is_batched, is_wide;
    text types;                        /* for print_mangled */
    text declarations, members, sizes; /* C: its parameters, its croc_call, and where it puts sizes */
    unsigned count;                    /* of parameters */
} instance;

static _Noreturn void reject(const char *why, const char *word) {
    fprintf(stderr, "thunkgen: %s '%s'\n", why, word);
    exit(EXIT_FAILURE);
}

static void append_some(text *to, const char *letters, size_t count) {
    size_t length = strlen(to->letters);
    if (length + count >= MAX_TEXT) {
        reject("no room for", letters);
    }
    memcpy(to->letters + length, letters, count);
    to->letters[length + count] = '\0';
}

static void append(text *to, const char *letters) {
    append_some(to, letters, strlen(letters));
}

/* Resolves {S|B}, $ and #. */
static text expanded(const instance *function, const char *pattern) {
    text result = {""};
    for (const char *at = pattern; *at; at++) {
        if (*at == (function->is_batched ? '{' : '|')) {
            at += strcspn(at, function->is_batched ? "|" : "}");
        } else if (*at == '$' || *at == '#') {
            append(&result, function->precision->types[*at == '#']);
        } else if (!strchr("{}", *at)) {
            append_some(&result, at, 1);
        }
    }
    return result;
}

static const char *type_of(const signature_word *words, const char *name) {
    while (words->name && strcmp(words->name, name) != 0) {
        words++;
    }
    if (!words->name) {
        reject("unknown word", name);
    }
    return words->type;
}

static void read_argument(instance *function, char *word) {
    if (isdigit(*word)) {
        append(&function->types, "Li");
        append(&function->types, word);
        append(&function->types, "E");
    } else {
        append(&function->types, expanded(function, type_of(signature_arguments, word)).letters);
    }
}

/* Enumerations travel as int, and rocBLAS gives a template parameter by value only where it is a pointer. */
static const char *c_type_of(const char *type) {
    if (*type == 'P' || *type == 'T') {
        return "void *";
    }
    return *type == 'l' ? "int64_t " : *type == 'b' ? "bool " : "int ";
}

/* `member` has its marks, and is empty for a parameter that is not used. */
static void add_parameter(instance *function, const char *member, const char *given_type) {
    const char *last_part = strchr(member, '.') ? strchr(member, '.') + 1 : member;
    const text pattern = expanded(function, given_type ? given_type : type_of(signature_members, last_part));
    const char *type = strcmp(pattern.letters, "I") != 0 ? pattern.letters : function->is_wide ? "l" : "i";
    char code[MAX_TEXT];
    unsigned number = function->count++;
    append(&function->types, type);
    snprintf(code, sizeof code, "%s%sp%u", number ? ", " : "", c_type_of(type), number);
    append(&function->declarations, code);
    if (strcmp(type, "Pm") == 0) {
        snprintf(code, sizeof code, "p%u, ", number);
        append(&function->sizes, code);
    }
    if (*c_type_of(type) == 'v' && *member && strcmp(member, "handle") != 0) {
        int length = (int)strcspn(member, ".~");
        snprintf(code, sizeof code, ".%.*s.pointer = p%u, .%.*s.type = rocblas_datatype_%s, ", length, member, number,
                 length, member, function->precision->datatypes[strchr(member, '~') != NULL]);
        append(&function->members, code);
    } else if (*member) {
        snprintf(code, sizeof code, ".%s = p%u, ", member, number);
        append(&function->members, code);
    }
}

static void read_parameter(instance *function, char *word) {
    char *type = strchr(word, '=');
    if (type) {
        *type++ = '\0';
    }
    if (strcspn(word, "!") != 1 || !strchr("abcxy", *word)) {
        add_parameter(function, word, type);
        return;
    }
    static const char *const parts[] = {"pointer", "offset", "step", "stride"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        char member[sizeof "a.pointer!"];
        snprintf(member, sizeof member, "%c.%s%.1s", *word, parts[i], i == 0 ? word + 1 : "");
        add_parameter(function, member, i == 0 ? type : NULL);
    }
}

static void read_words(instance *function, const char *pattern, void (*read)(instance *function, char *word)) {
    text words = expanded(function, pattern);
    for (char *word = strtok(words.letters, " "); word; word = strtok(NULL, " ")) {
        read(function, word);
    }
}

static void define(instance *function) {
    static unsigned number = 0;
    const signature *row = function->row;
    bool returns_size = !row->core && !strstr(row->parameters, "=Pm");
    if (*row->arguments) {
        append(&function->types, "I");
        read_words(function, row->arguments, read_argument);
        append(&function->types, returns_size ? "Em" : "E15rocblas_status_");
    }
    read_words(function, row->parameters, read_parameter);
    text name = {"rocblas_internal_"};
    append(&name, expanded(function, row->name).letters);
    append(&name, function->is_wide ? "_64" : "");

    const char *result = returns_size ? "size_t" : "rocblas_status";
    printf("ROCBLAS_EXPORT %s thunk%u(%s)\n    __asm__(\"", result, ++number, function->declarations.letters);
    print_mangled(name.letters, function->types.letters);
    printf("\");\n%s thunk%u(%s) {\n", result, number, function->declarations.letters);
    if (row->core) {
        printf("    croc_call call = {%s.form = %s, .traits = %uU, .is_wide = %d};\n", function->members.letters,
               function->is_batched ? "CROC_BATCHED" : "CROC_STRIDED", row->traits, function->is_wide);
        printf("    return croc_internal_dispatch(\"%s\", %s, &call);\n}\n\n", name.letters, row->core);
    } else if (returns_size) {
        printf("    return CROC_CALLERS_WORKSPACE;\n}\n\n");
    } else {
        printf("    size_t *const sizes[] = {%s};\n", function->sizes.letters);
        printf("    return croc_internal_sizes(sizes, sizeof sizes / sizeof *sizes);\n}\n\n");
    }
}

static void define_instances(const signature *row) {
    for (size_t i = 0; i < sizeof precisions / sizeof *precisions; i++) {
        for (unsigned variant = 0; variant < 4 && strchr(row->precisions, precisions[i].letter); variant++) {
            instance function = {row, &precisions[i], .is_batched = variant & 1, .is_wide = variant & 2};
            if ((row->forms & (function.is_batched ? BATCHED : STRIDED)) && (!function.is_wide || row->forms & WIDE)) {
                define(&function);
            }
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: thunkgen FILE SONAME\n");
        return EXIT_FAILURE;
    }
    if (!freopen(argv[1], "w", stdout)) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    printf("/* Written by thunkgen from crocBLAS's table of signatures. */\n#include \"internal.h\"\n\n");
    for (const signature *row = signatures; row->name; row++) {
        if (row->sonames & 1U << (strtoul(argv[2], NULL, 10) % 32)) {
            define_instances(row);
        }
    }
    if (fclose(stdout) != 0) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
