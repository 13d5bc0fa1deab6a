#include "table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *member; /* with no member, it has the name */
    parameter_kind kind;
    const char *option;
} word;

static const word words[] = {
    {"layout", NULL, OPTION, "Layout"},
    {"a_transpose", NULL, OPTION, "Transpose"},
    {"b_transpose", NULL, OPTION, "Transpose"},
    {"ab_transpose", "a_transpose", OPTION, "Transpose"},
    {"triangle", NULL, OPTION, "Triangle"},
    {"diagonal", NULL, OPTION, "Diagonal"},
    {"side", NULL, OPTION, "Side"},
    {"kernel_mode", NULL, OPTION, "KernelMode"},
    {"m", .kind = SIZE},
    {"n", .kind = SIZE},
    {"k", .kind = SIZE},
    {"kl", .kind = SIZE},
    {"ku", .kind = SIZE},
    {"batch_count", .kind = SIZE},
    {"channels", "k", .kind = SIZE},
    {"num_kernels", "n", .kind = SIZE},
    {"height", "down.pixels", .kind = SIZE},
    {"width", "across.pixels", .kind = SIZE},
    {"kernel_h", "down.taps", .kind = SIZE},
    {"kernel_w", "across.taps", .kind = SIZE},
    {"pad_h", "down.padding", .kind = SIZE},
    {"pad_w", "across.padding", .kind = SIZE},
    {"stride_h", "down.stride", .kind = SIZE},
    {"stride_w", "across.stride", .kind = SIZE},
    {"dilation_h", "down.dilation", .kind = SIZE},
    {"dilation_w", "across.dilation", .kind = SIZE},
    {"alpha", .kind = SCALAR},
    {"beta", .kind = SCALAR},
    {"cos", "alpha", .kind = SCALAR},
    {"sin", "beta", .kind = SCALAR},
    {"alphas", "alpha", .kind = SCALARS},
    {"betas", "beta", .kind = SCALARS},
    {"queue", .kind = QUEUE},
    {"event", .kind = EVENT},
    {"temp_buffer_size", .kind = SIZE_OUT},
    {0},
};

/* Any other word is one of these operands, an underscore, and one of the parts. */
static const struct {
    const char *member, *names;
} operands[] = {
    {"a", " a ap im sa sd1 "},
    {"b", " b col kernel sb sd2 "},
    {"c", " c result sc sparam "},
    {"x", " x sx1 ss "},
    {"y", " y sy1 "},
    {"z", " z dot nrm2 asum sum imax imin "},
    {"temp", " temp "},
};

static const word parts[] = {
    {"buffer", .kind = BUFFER},
    {"offset", .kind = SIZE},
    {"offsets", .kind = SIZES},
    {"stride", .kind = SIZE},
    {"ld", "step", .kind = SIZE},
    {"inc", "step", .kind = SIZE},
    {0},
};

const preset presets[] = {
    {"layout", "CLBlastLayoutColMajor"},
    {"a_transpose", "CLBlastTransposeNo"},
    {"b_transpose", "CLBlastTransposeNo"},
    {"triangle", "CLBlastTriangleUpper"},
    {"diagonal", "CLBlastDiagonalNonUnit"},
    {"side", "CLBlastSideLeft"},
    {"kernel_mode", "CLBlastKernelModeCrossCorrelation"},
    {"m", "1"},
    {"n", "1"},
    {"k", "1"},
    {"batch_count", "1"},
    {0},
};

static const word *find(const word *list, const char *name) {
    while (list->name && strcmp(list->name, name) != 0) {
        list++;
    }
    return list->name ? list : NULL;
}

static const char *member_of(const word *known) {
    return known->member ? known->member : known->name;
}

static bool resolve(parameter *p) {
    const word *known = find(words, p->name);
    if (known) {
        snprintf(p->member, sizeof p->member, "%s", member_of(known));
        p->kind = known->kind;
        p->option = known->option;
        return true;
    }
    const char *underscore = strchr(p->name, '_');
    known = underscore ? find(parts, underscore + 1) : NULL;
    for (size_t i = 0; known && i < sizeof operands / sizeof *operands; i++) {
        char spaced[NAME_BYTES + 2];
        snprintf(spaced, sizeof spaced, " %.*s ", (int)(underscore - p->name), p->name);
        if (strstr(operands[i].names, spaced)) {
            snprintf(p->member, sizeof p->member, "%s.%s", operands[i].member, member_of(known));
            p->kind = known->kind;
            return true;
        }
    }
    return false;
}

size_t parameters_of(const family *row, parameter parameters[MOST_PARAMETERS]) {
    size_t count = 0;
    parameter p = {0};
    int length = 0;
    for (const char *rest = row->parameters; sscanf(rest, "%31s%n", p.name, &length) == 1; rest += length) {
        if (count == MOST_PARAMETERS || !resolve(&p)) {
            fprintf(stderr, "%s: the parameter '%s' is unknown, or one too many.\n", row->name, p.name);
            exit(EXIT_FAILURE);
        }
        p.is_real = (strcmp(p.name, "alpha") == 0 && (row->traits & FACE_REAL_ALPHA)) ||
                    (strcmp(p.name, "beta") == 0 && (row->traits & FACE_REAL_BETA));
        parameters[count++] = p;
    }
    return count;
}
