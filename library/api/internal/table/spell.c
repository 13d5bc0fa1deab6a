#include "spell.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *mangled, *spelt;
} simple_types[] = {{"v", "void"},   {"b", "bool"}, {"i", "rocblas_int"}, {"l", "int64_t"},
                    {"m", "size_t"}, {"T_", "T"},   {"T0_", "U"}};

static const char *spell_name(text *to, const char *mangled) {
    char *name = NULL;
    size_t length = strtoul(mangled, &name, 10);
    append_some(to, name, length);
    const char *next = name + length;
    if (*next != 'I') {
        return next;
    }
    next++;
    for (const char *separator = "<"; *next != 'E'; separator = ", ") {
        append(to, separator);
        next = spell_type(to, next);
    }
    append(to, ">");
    return next + 1;
}

const char *spell_type(text *to, const char *mangled) {
    if (*mangled == 'P' || *mangled == 'K') {
        const char *next = spell_type(to, mangled + 1);
        append(to, *mangled == 'P' ? " *" : " const");
        return next;
    }
    if (*mangled == 'N') { /* a member of a class */
        append(to, "typename ");
        const char *member = spell_name(to, mangled + 1);
        append(to, "::");
        return spell_name(to, member) + 1;
    }
    if (isdigit(*mangled)) {
        return spell_name(to, mangled);
    }
    for (size_t i = 0; i < sizeof simple_types / sizeof *simple_types; i++) {
        size_t length = strlen(simple_types[i].mangled);
        if (strncmp(mangled, simple_types[i].mangled, length) == 0) {
            append(to, simple_types[i].spelt);
            return mangled + length;
        }
    }
    reject("cannot spell", mangled);
}
