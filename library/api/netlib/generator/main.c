/* netlibgen FILE writes the wrappers of libblas.so.3, and the routines' descriptors, from the table. */
#include "routine.h"
#include "whole_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { FORTRAN, CBLAS } binding;

static const char *const c_types[CROC_TYPE_COUNT] = {[CROC_F32] = "float",
                                                     [CROC_F64] = "double",
                                                     [CROC_C32] = "float _Complex",
                                                     [CROC_C64] = "double _Complex",
                                                     [CROC_I32] = "int"};

static bool has_layout(const routine *given, binding to) {
    return to == CBLAS && given->family->kind >= NETLIB_LEVEL_2;
}

/* CBLAS gives a complex value through one more argument. */
static bool has_result_argument(const routine *given, binding to) {
    return to == CBLAS && given->result.parameter && croc_types[given->result.type].is_complex;
}

static bool is_by_value(const argument *given, binding to) {
    netlib_passing passing = given->parameter->passing;
    return to == CBLAS && passing != ARRAY && passing != ROTATION &&
           !(passing == SCALAR && croc_types[given->type].is_complex);
}

static const char *value_type(const routine *given, binding to) {
    if (!given->result.parameter || has_result_argument(given, to)) {
        return "void";
    }
    if (to == CBLAS && given->result.type == CROC_I32) {
        return "size_t";
    }
    return c_types[given->has_addend ? given->type : given->result.type];
}

static void print_name(const routine *given, binding to) {
    printf(to == FORTRAN ? "%s_" : has_result_argument(given, to) ? "cblas_%s_sub" : "cblas_%s", given->name);
}

static void print_parameters(const routine *given, binding to) {
    printf("%s", has_layout(given, to) ? "int layout, " : "");
    for (const argument *each = given->arguments; each < given->arguments + given->count; each++) {
        netlib_passing passing = each->parameter->passing;
        const char *type = passing == LETTER || passing == INTEGER ? "int" : c_types[each->type];
        printf("%s%s%s %s%s", each > given->arguments ? ", " : "", each->is_written ? "" : "const ",
               passing == LETTER && to == FORTRAN ? "char" : type, is_by_value(each, to) ? "" : "*",
               each->parameter->name);
    }
    if (has_result_argument(given, to)) {
        printf(", %s *value", c_types[given->result.type]);
    }
}

/* gfortran passes the length of each string after all other arguments. C programs often leave those out, so they are
 * never read here, but always passed on. */
static void print_lengths(const routine *given, binding to, const char *each) {
    for (size_t i = 0; i < given->count && to == FORTRAN; i++) {
        printf("%s", given->arguments[i].parameter->passing == LETTER ? each : "");
    }
}

static void print_system_function(const routine *given, binding to) {
    printf("((%s (*)(", value_type(given, to));
    print_parameters(given, to);
    print_lengths(given, to, ", size_t");
    printf("))function)");
}

static void print_arguments(const routine *given, binding to) {
    printf("%s", has_layout(given, to) ? "layout, " : "");
    for (size_t i = 0; i < given->count; i++) {
        printf("%s%s", i ? ", " : "", given->arguments[i].parameter->name);
    }
    printf("%s", has_result_argument(given, to) ? ", value" : "");
    print_lengths(given, to, ", 1");
}

static void print_reading(const argument *given, binding to) {
    const netlib_parameter *parameter = given->parameter;
    const char *name = parameter->name;
    const char *address_of = is_by_value(given, to) ? "&" : "";
    switch (parameter->passing) {
    case LETTER:
        printf("    call.%s = ", parameter->member);
        if (to == FORTRAN) {
            printf("netlib_upper(*%s);\n", name);
        } else {
            printf("netlib_letter(%s, %d, \"%s\");\n", name, parameter->first, parameter->letters);
        }
        break;
    case INTEGER:
    case ROTATION:
        printf("    call.%s = %s%s;\n", parameter->member, parameter->passing == INTEGER && to == FORTRAN ? "*" : "",
               name);
        break;
    case SCALAR:
        printf("    memcpy(&call.%s, %s%s, %u);\n", parameter->member, address_of, name, croc_types[given->type].bytes);
        break;
    case ARRAY:
    case CELL:
        printf("    call.arrays[%d] = (void *)%s%s;\n", parameter->role, address_of, name);
        break;
    default:
        break;
    }
}

static void print_ending(const routine *given, binding to) {
    const char *type = value_type(given, to);
    bool is_function = strcmp(type, "void") != 0;
    printf("    netlib_function *function = netlib_serve(&call);\n    if (function) {\n        %s",
           is_function ? "return " : "");
    print_system_function(given, to);
    printf("(");
    print_arguments(given, to);
    printf(");\n    }");
    if (has_result_argument(given, to)) {
        printf(" else {\n        *value = result;\n    }");
    } else if (given->has_addend) {
        printf("\n    return (%s)(result + %saddend);", type, to == FORTRAN ? "*" : "");
    } else if (is_function) {
        bool counts_from_0 = to == CBLAS && given->result.type == CROC_I32;
        printf("\n    return %s;", counts_from_0 ? "result > 0 ? (size_t)result - 1 : 0" : "result");
    }
    printf("\n}\n\n");
}

static void define_wrapper(const routine *given, binding to) {
    printf("NETLIB_EXPORT %s ", value_type(given, to));
    print_name(given, to);
    printf("(");
    print_parameters(given, to);
    printf(") {\n    netlib_call call = netlib_blank_call;\n    call.routine = &netlib_routines[%zu];\n", given->row);
    printf("%s", to == CBLAS ? "    call.is_cblas = true;\n" : "");
    printf("%s", has_layout(given, to) ? "    call.layout = layout;\n" : "");
    for (size_t i = 0; i < given->count; i++) {
        print_reading(&given->arguments[i], to);
    }
    if (given->result.parameter) {
        printf("    %s result = 0;\n    call.arrays[NETLIB_RESULT] = &result;\n", c_types[given->result.type]);
    }
    print_ending(given, to);
}

/* Netlib's library also has each function as a subroutine, for its CBLAS. */
static void define_subroutine(const routine *given) {
    printf("NETLIB_EXPORT void %ssub_(", given->name);
    print_parameters(given, FORTRAN);
    printf(", %s *value) {\n    *value = %s_(", value_type(given, FORTRAN), given->name);
    print_arguments(given, FORTRAN);
    printf(");\n}\n\n");
}

static void define_forward(const routine *given) {
    printf("static void forward_%s(const netlib_call *call, netlib_function *function) {\n    ", given->name);
    print_system_function(given, FORTRAN);
    for (size_t i = 0; i < given->count; i++) {
        const netlib_parameter *parameter = given->arguments[i].parameter;
        if (parameter->passing == ARRAY) {
            printf(", call->arrays[%d]", parameter->role);
        } else {
            printf("%s(const void *)&call->%s", i ? ", " : "(", parameter->member);
        }
    }
    print_lengths(given, FORTRAN, ", 1");
    printf(");\n}\n\n");
}

static void define_functions(const routine *given) {
    for (binding to = FORTRAN; to <= CBLAS; to++) {
        define_wrapper(given, to);
        printf("static netlib_symbol symbol_%zu_%d = {.name = \"", given->row, to);
        print_name(given, to);
        printf("\"};\n\n");
    }
    if (given->result.parameter) {
        define_subroutine(given);
    }
    if (given->family->kind >= NETLIB_LEVEL_3) {
        define_forward(given);
    }
}

static void describe(const routine *given) {
    begin_descriptor(given);
    printf("     .fortran = &symbol_%zu_%d, .cblas = &symbol_%zu_%d", given->row, FORTRAN, given->row, CBLAS);
    if (given->family->kind >= NETLIB_LEVEL_3) {
        printf(", .forward = forward_%s", given->name);
    }
    printf("},\n");
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: netlibgen FILE\n");
        return EXIT_FAILURE;
    }
    croc_draft draft;
    if (!croc_draft_open(&draft, argv[1])) {
        return EXIT_FAILURE;
    }
    stdout = draft.file;
    printf("#include \"call.h\"\n\n#include <string.h>\n\n");
    visit_routines(netlib_families, define_functions);
    printf("const netlib_routine netlib_routines[] = {\n");
    visit_routines(netlib_families, describe);
    printf("    {.name = NULL},\n};\n");
    return croc_draft_publish(&draft) ? EXIT_SUCCESS : EXIT_FAILURE;
}
