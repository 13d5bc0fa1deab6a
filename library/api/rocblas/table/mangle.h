/* The part of the Itanium C++ ABI's name mangling that rocBLAS's templates need, both ways. */
#ifndef CROC_MANGLE_H
#define CROC_MANGLE_H

#include "entry.h"

/* Gives a function its `symbol`, `has_two_types`, and `is_declared` if the header has its template by this instance.
 * Gives a parameter its `c_type`, and if so its `cpp_type`, in which the template's parameters are T and U. */
void bind_mangled(const api_entry *entry, const api_argument *argument);

#endif
