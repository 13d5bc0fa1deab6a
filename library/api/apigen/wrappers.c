/* What the library is built from: the cores' declarations, each family's descriptor, and the wrappers. */
#include "products.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *core;
    size_t row;
} first_use;

static void find_first_use(const api_entry *entry, void *context) {
    first_use *first = context;
    if (entry->row < first->row && strcmp(entry->family->core, first->core) == 0) {
        first->row = entry->row;
    }
}

static void declare_core(const api_entry *entry, void *sonames) {
    first_use first = {entry->family->core, entry->row};
    api_visit_families(*(const unsigned *)sonames, find_first_use, &first);
    if (first.row == entry->row) {
        printf("__attribute__((visibility(\"hidden\"))) croc_api_core %s;\n", first.core);
    }
}

void write_cores(unsigned sonames) {
    api_visit_families(sonames, declare_core, &sonames);
}

static const char *kind_of(const api_parameter *parameter) {
    static const char *const kinds[] = {[INTEGER] = "INTEGER", [STRIDE] = "STRIDE", [COUNT] = "COUNT",
                                        [SCALAR] = "SCALAR",   [INDEX] = "SCALAR",  [OPERAND] = "OPERAND"};
    static const char *const fixed[][2] = {{"rocblas_handle", "POINTER"},   {"hipStream_t", "POINTER"},
                                           {"rocblas_operation", "LETTER"}, {"rocblas_fill", "LETTER"},
                                           {"rocblas_side", "LETTER"},      {"rocblas_diagonal", "LETTER"},
                                           {"rocblas_datatype", "TYPE"},    {"rocblas_computetype", "TYPE"},
                                           {"rocblas_stride", "LONG"},      {"int64_t", "LONG"}};
    if (parameter->kind != FIXED) {
        return kinds[parameter->kind];
    }
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) {
        if (strcmp(parameter->type, fixed[i][0]) == 0) {
            return fixed[i][1];
        }
    }
    return strchr(parameter->type, '*') ? "POINTER" : "WORD";
}

static void describe_parameters(const api_entry *entry, void *context) {
    (void)context;
    printf("static const croc_parameter parameters_%zu[] = {\n", entry->row);
    for (const api_argument *given = entry->arguments; given < entry->arguments + entry->count; given++) {
        const api_parameter *parameter = given->parameter;
        printf("    CROC_PARAMETER(%s, CROC_%s_PARAMETER, %d, %d),\n", parameter->member, kind_of(parameter),
               given->is_written, parameter->kind == INDEX ? 2 : given->has_second_type);
    }
    printf("};\n");
    for (const api_argument *given = entry->arguments; given < entry->arguments + entry->count; given++) {
        if (given->parameter->kind == FIXED) {
            printf("_Static_assert(sizeof(croc_call){0}.%s == sizeof(%s), \"the argument must fill its member\");\n",
                   given->parameter->member, given->parameter->type);
        }
    }
}

static void describe_family(const api_entry *entry, void *context) {
    (void)context;
    const api_family *family = entry->family;
    printf("    {\"%s\", %s, parameters_%zu, %zu, %uU, %uU},\n", family->name, family->core, entry->row, entry->count,
           family->traits, api_habits_of(family));
}

static void define_entry(const api_entry *entry, void *context) {
    (void)context;
    print_signature(entry);
    printf(" {\n    return croc_enter(CROC_ENTRY_CODE(%zuU, %tdU, %uU, %dU)", entry->row,
           entry->precision - api_precisions, entry->form, entry->is_wide);
    for (const api_argument *given = entry->arguments; given < entry->arguments + entry->count; given++) {
        const char *kind = kind_of(given->parameter);
        bool is_pointer = strcmp(kind, "POINTER") == 0 || strcmp(kind, "SCALAR") == 0 || strcmp(kind, "OPERAND") == 0;
        printf(", %s%s", is_pointer ? "(const void *)" : "", api_spelling(given));
    }
    printf(");\n}\n\n");
}

void write_wrappers(unsigned sonames) {
    printf("#include \"descriptor.h\"\n\nconst croc_precision croc_precisions[] = {\n");
    for (const api_precision *precision = api_precisions; precision->name; precision++) {
        printf("    {\"%s\", {", precision->name);
        for (size_t i = 0; i < 2; i++) {
            const char *datatype = precision->types[i]->datatype;
            printf("%s%s, ", datatype ? "rocblas_datatype_" : "0", datatype ? datatype : "");
        }
        printf("}},\n");
    }
    printf("};\n\n");
    api_visit_families(sonames, describe_parameters, NULL);
    printf("\nconst croc_family croc_families[] = {\n");
    api_visit_families(sonames, describe_family, NULL);
    printf("};\n\n");
    api_visit_entries(sonames, define_entry, NULL);
}
