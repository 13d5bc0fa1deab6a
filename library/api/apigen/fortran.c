/* The Fortran modules rocblas_enums and rocblas. As in rocBLAS's, addresses are passed as type(c_ptr). */
#include "products.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 64, LINE_BYTES = 256, NAMES_A_LINE = 5 };

typedef struct {
    const char *declaration;
    char name[WORD_BYTES];
} dummy;

/* Every other type that is no pointer is an enumeration or an int. */
static const char *type_of(const char *c_type) {
    static const char *const types[][2] = {
        {"rocblas_handle", "type(c_ptr)"}, {"hipStream_t", "type(c_ptr)"},    {"hipEvent_t", "type(c_ptr)"},
        {"size_t", "integer(c_size_t)"},   {"int64_t", "integer(c_int64_t)"}, {"rocblas_stride", "integer(c_int64_t)"},
        {"bool", "logical(c_bool)"},       {"float", "real(c_float)"},        {"double", "real(c_double)"}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (strcmp(c_type, types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return strpbrk(c_type, "*[") ? "type(c_ptr)" : "integer(c_int)";
}

/* `result` is NULL for a subroutine. */
static void print_interface(const char *name, const char *result, const dummy *dummies, size_t count) {
    const char *unit = result ? "function" : "subroutine";
    printf("        %s %s( &\n               ", unit, name);
    for (size_t i = 0; i < count; i++) {
        printf("%s %s", i == 0 ? "" : i % NAMES_A_LINE ? "," : ", &\n               ", dummies[i].name);
    }
    printf(") &\n                bind(c, name='%s')\n            use iso_c_binding\n            implicit none\n", name);
    if (result) {
        printf("            %s :: %s\n", result, name);
    }
    /* The one result that rocBLAS's module passes by reference. */
    bool has_reference = strcmp(name, "rocblas_get_pointer_mode") == 0;
    for (size_t i = 0; i < count; i++) {
        bool is_reference = has_reference && i == 1;
        printf("            %s%s :: %s\n", is_reference ? "integer(c_int)" : dummies[i].declaration,
               is_reference ? "" : ", value", dummies[i].name);
    }
    printf("        end %s %s\n\n", unit, name);
}

static void declare_entry(const api_entry *entry, void *context) {
    (void)context;
    dummy dummies[API_MAX_ARGUMENTS];
    for (size_t i = 0; i < entry->count; i++) {
        const api_parameter *parameter = entry->arguments[i].parameter;
        bool is_integer = parameter->kind == INTEGER || parameter->kind == COUNT;
        bool is_long = parameter->kind == STRIDE || (is_integer && entry->is_wide);
        dummies[i].declaration = type_of(parameter->kind == FIXED ? parameter->type
                                         : is_long                ? "int64_t"
                                         : is_integer             ? "int"
                                                                  : "void *");
        snprintf(dummies[i].name, sizeof dummies[i].name, "%s", api_spelling(&entry->arguments[i]));
    }
    print_interface(entry->name, type_of("rocblas_status"), dummies, entry->count);
}

/* Reads a C parameter of `length` letters, such as "const float *const A[]". */
static dummy read_parameter(const char *text, size_t length) {
    size_t end = text[length - 1] == ']' ? length - 2 : length;
    size_t start = end;
    while (text[start - 1] != ' ' && text[start - 1] != '*') {
        start--;
    }
    char type[WORD_BYTES];
    snprintf(type, sizeof type, "%.*s", (int)(start - (text[start - 1] == ' ')), text);
    dummy read = {.declaration = type_of(end < length ? "void *" : type)};
    snprintf(read.name, sizeof read.name, "%.*s", (int)(end - start), text + start);
    return read;
}

static void declare_function(const api_function *function) {
    dummy dummies[API_MAX_ARGUMENTS];
    size_t count = 0;
    const char *text = strcmp(function->parameters, "void") == 0 ? "" : function->parameters;
    for (; *text && count < API_MAX_ARGUMENTS; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ",");
        dummies[count++] = read_parameter(text, length);
        text += length;
    }
    char name[CROC_FUNCTION_NAME_BYTES];
    snprintf(name, sizeof name, "rocblas_%s", function->name);
    bool is_void = strstr(function->result, "void") && !strchr(function->result, '*');
    print_interface(name, is_void ? NULL : type_of(function->result), dummies, count);
}

/* The C header is the one place where the enumerators are written, each as "rocblas_NAME = NUMBER". */
static void print_enumerators(const char *path) {
    FILE *header = fopen(path, "r");
    if (!header) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    char line[LINE_BYTES];
    while (fgets(line, sizeof line, header)) {
        for (const char *name = strstr(line, " rocblas_"); name; name = strstr(name + 1, " rocblas_")) {
            size_t length = strcspn(name + 1, " ") + 1;
            if (strncmp(name + length, " = ", 3) == 0 && isdigit((unsigned char)name[length + 3])) {
                printf("        enumerator ::%.*s = %ld\n", (int)length, name, strtol(name + length + 3, NULL, 0));
            }
        }
    }
    fclose(header);
}

void write_fortran(unsigned sonames) {
    printf("! Written by apigen from crocBLAS's API table. rocblas-functions.h describes each function.\n"
           "module rocblas_enums\n    use iso_c_binding\n    implicit none\n\n    enum, bind(c)\n");
    print_enumerators(CROC_TYPES_HEADER);
    printf("    end enum\nend module rocblas_enums\n\nmodule rocblas\n    use iso_c_binding\n    implicit none\n\n"
           "    interface\n");
    for (const api_function *function = api_functions; function->name; function++) {
        /* Fortran cannot call a variadic function. */
        if ((function->sonames & sonames) && !strstr(function->parameters, "...")) {
            declare_function(function);
        }
    }
    api_visit_entries(sonames, declare_entry, NULL);
    printf("    end interface\nend module rocblas\n");
}
