/* What templates see of the tables. The variable `face` names the face whose lists are meant, `soname` the library
 * whose functions are wanted, and `only_precision`, unless it is empty, their precision.
 *
 *   @for precision@  each that the face knows
 *   @for family@     each row, as its first precision and its strided form have it
 *   @for function@   each function, or within a family, each of that family
 *   @for parameter@  each of the family or function
 *   @for family_parameter@ within a function within a family, each of the family
 *   @for returned@   its RETURNED word, if it has one */
#include "template.h"

#include <stdlib.h>
#include <string.h>

enum { PARAMETERS_A_LINE = 4 };

#define NAMED(kind) [kind] = #kind

static const char *const kind_names[API_KIND_COUNT] = {
    NAMED(FIXED), NAMED(INTEGER), NAMED(STRIDE),       NAMED(COUNT),         NAMED(OPTION),  NAMED(SCALAR),
    NAMED(INDEX), NAMED(OPERAND), NAMED(HOST_OPERAND), NAMED(POINTER_ARRAY), NAMED(RETURNED)};

static const api_entry *current, *enclosing; /* of the innermost loop over families or functions, and the next */

void api_bind_emitters(void) {
    api_bind("soname", "0");
    api_bind("only_precision", "%s", "");
    api_bind("prototype", "@result@ @function@(@parameters@)");
    api_bind("parameters", "@for parameter@@comma@@declaration@@end@@if !count@void@end@");
    api_bind("arguments", "@for parameter@@comma@@name@@end@");
    api_bind("readings", "@for parameter@@if reading@\n    @reading@@end@@end@");
    api_bind("checks", "{@for parameter@@check@, @end@}");
    api_bind("checked", "0@for parameter@ | UINT64_C(1) << (@check@)@end@");
}

static const char *either(const char *first, const char *second) {
    return first ? first : second ? second : "";
}

static void bind_element(const api_face *face, croc_type type) {
    api_bind("element", "%s", either(face->types[type].c_name, NULL));
    api_bind("datatype", "%s", either(face->types[type].datatype, NULL));
    api_bind("croc_type", "%d", type);
    api_bind("is_complex", "%d", type != UNTYPED && croc_types[type].is_complex);
}

static void bind_precision(const api_face *face, const api_precision *precision) {
    croc_type type = precision->types[0];
    api_bind("precision", "%s", precision->name);
    api_bind("precision_index", "%td", precision - (face->precisions ? face->precisions : api_precisions));
    api_bind("second", "%s", either(face->types[precision->types[1]].c_name, NULL));
    api_bind("second_datatype", "%s", either(face->types[precision->types[1]].datatype, NULL));
    api_bind("compute", "%d", type == UNTYPED ? type : croc_types[type].accumulator);
    bind_element(face, type);
}

static void bind_argument(const api_entry *entry, const api_argument *given, size_t index) {
    const api_parameter *word = given->parameter, *kind = &entry->face->kinds[word->kind];
    api_bind("kind", "%s", kind_names[word->kind]);
    api_bind("index", "%zu", index);
    api_bind("comma", "%s", index % PARAMETERS_A_LINE ? ", " : index ? ",\n    " : "");
    api_bind("name", "%s", api_spelling(given));
    api_bind("member", "%s", either(word->member, word->name));
    api_bind("doc", "%s", either(word->doc, NULL));
    api_bind("is_written", "%d", given->is_written);
    api_bind("const", "%s", given->is_written ? "" : "const ");
    api_bind("is_second", "%d", given->has_second_type);
    api_bind("is_optional", "%d", given->is_optional);
    bind_element(entry->face, (croc_type)(given->type - entry->face->types));
    api_bind("type", "%s", *given->own_type ? given->own_type : either(word->type, kind->type));
    api_bind("check", "%s", either(word->check, kind->check ? kind->check : "0"));
    api_bind("reading", "%s", either(word->reading, kind->reading));
    char *type = api_expanded("@type@");
    api_bind("declaration", "%s%s@name@", type, *type && strchr("*&.", type[strlen(type) - 1]) ? "" : " ");
    free(type);
    if (entry->face->bind) {
        entry->face->bind(entry, given);
    }
}

static void run_entry(const api_entry *entry, void *block) {
    const api_family *family = entry->family;
    char *only = api_expanded("@only_precision@");
    bool is_wanted = (!*only || strcmp(only, entry->precision->name) == 0) && (!current || current->family == family);
    free(only);
    if (!is_wanted) {
        return;
    }
    enclosing = current;
    current = entry;
    api_bind("function", "%s", entry->name);
    api_bind("stem", "%s", entry->name + strlen(entry->face->prefix));
    api_bind("family", "%s", family->name);
    api_bind("row", "%zu", entry->row);
    api_bind("core", "%s", either(family->core, NULL));
    api_bind("words", "%s", family->parameters);
    api_bind("doc", "%s", entry->doc);
    api_bind("traits", "%u", family->traits);
    api_bind("cpp", "%s", either(family->cpp, NULL));
    api_bind("form", "%u", entry->form);
    api_bind("is_batched", "%d", entry->form == CROC_BATCHED);
    api_bind("is_strided", "%d", entry->form == CROC_STRIDED);
    api_bind("is_64", "%d", entry->is_64);
    api_bind("count", "%zu", entry->count);
    api_bind("returns", "%d", entry->returned.parameter != NULL);
    api_bind("result", "%s", entry->returned.parameter ? "@for returned@@type@@end@" : entry->face->returned);
    bind_precision(entry->face, entry->precision);
    for (const api_trait *trait = entry->face->traits; trait && trait->name; trait++) {
        api_bind(trait->name, "%d", (family->traits & trait->bit) != 0);
    }
    if (entry->face->bind) {
        entry->face->bind(entry, NULL);
    }
    api_run(block);
    current = enclosing;
    enclosing = NULL;
}

static const api_face *chosen_face(void) {
    char *name = api_expanded("@face@");
    const api_face *const *face = api_faces;
    while (*face && strcmp((*face)->name, name) != 0) {
        face++;
    }
    if (!*face) {
        api_reject("there is no face '%s'", name);
    }
    free(name);
    return *face;
}

static unsigned chosen_sonames(void) {
    char *number = api_expanded("@soname@");
    unsigned sonames = 1U << (strtoul(number, NULL, 10) % 32);
    free(number);
    return sonames;
}

static void run_arguments(const api_entry *entry, const api_block *block) {
    for (size_t i = 0; i < entry->count; i++) {
        bind_argument(entry, &entry->arguments[i], i);
        api_run(block);
    }
}

bool api_run_list(const char *name, const api_block *block) {
    if (strcmp(name, "precision") == 0) {
        const api_face *face = chosen_face();
        for (const api_precision *each = face->precisions ? face->precisions : api_precisions; each->name; each++) {
            bind_precision(face, each);
            api_run(block);
        }
    } else if (strcmp(name, "family") == 0) {
        api_visit_families(chosen_face(), chosen_sonames(), run_entry, (void *)block);
    } else if (strcmp(name, "function") == 0) {
        api_visit_entries(chosen_face(), chosen_sonames(), run_entry, (void *)block);
    } else if (current && strcmp(name, "parameter") == 0) {
        run_arguments(current, block);
    } else if (enclosing && strcmp(name, "family_parameter") == 0) {
        run_arguments(enclosing, block);
    } else if (!current || strcmp(name, "returned") != 0) {
        return false;
    } else if (current->returned.parameter) {
        bind_argument(current, &current->returned, 0);
        api_run(block);
    }
    return true;
}
