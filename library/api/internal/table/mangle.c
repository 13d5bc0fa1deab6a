#include "mangle.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Substitutions of one digit are enough. */
static const char *const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
enum { MAX_KNOWN = 37, MAX_BYTES = 1024 };

typedef struct {
    const char *next;
    char symbol[MAX_BYTES];
    size_t length;
    struct {
        const char *text;
        size_t length;
    } known[MAX_KNOWN];
    size_t known_count;
} mangler;

static _Noreturn void give_up(const mangler *state) {
    fprintf(stderr, "thunkgen: cannot mangle '%s' after '%.*s'\n", state->next, (int)state->length, state->symbol);
    exit(EXIT_FAILURE);
}

static void copy(mangler *state, size_t count) {
    if (count > strlen(state->next) || state->length + count + sizeof "S0_" > MAX_BYTES) {
        give_up(state);
    }
    memcpy(state->symbol + state->length, state->next, count);
    state->length += count;
    state->next += count;
}

static void copy_name(mangler *state) {
    char *letters = NULL;
    size_t count = strtoul(state->next, &letters, 10);
    copy(state, (size_t)(letters - state->next) + count);
}

/* What was read since `start` has been written from `mark`. Learns it, or if it is known, refers to it instead. */
static void substitute(mangler *state, const char *start, size_t mark) {
    size_t length = (size_t)(state->next - start);
    for (size_t i = 0; i < state->known_count; i++) {
        if (state->known[i].length == length && memcmp(state->known[i].text, start, length) == 0) {
            state->length = mark + (size_t)sprintf(state->symbol + mark, "S%.*s_", i > 0, digits + (i ? i - 1 : 0));
            return;
        }
    }
    if (state->known_count == MAX_KNOWN) {
        give_up(state);
    }
    state->known[state->known_count].text = start;
    state->known[state->known_count++].length = length;
}

static void read_type(mangler *state) {
    const char *start = state->next;
    size_t mark = state->length;
    if (islower(*start) || *start == 'L' || *start == 'D') { /* built-in types and values are never substituted */
        copy(state, islower(*start) ? 1 : strcspn(start, "E_") + 1);
        return;
    }
    if (*start == 'I') {
        copy(state, 1);
        while (*state->next != 'E') {
            read_type(state);
        }
        copy(state, 1);
        return;
    }
    if (*start == 'P' || *start == 'K') {
        copy(state, 1);
        read_type(state);
    } else if (*start == 'T') {
        copy(state, strcspn(start, "_") + 1);
    } else if (*start == 'N') { /* a member of a class */
        copy(state, 1);
        read_type(state);
        copy_name(state);
        copy(state, 1);
    } else if (isdigit(*start)) {
        copy_name(state);
        if (*state->next == 'I') {
            substitute(state, start, mark);
            read_type(state);
        }
    } else {
        give_up(state);
    }
    substitute(state, start, mark);
}

void print_mangled(const char *name, const char *types) {
    /* A template's own name takes the first number. */
    mangler state = {.next = types, .known_count = *types == 'I'};
    while (*state.next) {
        read_type(&state);
    }
    printf("_Z%zu%s%.*s", strlen(name), name, (int)state.length, state.symbol);
}
