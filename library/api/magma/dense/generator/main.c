/* magmagen HEADER WRAPPERS writes the prototypes and the wrappers of the table's routines. */
#include "table.h"
#include "whole_file.h"
#include "words.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char letter, single_letter;
    croc_type type;
    const char *element, *real, *single;
} precision;

static const precision precisions[] = {
    {'s', 's', CROC_F32, "float", "float", "float"},
    {'d', 's', CROC_F64, "double", "double", "float"},
    {'c', 'c', CROC_C32, "magmaFloatComplex", "float", "magmaFloatComplex"},
    {'z', 'c', CROC_C64, "magmaDoubleComplex", "double", "magmaFloatComplex"},
    {'i', 'i', CROC_I32, "magma_int_t", "magma_int_t", "magma_int_t"},
};

/* One precision of a family. */
typedef struct {
    const dense_family *family;
    const precision *in;
    const dense_parameter *parameters[DENSE_MAX_ARGUMENTS];
    bool is_const[DENSE_MAX_ARGUMENTS];
    size_t count;
} routine;

static routine read_routine(const dense_family *family, const precision *in) {
    routine read = {family, in, .count = 0};
    for (const char *word = family->parameters; *word; word = next_word(word)) {
        const dense_parameter *parameter = dense_parameters;
        while (parameter->word && !is_word(word, parameter->word)) {
            parameter++;
        }
        if (!parameter->word || read.count == DENSE_MAX_ARGUMENTS) {
            fprintf(stderr, "MAGMA table: family %s: unknown or surplus word at '%s'\n", family->name, word);
            exit(EXIT_FAILURE);
        }
        const char *mark = word + strlen(parameter->word);
        if (strncmp(mark, ":z", 2) != 0 || croc_types[in->type].is_complex) {
            read.is_const[read.count] = strncmp(mark, ":c", 2) == 0;
            read.parameters[read.count++] = parameter;
        }
    }
    return read;
}

static const char *name_of(const dense_parameter *parameter) {
    return parameter->name ? parameter->name : parameter->word;
}

static void print_name(const routine *given) {
    bool is_complex = croc_types[given->in->type].is_complex;
    for (const char *at = given->family->name; *at; at++) {
        if (*at == '(' || *at == '|') {
            at += (*at == '(') == is_complex ? strcspn(at + 1, "|)") + 1 : 0;
        } else if (*at != ')') {
            putchar(*at == '?' ? given->in->letter : *at == '^' ? given->in->single_letter : *at);
        }
    }
}

static void print_type(const char *type, const precision *in, bool is_const) {
    static const char marks[] = "@%^~";
    const char *const meanings[] = {in->element, in->real, in->single, is_const ? "const " : ""};
    for (; *type; type++) {
        const char *mark = strchr(marks, *type);
        printf("%.*s", mark ? (int)strlen(meanings[mark - marks]) : 1, mark ? meanings[mark - marks] : type);
    }
}

static void print_prototype(const routine *given) {
    dense_return returns = given->family->returns;
    printf("%s ", returns == RETURNS_NOTHING ? "void" : returns == RETURNS_NORM ? given->in->real : "magma_int_t");
    print_name(given);
    for (size_t i = 0; i < given->count; i++) {
        printf("%s", i ? ", " : "(");
        print_type(given->parameters[i]->type, given->in, given->is_const[i]);
        printf("%s", name_of(given->parameters[i]));
    }
    printf(")");
}

static void declare(const routine *given) {
    static const char *summary = "";
    summary = given->family->summary ? given->family->summary : summary;
    printf("/** %s */\nMAGMA_EXPORT ", summary);
    print_prototype(given);
    printf(";\n\n");
}

static void describe(const routine *given) {
    uint64_t checked = 0;
    bool takes_queue = false;
    printf("    extern const struct dense_kind dense_%s;\n    static const dense_routine routine = {\"",
           given->family->kind);
    print_name(given);
    printf("\", &dense_%s, %d, %d, .arguments = {", given->family->kind, given->family->trait, given->in->type);
    dense_place places[DENSE_ROLE_COUNT] = {DENSE_ABSENT};
    for (size_t i = 0; i < given->count; i++) {
        const dense_parameter *parameter = given->parameters[i];
        printf("%d, ", parameter->argument);
        checked |= (uint64_t)1 << parameter->argument;
        takes_queue |= strcmp(parameter->word, "queue") == 0;
        if (parameter->place) {
            places[parameter->argument - DENSE_ARRAY] = parameter->place;
        }
    }
    printf("}, .places = {");
    for (int role = DENSE_A; role < DENSE_ROLE_COUNT; role++) {
        printf("%d, ", places[role]);
    }
    printf("}, .takes_queue = %d, .checked = %#llxU};\n", takes_queue, (unsigned long long)checked);
}

static void print_reading(const dense_parameter *parameter) {
    const char *name = name_of(parameter);
    int argument = (int)parameter->argument;
    if (strcmp(parameter->type, "@ ") == 0) {
        printf("    memcpy(&call.%s, &%s, sizeof %s);\n", parameter->member, name, name);
    } else if (parameter->member) {
        printf("    call.%s = %s;\n", parameter->member, name);
    } else if (argument >= DENSE_SIZES) {
        printf("    call.sizes[%d] = %s;\n", argument - DENSE_SIZES, name);
    } else if (argument >= DENSE_ARRAY) {
        printf("    call.arrays[%d] = %s;\n", argument - DENSE_ARRAY, name);
    } else if (argument) {
        printf("    call.numbers[%d] = (int32_t)%s;\n", argument, name);
    }
}

static void define(const routine *given) {
    dense_return returns = given->family->returns;
    print_prototype(given);
    if (returns == RETURNS_BLOCK_SIZE) {
        printf(" {\n    return CROC_PANEL_COLUMNS;\n}\n\n");
        return;
    }
    printf(" {\n");
    describe(given);
    printf("    dense_call call = {.routine = &routine};\n");
    for (size_t i = 0; i < given->count; i++) {
        print_reading(given->parameters[i]);
    }
    printf("    %sdense_serve(&call);\n", returns == RETURNS_INFO ? "return " : "");
    if (returns == RETURNS_NORM) {
        printf("    return (%s)call.norm;\n", given->in->real);
    }
    printf("}\n\n");
}

static void write_file(const char *path, const char *head, void (*visit)(const routine *given), const char *tail) {
    croc_draft draft;
    if (!croc_draft_open(&draft, path)) {
        exit(EXIT_FAILURE);
    }
    FILE *console = stdout;
    stdout = draft.file;
    printf("%s", head);
    for (const dense_family *family = dense_families; family->name; family++) {
        for (const precision *in = precisions; in < precisions + sizeof precisions / sizeof *precisions; in++) {
            if (strchr(family->precisions, in->letter)) {
                const routine read = read_routine(family, in);
                visit(&read);
            }
        }
    }
    printf("%s", tail);
    stdout = console;
    if (!croc_draft_publish(&draft)) {
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: magmagen HEADER WRAPPERS\n");
        return EXIT_FAILURE;
    }
    write_file(
        argv[1],
        "/* The dense, batched and auxiliary routines. An array whose name starts with d is on the device. A routine\n"
        " * that takes no queue returns when it is done. A negative info is minus the position of a bad argument,\n"
        " * or one of MAGMA's errors. A work array of any length from 1 will do. */\n"
        "#ifndef MAGMA_ROUTINES_H\n#define MAGMA_ROUTINES_H\n\n#include \"magma_types.h\"\n\n"
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n",
        declare, "#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    write_file(argv[2], "#include \"call.h\"\n#include \"magma_routines.h\"\n\n#include <string.h>\n\n", define, "");
    return EXIT_SUCCESS;
}
