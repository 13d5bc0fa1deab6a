#include "entry.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const api_precision api_precisions[] = {
    {"-", {UNTYPED, UNTYPED}},      {"h", {CROC_F16, CROC_F16}},   {"s", {CROC_F32, CROC_F32}},
    {"d", {CROC_F64, CROC_F64}},    {"c", {CROC_C32, CROC_F32}},   {"z", {CROC_C64, CROC_F64}},
    {"bf", {CROC_BF16, CROC_BF16}}, {"cs", {CROC_C32, CROC_F32}},  {"zd", {CROC_C64, CROC_F64}},
    {"sc", {CROC_C32, CROC_F32}},   {"dz", {CROC_C64, CROC_F64}},  {"ds", {CROC_F32, CROC_F64}},
    {"hsh", {CROC_F16, CROC_F32}},  {"hss", {CROC_F16, CROC_F32}}, {"tst", {CROC_BF16, CROC_F32}},
    {"tss", {CROC_BF16, CROC_F32}}, {"i", {CROC_I32, CROC_I32}},   {NULL},
};

void api_reject(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("apigen: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static bool is_named(const char *word, const char *name) {
    size_t length = strcspn(word, " !:?=");
    return strlen(name) == length && strncmp(word, name, length) == 0;
}

void api_choose(const api_entry *entry, const char *text, char chosen[API_TEXT_BYTES]) {
    if (strlen(text) >= API_TEXT_BYTES) {
        api_reject("%s: '%s' is too long", entry->family->name, text);
    }
    croc_type type = entry->precision->types[0];
    bool is_complex = type != UNTYPED && croc_types[type].is_complex;
    bool wants_second = false, skips = false;
    for (; *text; text++) {
        if (*text == '(' || *text == '{') {
            skips = wants_second = *text == '(' ? is_complex : entry->form == CROC_BATCHED;
        } else if (strchr("|)}", *text)) {
            skips = *text == '|' && !wants_second;
        } else if (!skips) {
            *chosen++ = *text;
        }
    }
    *chosen = '\0';
}

static const api_parameter *find_word(const api_entry *entry, const char *word) {
    for (size_t i = 0; i < 2 && entry->face->vocabularies[i]; i++) {
        for (const api_parameter *known = entry->face->vocabularies[i]; known->name; known++) {
            if (is_named(word, known->name)) {
                return known;
            }
        }
    }
    api_reject("%s: the word '%s' is not in the vocabulary of %s", entry->family->name, word, entry->face->name);
}

static api_argument read_argument(const api_entry *entry, const char *word) {
    size_t marked = strcspn(word, "=");
    bool has_second_type = memchr(word, ':', marked);
    api_argument read = {find_word(entry, word), &entry->face->types[entry->precision->types[has_second_type]],
                         memchr(word, '!', marked), has_second_type, memchr(word, '?', marked)};
    if (word[marked] && snprintf(read.own_type, API_TYPE_BYTES, "%s", word + marked + 1) >= API_TYPE_BYTES) {
        api_reject("%s: the type of '%s' is too long", entry->family->name, word);
    }
    return read;
}

static void read_arguments(api_entry *entry) {
    char words[API_TEXT_BYTES], *rest = NULL;
    api_choose(entry, entry->family->parameters, words);
    entry->count = 0;
    for (const char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        const api_argument read = read_argument(entry, word);
        api_kind kind = read.parameter->kind;
        if (entry->count == API_MAX_ARGUMENTS) {
            api_reject("%s: '%s' is one parameter too many", entry->family->name, word);
        }
        if (kind == RETURNED) {
            entry->returned = read;
        } else if (kind != OMITTED && (kind != STRIDE || entry->form == CROC_STRIDED) &&
                   (kind != COUNT || entry->form != CROC_PLAIN)) {
            entry->arguments[entry->count++] = read;
        }
    }
}

static void read_precision(api_entry *entry, const char *word) {
    entry->precision = entry->face->precisions ? entry->face->precisions : api_precisions;
    while (entry->precision->name && !is_named(word, entry->precision->name)) {
        entry->precision++;
    }
    if (!entry->precision->name) {
        api_reject("%s: the precisions '%s' start with an unknown one", entry->family->name, word);
    }
}

static void visit_variant(api_entry *entry, api_visitor *visit, void *context) {
    char pattern[API_TEXT_BYTES];
    api_choose(entry, entry->family->name, pattern);
    croc_expand_name(entry->name, entry->face->prefix, pattern, entry->precision->name, entry->form, entry->is_64);
    read_arguments(entry);
    visit(entry, context);
}

/* `sonames` are those that have the family. */
static void visit_variants(api_entry *entry, unsigned sonames, api_visitor *visit, void *context) {
    const api_face *face = entry->face;
    unsigned forms = entry->family->forms ? entry->family->forms : face->forms ? face->forms : PLAIN;
    unsigned widths = (forms & WITH_64) && (sonames & face->sonames_with_64) ? 2 : 1;
    for (const char *word = entry->family->precisions; word; word = strchr(word, ' ')) {
        word += *word == ' ';
        read_precision(entry, word);
        for (unsigned variant = 0; variant < CROC_FORM_COUNT * widths; variant++) {
            entry->form = variant / widths;
            entry->is_64 = variant % widths != 0;
            if (forms & 1U << entry->form) {
                visit_variant(entry, visit, context);
            }
        }
    }
}

static void walk(const api_face *face, unsigned sonames, bool visits_variants, api_visitor *visit, void *context) {
    size_t row = 0;
    const char *doc = "";
    for (const api_family *const *table = face->tables; *table; table++) {
        for (const api_family *family = *table; family->name; family++) {
            unsigned having = family->sonames ? family->sonames & sonames : sonames;
            doc = family->doc ? family->doc : doc;
            if (!having) {
                continue;
            }
            api_entry entry = {face, family, doc, row++, .form = CROC_STRIDED};
            if (visits_variants) {
                visit_variants(&entry, having, visit, context);
            } else {
                read_precision(&entry, family->precisions);
                visit_variant(&entry, visit, context);
            }
        }
    }
}

void api_visit_entries(const api_face *face, unsigned sonames, api_visitor *visit, void *context) {
    walk(face, sonames, true, visit, context);
}

void api_visit_families(const api_face *face, unsigned sonames, api_visitor *visit, void *context) {
    walk(face, sonames, false, visit, context);
}

const char *api_spelling(const api_argument *argument) {
    return argument->parameter->spelling ? argument->parameter->spelling : argument->parameter->name;
}
