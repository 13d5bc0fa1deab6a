/* What programs see: the prototypes, and the list of exports. */
#include "products.h"

#include <stdio.h>
#include <string.h>

static const char *space_after(const char *type) {
    return type[strlen(type) - 1] == '*' ? "" : " ";
}

static void print_parameter(const api_entry *entry, const api_argument *given) {
    const api_parameter *parameter = given->parameter;
    const char *name = api_spelling(given);
    if (parameter->kind == SCALAR || parameter->kind == OPERAND) {
        bool is_array = parameter->kind == OPERAND && entry->form == CROC_BATCHED && given->type->datatype;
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

void print_signature(const api_entry *entry) {
    printf("rocblas_status %s", entry->name);
    for (size_t i = 0; i < entry->count; i++) {
        printf("%s%s", i == 0 ? "(" : ",", i % 4 == 0 ? "\n    " : " ");
        print_parameter(entry, &entry->arguments[i]);
    }
    printf(")");
}

/* These once took a workspace after the arguments that they have now, and rocBLAS's header still lets callers pass it.
 */
static void excuse_extra_arguments(const api_entry *entry) {
    static const char *const names[] = {"rocblas_gemm_ex", "rocblas_gemm_strided_batched_ex", "rocblas_trsm_ex"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(entry->name, names[i]) != 0) {
            continue;
        }
        printf("#define %s(...) CROCBLAS_TRIM_%s(__VA_ARGS__, 0)\n#define CROCBLAS_TRIM_%s(", names[i], names[i],
               names[i]);
        for (size_t j = 0; j < entry->count; j++) {
            printf("a%zu, ", j);
        }
        printf("...) \\\n    %s(a0", names[i]);
        for (size_t j = 1; j < entry->count; j++) {
            printf(", a%zu", j);
        }
        printf(")\n\n");
    }
}

static void declare_entry(const api_entry *entry, void *context) {
    static const char *const forms[API_FORM_COUNT] = {
        [CROC_BATCHED] = "For a batch: each operand is a device array of device pointers, one a problem.",
        [CROC_STRIDED] = "For a batch: each operand's problems lie a fixed stride apart."};
    (void)context;
    printf("/** %s\n", entry->family->doc);
    if (forms[entry->form]) {
        printf(" *  %s\n", forms[entry->form]);
    }
    unsigned habits = entry->form == CROC_PLAIN ? 0 : api_habits_of(entry->family);
    if (habits & CROC_STRIDES_SCALARS) {
        printf(" *  On the device, each problem may have its own scalars: see rocblas_set_batch_alpha_stride.\n");
    }
    for (const api_argument *given = entry->arguments; given < entry->arguments + entry->count; given++) {
        printf(" *  @param %s %s%s\n", api_spelling(given), given->parameter->doc,
               given->is_written ? ", written" : "");
    }
    printf(" */\nROCBLAS_EXPORT ");
    print_signature(entry);
    printf(";\n\n");
    excuse_extra_arguments(entry);
}

void write_header(unsigned sonames) {
    printf("/* Written by apigen from crocBLAS's API table. */\n"
           "#ifndef ROCBLAS_FUNCTIONS_H\n#define ROCBLAS_FUNCTIONS_H\n\n"
           "#include \"rocblas-export.h\"\n#include \"rocblas-types.h\"\n\n"
           "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    for (const api_function *function = api_functions; function->name; function++) {
        if (function->sonames & sonames) {
            printf("/** %s */\nROCBLAS_EXPORT %s%srocblas_%s(%s);\n\n", function->doc, function->result,
                   space_after(function->result), function->name, function->parameters);
        }
    }
    api_visit_entries(sonames, declare_entry, NULL);
    printf("#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
}

static void export_entry(const api_entry *entry, void *context) {
    (void)context;
    printf("    %s;\n", entry->name);
}

void write_exports(unsigned sonames) {
    printf("{\n  global:\n    crocblas_*;\n    rocblas_internal_*;\n    _Z*;\n");
    for (const api_function *function = api_functions; function->name; function++) {
        if (function->sonames & sonames) {
            printf("    rocblas_%s;\n", function->name);
        }
    }
    api_visit_entries(sonames, export_entry, NULL);
    printf("  local:\n    *;\n};\n");
}
