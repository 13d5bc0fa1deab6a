/* thunkgen thunks|header FILE SONAME
 * Writes a C function, under its C++ symbol, for each instance in the table of signatures; or the C++ declarations of
 * their templates. */
#include "mangle.h"
#include "signatures.h"
#include "spell.h"
#include "whole_file.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    bool is_batched, is_wide, is_declared;
    text types;                        /* for print_mangled */
    text declarations, members, sizes; /* C: its parameters, its croc_call, and where it puts sizes */
    text prototype;                    /* C++: its parameters */
    const char *fallback;              /* the default value of the parameter that is being read, or NULL */
    unsigned count;                    /* of parameters */
} instance;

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

static void declare_parameter(instance *function, const char *member, const char *type) {
    text *to = &function->prototype;
    append(to, *to->letters ? ",\n    " : "\n    ");
    spell_type(to, type);
    append(to, *member ? " " : "");
    for (const char *letter = member; *letter && !strchr("!~", *letter); letter++) {
        append_some(to, *letter == '.' ? "_" : letter, 1);
    }
    if (function->fallback) {
        append(to, " = ");
        append(to, function->fallback);
    }
}

/* `member` has its marks, and is empty for a parameter that is not used. */
static void add_parameter(instance *function, const char *member, const char *given_type) {
    const char *last_part = strchr(member, '.') ? strchr(member, '.') + 1 : member;
    const text pattern = expanded(function, given_type ? given_type : type_of(signature_members, last_part));
    const char *type = strcmp(pattern.letters, "I") != 0 ? pattern.letters : function->is_wide ? "l" : "i";
    char code[MAX_TEXT];
    unsigned number = function->count++;
    append(&function->types, type);
    if (function->is_declared) {
        declare_parameter(function, member, type);
    }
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

/* Ends the word at the mark, and returns what followed that, or NULL. */
static const char *cut_at(char *word, char mark) {
    char *rest = strchr(word, mark);
    if (rest) {
        *rest++ = '\0';
    }
    return rest;
}

static void read_parameter(instance *function, char *word) {
    function->fallback = cut_at(word, ':');
    const char *type = cut_at(word, '=');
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

static bool returns_size(const signature *row) {
    return !row->core && !strstr(row->parameters, "=Pm");
}

static const char *result_of(const signature *row) {
    return returns_size(row) ? "size_t" : "rocblas_status";
}

static text name_of(const instance *function) {
    text name = {"rocblas_internal_"};
    append(&name, expanded(function, function->row->name).letters);
    append(&name, function->is_wide ? "_64" : "");
    return name;
}

static void declare(instance *function) {
    const signature *row = function->row;
    bool shares_template = row > signatures && strcmp(row[-1].name, row->name) == 0;
    if (shares_template || function->precision->letter != *row->precisions) {
        return;
    }
    function->is_declared = true;
    read_words(function, row->parameters, read_parameter);
    if (*row->arguments) {
        printf("template <typename T%s>\n", strchr(row->arguments, ' ') ? ", typename U" : "");
    }
    printf("%s %s(%s);\n\n", result_of(row), name_of(function).letters, function->prototype.letters);
}

static void define(instance *function) {
    static unsigned number = 0;
    const signature *row = function->row;
    if (*row->arguments) {
        append(&function->types, "I");
        read_words(function, row->arguments, read_argument);
        append(&function->types, returns_size(row) ? "Em" : "E15rocblas_status_");
    }
    read_words(function, row->parameters, read_parameter);

    const text name = name_of(function);
    const char *result = result_of(row);
    printf("ROCBLAS_EXPORT %s thunk%u(%s)\n    __asm__(\"", result, ++number, function->declarations.letters);
    print_mangled(name.letters, function->types.letters);
    printf("\");\n%s thunk%u(%s) {\n", result, number, function->declarations.letters);
    if (row->core) {
        printf("    croc_call call = {%s.form = %s, .traits = %uU, .is_wide = %d};\n", function->members.letters,
               function->is_batched ? "CROC_BATCHED" : "CROC_STRIDED", row->traits, function->is_wide);
        printf("    return croc_internal_dispatch(\"%s\", %s, &call);\n}\n\n", name.letters, row->core);
    } else if (returns_size(row)) {
        printf("    return CROC_CALLERS_WORKSPACE;\n}\n\n");
    } else {
        printf("    size_t *const sizes[] = {%s};\n", function->sizes.letters);
        printf("    return croc_internal_sizes(sizes, sizeof sizes / sizeof *sizes);\n}\n\n");
    }
}

static void write_instances(const signature *row, void (*write)(instance *function)) {
    for (size_t i = 0; i < sizeof precisions / sizeof *precisions; i++) {
        for (unsigned variant = 0; variant < 4 && strchr(row->precisions, precisions[i].letter); variant++) {
            instance function = {row, &precisions[i], .is_batched = variant & 1, .is_wide = variant & 2};
            if ((row->forms & (function.is_batched ? BATCHED : STRIDED)) && (!function.is_wide || row->forms & WIDE)) {
                write(&function);
            }
        }
    }
}

int main(int argc, char **argv) {
    bool is_header = argc > 1 && strcmp(argv[1], "header") == 0;
    if (argc != 4 || (!is_header && strcmp(argv[1], "thunks") != 0)) {
        fprintf(stderr, "usage: thunkgen thunks|header FILE SONAME\n");
        return EXIT_FAILURE;
    }
    croc_draft draft;
    if (!croc_draft_open(&draft, argv[2])) {
        return EXIT_FAILURE;
    }
    stdout = draft.file;
    printf("/* Written by thunkgen from crocBLAS's table of signatures. */\n%s\n\n",
           is_header ? "/* A part of rocblas-exported-proto.hpp. Parameters without a name are ignored. */"
                     : "#include \"internal.h\"");
    for (const signature *row = signatures; row->name; row++) {
        if (row->sonames & 1U << (strtoul(argv[3], NULL, 10) % 32)) {
            write_instances(row, is_header ? declare : define);
        }
    }
    return croc_draft_publish(&draft) ? EXIT_SUCCESS : EXIT_FAILURE;
}
