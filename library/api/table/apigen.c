/* apigen header|cores FILE | apigen wrappers FILE SONAME | apigen exports FILE SONAME
 * Writes one of the files that follow from the API table. */
#include "api_table.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 40, FORM_COUNT = 3 };

static const struct {
    const char *infix, *enumerator, *doc;
} forms[FORM_COUNT] = {
    {"", "CROC_PLAIN", NULL},
    {"_batched", "CROC_BATCHED", "For a batch: each operand is a device array of device pointers, one a problem."},
    {"_strided_batched", "CROC_STRIDED", "For a batch: each operand's problems lie a fixed stride apart."},
};

typedef struct {
    const api_parameter *parameter;
    const api_type *type;
    bool is_written;
} argument;

/* One function of a family. */
typedef struct {
    const api_family *family;
    const api_precision *precision;
    unsigned form;
    bool is_wide;
    argument arguments[MAX_ARGUMENTS];
    size_t count;
} entry_point;

typedef struct {
    const char *name;
    const char *opening, *closing;
    void (*function)(const api_function *function);
    void (*entry)(const entry_point *entry);
} product;

static bool is_word(const char *text, const char *name) {
    size_t length = strcspn(text, " !:");
    return strlen(name) == length && strncmp(text, name, length) == 0;
}

static const char *next_word(const char *text) {
    text += strcspn(text, " ");
    return text + strspn(text, " ");
}

static _Noreturn void reject(const api_family *family, const char *why, const char *word) {
    fprintf(stderr, "apigen: family %s: %s '%.*s'\n", family->name, why, (int)strcspn(word, " "), word);
    exit(EXIT_FAILURE);
}

static void read_arguments(entry_point *entry) {
    unsigned form = 1U << entry->form;
    entry->count = 0;
    for (const char *word = entry->family->parameters; *word; word = next_word(word)) {
        const api_parameter *parameter = api_parameters;
        while (parameter->name && !is_word(word, parameter->name)) {
            parameter++;
        }
        if (!parameter->name || entry->count == MAX_ARGUMENTS) {
            reject(entry->family, parameter->name ? "too many parameters at" : "unknown parameter", word);
        }
        if ((parameter->kind == STRIDE && form != STRIDED) || (parameter->kind == COUNT && form == PLAIN)) {
            continue;
        }
        size_t length = strcspn(word, " ");
        entry->arguments[entry->count++] = (argument){
            parameter, entry->precision->types[memchr(word, ':', length) != NULL], memchr(word, '!', length) != NULL};
    }
}

static const char *spelling(const argument *given) {
    return given->parameter->spelling ? given->parameter->spelling : given->parameter->name;
}

static const char *space_after(const char *type) {
    return type[strlen(type) - 1] == '*' ? "" : " ";
}

static void print_name(const entry_point *entry) {
    printf("rocblas_");
    for (const char *letter = entry->family->name; *letter; letter++) {
        if (*letter == '?' || *letter == '%') {
            printf("%s", *letter == '?' ? entry->precision->name : forms[entry->form].infix);
        } else {
            putchar(*letter);
        }
    }
    printf("%s", entry->is_wide ? "_64" : "");
}

static void print_parameter(const entry_point *entry, const argument *given) {
    const api_parameter *parameter = given->parameter;
    const char *name = spelling(given);
    if (parameter->kind == SCALAR || parameter->kind == OPERAND) {
        bool is_array = parameter->kind == OPERAND && 1U << entry->form == BATCHED && given->type->datatype;
        printf("%s%s *%s%s%s", given->is_written ? "" : "const ", given->type->c_name, is_array ? "const " : "", name,
               is_array ? "[]" : "");
    } else if (parameter->kind == INDEX) {
        printf("%s *%s", entry->is_wide ? "int64_t" : "rocblas_int", name);
    } else if (parameter->kind == FIXED) {
        printf("%s%s%s", parameter->type, space_after(parameter->type), name);
    } else if (parameter->kind == STRIDE) {
        printf("rocblas_stride %s", name);
    } else {
        printf("%s %s", entry->is_wide ? "int64_t" : "rocblas_int", name);
    }
}

static void print_signature(const entry_point *entry) {
    printf("rocblas_status ");
    print_name(entry);
    for (size_t i = 0; i < entry->count; i++) {
        printf("%s%s", i == 0 ? "(" : ",", i % 4 == 0 ? "\n    " : " ");
        print_parameter(entry, &entry->arguments[i]);
    }
    printf(")");
}

static void declare_function(const api_function *function) {
    printf("/** %s */\nROCBLAS_EXPORT %s%srocblas_%s(%s);\n\n", function->doc, function->result,
           space_after(function->result), function->name, function->parameters);
}

static void declare_entry(const entry_point *entry) {
    printf("/** %s\n", entry->family->doc);
    if (forms[entry->form].doc) {
        printf(" *  %s\n", forms[entry->form].doc);
    }
    for (const argument *given = entry->arguments; given < entry->arguments + entry->count; given++) {
        printf(" *  @param %s %s%s\n", spelling(given), given->parameter->doc, given->is_written ? ", written" : "");
    }
    printf(" */\nROCBLAS_EXPORT ");
    print_signature(entry);
    printf(";\n\n");
}

static void define_entry(const entry_point *entry) {
    bool has_count = false;
    print_signature(entry);
    printf(" {\n    const croc_call call = {\n        .form = %s,\n", forms[entry->form].enumerator);
    printf("        .traits = %uU,\n        .is_wide = %d,\n", entry->family->traits, entry->is_wide);
    for (const argument *given = entry->arguments; given < entry->arguments + entry->count; given++) {
        const api_parameter *parameter = given->parameter;
        bool is_data = parameter->kind == SCALAR || parameter->kind == OPERAND || parameter->kind == INDEX;
        printf("        .%s%s = %s,\n", parameter->member, is_data ? ".pointer" : "", spelling(given));
        if (is_data && parameter->kind != INDEX && given->type->datatype) {
            printf("        .%s.type = rocblas_datatype_%s,\n", parameter->member, given->type->datatype);
        }
        has_count |= parameter->kind == COUNT;
    }
    printf("%s    };\n", has_count ? "" : "        .batch_count = 1,\n");
    printf(is_word(entry->family->parameters, "handle") ? "    return croc_dispatch(%s, &call);\n}\n\n"
                                                        : "    return %s(&call);\n}\n\n",
           entry->family->core);
}

static void declare_core(const entry_point *entry) {
    printf("__attribute__((weak, visibility(\"hidden\"))) croc_api_core %s;\n", entry->family->core);
}

static void export_function(const api_function *function) {
    printf("    rocblas_%s;\n", function->name);
}

static void export_entry(const entry_point *entry) {
    printf("    ");
    print_name(entry);
    printf(";\n");
}

static const product products[] = {
    {"header",
     "#ifndef ROCBLAS_FUNCTIONS_H\n#define ROCBLAS_FUNCTIONS_H\n\n"
     "#include \"rocblas-export.h\"\n#include \"rocblas-types.h\"\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n",
     "#ifdef __cplusplus\n}\n#endif\n\n#endif\n", declare_function, declare_entry},
    {"cores", "", "", NULL, declare_core},
    {"wrappers", "#include \"call.h\"\n\n", "", NULL, define_entry},
    {"exports", "{\n  global:\n    crocblas_*;\n    rocblas_internal_*;\n    _Z*;\n", "  local:\n    *;\n};\n",
     export_function, export_entry},
};

static void print_family(const product *wanted, const api_family *family, unsigned soname) {
    unsigned widths = (family->forms & WIDE) && (soname & SINCE_SO_4) ? 2 : 1;
    for (const char *word = family->precisions; *word; word = next_word(word)) {
        entry_point entry = {.family = family, .precision = api_precisions};
        while (entry.precision->name && !is_word(word, entry.precision->name)) {
            entry.precision++;
        }
        if (!entry.precision->name) {
            reject(family, "unknown precision", word);
        }
        for (unsigned variant = 0; variant < FORM_COUNT * widths; variant++) {
            entry.form = variant / widths;
            entry.is_wide = variant % widths != 0;
            if (family->forms & 1U << entry.form) {
                read_arguments(&entry);
                wanted->entry(&entry);
            }
        }
    }
}

int main(int argc, char **argv) {
    const product *wanted = NULL;
    for (size_t i = 0; argc >= 3 && i < sizeof products / sizeof *products; i++) {
        wanted = strcmp(argv[1], products[i].name) == 0 ? &products[i] : wanted;
    }
    unsigned soname = argc > 3 ? 1U << (strtoul(argv[3], NULL, 10) % 32) : NEWEST_SO;
    soname = wanted && wanted->entry == declare_core ? EVERY_SO : soname;
    if (!wanted || !(soname & EVERY_SO)) {
        fprintf(stderr, "usage: apigen header|cores|wrappers|exports FILE [SONAME]\n");
        return EXIT_FAILURE;
    }
    if (!freopen(argv[2], "w", stdout)) {
        perror(argv[2]);
        return EXIT_FAILURE;
    }
    printf("/* Written by apigen from crocBLAS's API table. */\n%s", wanted->opening);
    for (const api_function *function = api_functions; wanted->function && function->name; function++) {
        if (function->sonames & soname) {
            wanted->function(function);
        }
    }
    for (const api_family *const *table = api_tables; *table; table++) {
        for (const api_family *family = *table; family->name; family++) {
            if (family->sonames & soname) {
                print_family(wanted, family, soname);
            }
        }
    }
    printf("%s", wanted->closing);
    if (fclose(stdout) != 0) {
        perror(argv[2]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
