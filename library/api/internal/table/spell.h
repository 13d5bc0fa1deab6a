/* The way back from the table's mangled types to C++. */
#ifndef CROC_SPELL_H
#define CROC_SPELL_H

#include "text.h"

/* Appends the type at the start of `mangled`, and returns what follows it. Template parameters become T and U. */
const char *spell_type(text *to, const char *mangled);

#endif
