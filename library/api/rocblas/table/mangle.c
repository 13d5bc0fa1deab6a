#include "mangle.h"

#include "rocblas_table.h"
#include "template.h"

#include <ctype.h>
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
    api_reject("cannot mangle '%s' after '%.*s'", state->next, (int)state->length, state->symbol);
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

/* The patterns of a template's arguments. */
static const char *const argument_types[][2] = {
    {"T", "@element@"},
    {"real", "@second@"},
    {"false", "Lb0E"},
    {"true", "Lb1E"},
    {"is_batched", "Lb@is_batched@E"},
    {"const_T", "K@element@"},
    {"T*", "P@element@"},
    {"const_T*", "PK@element@"},
    {"const_real*", "PK@second@"},
    {"in", "@if is_batched@PK@end@PK@element@"},
    {"out", "@if is_batched@PK@end@P@element@"},
    {"*in", "@if is_batched@KP@end@K@element@"},
    {"*in_mutable", "@if is_batched@PK@end@@element@"},
    {"*out", "@if is_batched@KP@end@@element@"},
};

static const char *type_of_argument(const char *word) {
    for (size_t i = 0; i < sizeof argument_types / sizeof *argument_types; i++) {
        if (strcmp(argument_types[i][0], word) == 0) {
            return argument_types[i][1];
        }
    }
    api_reject("'%s' is no argument of a template", word);
}

/* A template has "I", its arguments, "E" and its result before the parameters, and its name takes the first number. */
static void bind_symbol(const api_entry *entry) {
    bool is_template = entry->family->cpp;
    char words[API_TEXT_BYTES], pattern[MAX_BYTES] = "", *rest = NULL;
    api_choose(entry, is_template ? entry->family->cpp : "", words);
    int length = 0;
    for (const char *word = strtok_r(words, " ", &rest); word && length < MAX_BYTES;
         word = strtok_r(NULL, " ", &rest)) {
        length += snprintf(pattern + length, (size_t)(MAX_BYTES - length), isdigit(*word) ? "Li%sE" : "%s",
                           isdigit(*word) ? word : type_of_argument(word));
    }
    api_bind("template_arguments", "%s", pattern);
    char *types = api_expanded("@if cpp@I@template_arguments@E@if result=size_t@m@else@15rocblas_status_@end@@end@"
                               "@for parameter@@type@@end@");
    mangler state = {.next = types, .known_count = is_template};
    while (*state.next) {
        read_type(&state);
    }
    api_bind("symbol", "_Z%zu%s%.*s", strlen(entry->name), entry->name, (int)state.length, state.symbol);
    free(types);
}

static const char *spell_type(FILE *out, const char *mangled);

static const char *spell_name(FILE *out, const char *mangled) {
    char *name = NULL;
    size_t length = strtoul(mangled, &name, 10);
    fwrite(name, 1, length, out);
    const char *next = name + length;
    if (*next != 'I') {
        return next;
    }
    next++;
    for (const char *separator = "<"; *next != 'E'; separator = ", ") {
        fputs(separator, out);
        next = spell_type(out, next);
    }
    fputc('>', out);
    return next + 1;
}

/* Writes the C++ for the type at the start of `mangled`, and returns what follows it. */
static const char *spell_type(FILE *out, const char *mangled) {
    static const char *const simple_types[][2] = {{"v", "void"},    {"b", "bool"},   {"i", "rocblas_int"},
                                                  {"l", "int64_t"}, {"m", "size_t"}, {"T_", "T"},
                                                  {"T0_", "U"}};
    if (*mangled == 'P' || *mangled == 'K') {
        const char *next = spell_type(out, mangled + 1);
        fputs(*mangled == 'P' ? " *" : " const", out);
        return next;
    }
    if (*mangled == 'N') { /* a member of a class */
        fputs("typename ", out);
        const char *member = spell_name(out, mangled + 1);
        fputs("::", out);
        return spell_name(out, member) + 1;
    }
    if (isdigit(*mangled)) {
        return spell_name(out, mangled);
    }
    for (size_t i = 0; i < sizeof simple_types / sizeof *simple_types; i++) {
        size_t length = strlen(simple_types[i][0]);
        if (strncmp(mangled, simple_types[i][0], length) == 0) {
            fputs(simple_types[i][1], out);
            return mangled + length;
        }
    }
    api_reject("cannot spell '%s'", mangled);
}

/* Enumerations travel as int, and rocBLAS gives a template parameter by value only where it is a pointer. */
static void bind_types(bool is_declared) {
    char *type = api_expanded("@type@"), spelt[API_TEXT_BYTES] = "";
    api_bind("c_type", "%s", strchr("PT", *type) ? "void *" : *type == 'l' ? "int64_t" : *type == 'b' ? "bool" : "int");
    FILE *out = is_declared ? fmemopen(spelt, sizeof spelt, "w") : NULL;
    if (out) {
        spell_type(out, type);
        fclose(out);
        api_bind("cpp_type", "%s", spelt);
    }
    free(type);
}

void bind_mangled(const api_entry *entry, const api_argument *argument) {
    const api_family *row = entry->family;
    bool shares_template = row > entry->face->tables[0] && strcmp(row[-1].name, row->name) == 0;
    bool is_declared = row->sonames != SO_0 && !shares_template && *entry->precision->name == *row->precisions;
    if (argument) {
        bind_types(is_declared);
    } else {
        api_bind("is_declared", "%d", is_declared);
        api_bind("has_two_types", "%d", row->cpp && strchr(row->cpp, ' '));
        bind_symbol(entry);
    }
}
