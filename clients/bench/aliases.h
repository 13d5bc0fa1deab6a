/* The names by which users call the entry points that the bench can time. */
#ifndef BENCH_ALIASES_H
#define BENCH_ALIASES_H

#include "routine.h"

/* No name has the ending _64. */
typedef struct {
    char name[MAX_ENTRY_NAME];
    const blas_entry *entry;
    bool has_precision; /* as "sgemm" has, and "gemm" has not */
    size_t place;       /* in the API table's order */
} entry_alias;

typedef struct {
    const entry_alias *first, *end;
} alias_range;

/* Those with this name, in any letter case. */
alias_range aliases_named(const char *name);

#endif
