#include "routine.h"

#include "words.h"

#include <stdio.h>
#include <stdlib.h>

static _Noreturn void reject(const netlib_family *family, const char *word) {
    fprintf(stderr, "Netlib table: family %s: unknown or surplus word at '%s'\n", family->name, word);
    exit(EXIT_FAILURE);
}

static routine read_routine(const netlib_family *family, const char *precision_name, size_t row) {
    const netlib_precision *precision = netlib_precisions;
    while (precision->name && !is_word(precision_name, precision->name)) {
        precision++;
    }
    if (!precision->name) {
        reject(family, precision_name);
    }
    routine read = {family, row, .type = precision->types[0]};
    int before = (int)strcspn(family->name, "?");
    snprintf(read.name, sizeof read.name, "%.*s%s%s", before, family->name, precision->name, family->name + before + 1);
    for (const char *word = family->parameters; *word; word = next_word(word)) {
        const netlib_parameter *parameter = netlib_parameters;
        while (parameter->name && !is_word(word, parameter->name)) {
            parameter++;
        }
        if (!parameter->name || read.count == NETLIB_MAX_ARGUMENTS) {
            reject(family, word);
        }
        char mark = word[strcspn(word, " !:")];
        const argument given = {parameter, parameter->passing == INDEX ? CROC_I32 : precision->types[mark == ':'],
                                mark == '!'};
        *(parameter->role == NETLIB_RESULT ? &read.result : &read.arguments[read.count++]) = given;
        read.has_addend |= parameter->passing == ADDEND;
    }
    return read;
}

void visit_routines(const netlib_family *families, void (*visit)(const routine *given)) {
    size_t row = 0;
    for (const netlib_family *family = families; family->name; family++) {
        for (const char *word = family->precisions; *word; word = next_word(word)) {
            const routine read = read_routine(family, word, row++);
            visit(&read);
        }
    }
}

void begin_descriptor(const routine *given) {
    unsigned roles = given->result.parameter ? 1U << NETLIB_RESULT : 0;
    unsigned written_roles = roles;
    unsigned checked = 0;
    printf("    {\"%s\", %d, %uU, %d, %d, .arguments = {", given->name, given->family->kind, given->family->traits,
           given->type, given->result.type);
    for (const argument *each = given->arguments; each < given->arguments + given->count; each++) {
        const netlib_parameter *parameter = each->parameter;
        unsigned number = parameter->argument + (parameter->argument == NETLIB_STEP ? parameter->role : 0);
        printf("%u, ", number);
        checked |= 1U << number;
        if (parameter->passing == ARRAY || parameter->passing == CELL) {
            roles |= 1U << parameter->role;
            written_roles |= (unsigned)each->is_written << parameter->role;
        }
    }
    printf("},\n     .roles = %uU, .written_roles = %uU, .checked = %uU,\n", roles, written_roles, checked);
}
