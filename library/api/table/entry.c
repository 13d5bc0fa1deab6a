#include "entry.h"

#include "words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void reject(const api_family *family, const char *why, const char *word) {
    fprintf(stderr, "API table: family %s: %s '%.*s'\n", family->name, why, (int)strcspn(word, " "), word);
    exit(EXIT_FAILURE);
}

static void read_arguments(api_entry *entry) {
    unsigned form = 1U << entry->form;
    entry->count = 0;
    for (const char *word = entry->family->parameters; *word; word = next_word(word)) {
        const api_parameter *parameter = api_parameters;
        while (parameter->name && !is_word(word, parameter->name)) {
            parameter++;
        }
        if (!parameter->name || entry->count == API_MAX_ARGUMENTS) {
            reject(entry->family, parameter->name ? "too many parameters at" : "unknown parameter", word);
        }
        if ((parameter->kind == STRIDE && form != STRIDED) || (parameter->kind == COUNT && form == PLAIN)) {
            continue;
        }
        size_t length = strcspn(word, " ");
        bool has_second_type = memchr(word, ':', length) != NULL;
        entry->arguments[entry->count++] = (api_argument){parameter, entry->precision->types[has_second_type],
                                                          memchr(word, '!', length) != NULL, has_second_type};
    }
}

static void read_precision(api_entry *entry, const char *word) {
    entry->precision = api_precisions;
    while (entry->precision->name && !is_word(word, entry->precision->name)) {
        entry->precision++;
    }
    if (!entry->precision->name) {
        reject(entry->family, "unknown precision", word);
    }
}

static void visit_variant(api_entry *entry, api_visitor *visit, void *context) {
    croc_expand_name(entry->name, sizeof entry->name, entry->family->name, entry->precision->name, entry->form,
                     entry->is_wide);
    read_arguments(entry);
    visit(entry, context);
}

static void visit_family(api_entry *entry, unsigned sonames, api_visitor *visit, void *context) {
    const api_family *family = entry->family;
    unsigned widths = (family->forms & WIDE) && (family->sonames & sonames & SINCE_SO_4) ? 2 : 1;
    for (const char *word = family->precisions; *word; word = next_word(word)) {
        read_precision(entry, word);
        for (unsigned variant = 0; variant < API_FORM_COUNT * widths; variant++) {
            entry->form = variant / widths;
            entry->is_wide = variant % widths != 0;
            if (family->forms & 1U << entry->form) {
                visit_variant(entry, visit, context);
            }
        }
    }
}

static void walk(unsigned sonames, bool visits_variants, api_visitor *visit, void *context) {
    size_t row = 0;
    for (const api_family *const *table = api_tables; *table; table++) {
        for (const api_family *family = *table; family->name; family++) {
            if (!(family->sonames & sonames)) {
                continue;
            }
            api_entry entry = {family, row++, .form = CROC_STRIDED};
            if (visits_variants) {
                visit_family(&entry, sonames, visit, context);
            } else {
                read_precision(&entry, family->precisions);
                visit_variant(&entry, visit, context);
            }
        }
    }
}

void api_visit_entries(unsigned sonames, api_visitor *visit, void *context) {
    walk(sonames, true, visit, context);
}

void api_visit_families(unsigned sonames, api_visitor *visit, void *context) {
    walk(sonames, false, visit, context);
}

const char *api_spelling(const api_argument *argument) {
    return argument->parameter->spelling ? argument->parameter->spelling : argument->parameter->name;
}
