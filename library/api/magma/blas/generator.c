/* magmablasgen HEADER SOURCE writes MAGMA's BLAS. Its routines take Fortran's arguments, by value, and then a queue. */
#include "magma_call.h"
#include "routine.h"
#include "whole_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FAMILIES = 64 };

/* What the form that is named magmablas_ returns, where there is one. */
typedef enum { ABSENT, NOTHING, INFO } second_form;

static const struct offer {
    const char *family, *summary;
    second_form second;
} offers[] = {
    {"?axpy", "y += alpha * x", ABSENT},
    {"?scal", "x *= alpha", ABSENT},
    {"?copy", "y = x", ABSENT},
    {"?swap", "Exchanges x and y", NOTHING},
    {"?rot", "Rotates x and y by the cosine alpha and the sine beta", ABSENT},
    {"?rotm", "Applies a modified rotation, whose parameters are on the host", ABSENT},
    {"?rotg", "Makes the rotation that takes b to 0: the cosine c and the sine x. All are on the host", ABSENT},
    {"?rotmg", "Makes a modified rotation from d1, d2, x1 and y1. All are on the host", ABSENT},
    {"?dot", "Waits for the sum of x[i] * y[i]", ABSENT},
    {"?dotu", "Waits for the sum of x[i] * y[i]", ABSENT},
    {"?dotc", "Waits for the sum of conj(x[i]) * y[i]", ABSENT},
    {"?asum", "Waits for the sum of |re| + |im|", ABSENT},
    {"?nrm2", "Waits for the Euclidean norm", ABSENT},
    {"i?amax", "Waits for the place, from 1, of the first largest |re| + |im|", ABSENT},
    {"i?amin", "Waits for the place, from 1, of the first smallest |re| + |im|", ABSENT},

    {"?gemv", "y = alpha * op(A) * x + beta * y", NOTHING},
    {"?symv", "y = alpha * A * x + beta * y, for a symmetric A", INFO},
    {"?hemv", "y = alpha * A * x + beta * y, for a Hermitian A", INFO},
    {"?trmv", "x = op(A) * x, for a triangular A", NOTHING},
    {"?trsv", "x = inverse(op(A)) * x, for a triangular A", NOTHING},
    {"?ger", "A += alpha * x * y^T", ABSENT},
    {"?geru", "A += alpha * x * y^T", ABSENT},
    {"?gerc", "A += alpha * x * y^H", ABSENT},
    {"?syr", "A += alpha * x * x^T, in one triangle", ABSENT},
    {"?her", "A += alpha * x * x^H, in one triangle", ABSENT},
    {"?syr2", "A += alpha * x * y^T and its transpose, in one triangle", ABSENT},
    {"?her2", "A += alpha * x * y^H and its conjugate transpose, in one triangle", ABSENT},

    {"?gemm", "C = alpha * op(A) * op(B) + beta * C", NOTHING},
    {"?symm", "C = alpha * (A * B or B * A) + beta * C, for a symmetric A", NOTHING},
    {"?hemm", "C = alpha * (A * B or B * A) + beta * C, for a Hermitian A", NOTHING},
    {"?syrk", "C = alpha * op(A) * op(A)^T + beta * C, in one triangle", NOTHING},
    {"?herk", "C = alpha * op(A) * op(A)^H + beta * C, in one triangle", NOTHING},
    {"?syr2k", "C = alpha * op(A) * op(B)^T + its transpose + beta * C, in one triangle", NOTHING},
    {"?her2k", "C = alpha * op(A) * op(B)^H + its conjugate transpose + beta * C, in one triangle", NOTHING},
    {"?trmm", "B = alpha * (op(A) * B or B * op(A)), for a triangular A", NOTHING},
    {"?trsm", "Solves op(A) * X or X * op(A) = alpha * B in place, for a triangular A", NOTHING},
};

/* The complex forms that MAGMA has of families which Netlib has only for real numbers, or for a real sine. */
static const char *const widened[][2] = {
    {"?symv", NULL}, {"?syr", NULL}, {"?syr2", NULL}, {"?rot", "n x! incx y! incy alpha:1 beta"}};

static const char *const types[CROC_TYPE_COUNT] = {[CROC_F32] = "float",
                                                   [CROC_F64] = "double",
                                                   [CROC_C32] = "magmaFloatComplex",
                                                   [CROC_C64] = "magmaDoubleComplex",
                                                   [CROC_I32] = "magma_int_t"};

static netlib_family families[MOST_FAMILIES];

static const struct offer *offer_of(const netlib_family *family) {
    for (size_t i = 0; i < sizeof offers / sizeof *offers; i++) {
        if (strcmp(offers[i].family, family->name) == 0) {
            return &offers[i];
        }
    }
    return NULL;
}

static void choose_families(void) {
    netlib_family *next = families;
    for (const netlib_family *family = netlib_families; family->name; family++) {
        if (!offer_of(family)) {
            continue;
        }
        *next++ = *family;
        if (strcmp(family->name, "?dot") == 0) {
            next[-1].precisions = "s d";
        } else if (family->kind == NETLIB_IAMAX) {
            *next++ = (netlib_family){"i?amin", family->precisions, family->kind, family->parameters, MAGMA_LEAST_CALL};
        }
        for (size_t i = 0; i < sizeof widened / sizeof *widened; i++) {
            if (strcmp(widened[i][0], family->name) == 0) {
                const char *parameters = widened[i][1] ? widened[i][1] : family->parameters;
                *next++ = (netlib_family){family->name, "c z", family->kind, parameters, family->traits};
            }
        }
    }
}

static void print_parameter(const argument *given) {
    const char *name = given->parameter->name;
    switch (given->parameter->passing) {
    case LETTER:
        printf("magma_%.*s_t %s, ", (int)strcspn(name, "_"), name, name);
        break;
    case INTEGER:
        printf("magma_int_t %s, ", name);
        break;
    case SCALAR:
        printf("%s %s, ", types[given->type], name);
        break;
    default:
        printf("%s%s *%s, ", given->is_written ? "" : "const ", types[given->type], name);
    }
}

static void print_head(const routine *given, second_form form) {
    const char *type = given->result.parameter ? types[given->result.type] : form == INFO ? "magma_int_t" : "void";
    printf("%s magma%s_%s(", type, form ? "blas" : "", given->name);
    for (size_t i = 0; i < given->count; i++) {
        argument each = given->arguments[i];
        if (given->family->kind == NETLIB_ROTG && each.parameter->role == NETLIB_C) {
            each.type = croc_real_type(given->type);
        }
        print_parameter(&each);
    }
    printf("magma_queue_t queue)");
}

static void print_prototype(const routine *given, second_form form) {
    printf("MAGMA_EXPORT ");
    print_head(given, form);
    printf(";\n");
}

static void declare(const routine *given) {
    const struct offer *offer = offer_of(given->family);
    printf("/* %s. */\n", offer->summary);
    print_prototype(given, ABSENT);
    if (offer->second) {
        print_prototype(given, offer->second);
    }
    printf("\n");
}

static void print_wrapper(const routine *given, second_form form) {
    print_head(given, form);
    printf(" {\n    magma_call given = {{.routine = &routine_%s}, .name = __func__};\n", given->name);
    for (const argument *each = given->arguments; each < given->arguments + given->count; each++) {
        const netlib_parameter *parameter = each->parameter;
        if (parameter->passing == LETTER) {
            printf("    given.call.%s = netlib_letter((int)%s, %d, \"%s\");\n", parameter->member, parameter->name,
                   parameter->first, parameter->letters);
        } else if (parameter->passing == SCALAR) {
            printf("    memcpy(&given.call.%s, &%s, sizeof %s);\n", parameter->member, parameter->name,
                   parameter->name);
        } else if (parameter->member) {
            printf("    given.call.%s = %s;\n", parameter->member, parameter->name);
        } else {
            printf("    given.call.arrays[%d] = (void *)%s;\n", parameter->role, parameter->name);
        }
    }
    if (given->result.parameter) {
        printf("    %s value = {0};\n    magma_serve(&given, queue, &value);\n    return value;\n",
               types[given->result.type]);
    } else {
        printf("    %smagma_serve(&given, queue, NULL);\n", form == INFO ? "return " : "");
    }
    printf("}\n\n");
}

static void define(const routine *given) {
    printf("static const netlib_routine routine_%s =\n", given->name);
    begin_descriptor(given);
    printf("};\n\n");
    print_wrapper(given, ABSENT);
    if (offer_of(given->family)->second) {
        print_wrapper(given, offer_of(given->family)->second);
    }
}

static bool write_file(const char *path, const char *opening, void (*visit)(const routine *), const char *ending) {
    croc_draft draft;
    if (!croc_draft_open(&draft, path)) {
        return false;
    }
    FILE *console = stdout;
    stdout = draft.file;
    printf("%s", opening);
    visit_routines(families, visit);
    printf("%s", ending);
    stdout = console;
    return croc_draft_publish(&draft);
}

int main(int argc, char **argv) {
    static const char opening[] = "/* The BLAS on a queue. Arrays are on the device, and a bad argument goes to "
                                  "magma_xerbla. After a failure, a\n"
                                  " * function's value is NaN, or the place -1. Generated. */\n"
                                  "#ifndef MAGMABLAS_H\n#define MAGMABLAS_H\n\n#include \"magma_auxiliary.h\"\n\n"
                                  "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n";
    if (argc != 3) {
        fprintf(stderr, "usage: magmablasgen HEADER SOURCE\n");
        return EXIT_FAILURE;
    }
    choose_families();
    bool is_written =
        write_file(argv[1], opening, declare, "#ifdef __cplusplus\n}\n#endif\n\n#endif\n") &&
        write_file(argv[2], "#include \"magma_call.h\"\n#include \"magmablas.h\"\n\n#include <string.h>\n\n", define,
                   "");
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
