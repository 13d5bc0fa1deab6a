/* A file may look up 100,000 names, so they are sorted once. */
#include "aliases.h"

#include "counts.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static entry_alias *aliases;
static size_t alias_count;

static entry_alias *add(const blas_entry *entry, bool has_precision) {
    aliases = host_grow(aliases, alias_count, sizeof *aliases);
    aliases[alias_count] = (entry_alias){"", entry, has_precision, alias_count};
    return &aliases[alias_count++];
}

static void add_entry(const blas_entry *entry) {
    const char *own = entry->bench_name;
    append(add(entry, false)->name, MAX_ENTRY_NAME, "%s", own);
    /* AMD's bench also takes "dot" and "ger" for complex types. */
    if (strncmp(own, "dotu", 4) == 0 || strncmp(own, "geru", 4) == 0) {
        append(add(entry, false)->name, MAX_ENTRY_NAME, "%.3s%s", own, own + 4);
    }
    size_t length = strlen(entry->name) - (entry->is_64 ? strlen("_64") : 0);
    if (length != strlen(own) || strncmp(entry->name, own, length) != 0) {
        append(add(entry, true)->name, MAX_ENTRY_NAME, "%.*s", (int)length, entry->name);
    }
}

static int by_name(const void *name, const void *alias) {
    return strcasecmp(name, ((const entry_alias *)alias)->name);
}

static int by_name_and_place(const void *left, const void *right) {
    const entry_alias *a = left;
    const entry_alias *b = right;
    int order = by_name(a->name, b);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static void list_aliases(void) {
    for (routine_id id = 0; id < routine_count(); id++) {
        const blas_routine *routine = routine_at(id);
        int count = routine_columns(id) ? routine->count : 0;
        for (int i = 0; i < count; i++) {
            add_entry(&routine->entries[i]);
        }
    }
    qsort(aliases, alias_count, sizeof *aliases, by_name_and_place);
}

alias_range aliases_named(const char *name) {
    if (!aliases) {
        list_aliases();
    }
    const entry_alias *found = bsearch(name, aliases, alias_count, sizeof *aliases, by_name);
    alias_range range = {found ? found : aliases, found ? found : aliases};
    while (range.first > aliases && by_name(name, range.first - 1) == 0) {
        range.first--;
    }
    while (range.end < aliases + alias_count && by_name(name, range.end) == 0) {
        range.end++;
    }
    return range;
}
