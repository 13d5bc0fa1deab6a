/* How the tuner and the calibrator add to the files of exact rows and corrections that kernelgen reads. A file keeps
 * its other rows and its comments. A function that returns false has said why, and has left the file as it was. */
#ifndef KERNELGEN_STORED_ROWS_H
#define KERNELGEN_STORED_ROWS_H

#include "table_format.h"

typedef enum { STORED_EXACT_ROWS, STORED_CORRECTIONS } stored_kind;

typedef struct {
    stored_kind kind;
    const char *path, *target;
    const char *source; /* measured or modelled */
} stored_file;

typedef struct {
    croc_tuned problem;
    const char *kernel;
} exact_row;

/* Whether the file is absent, empty, a stream, or a sound one of this kind, target and source. */
bool stored_file_is_fit(const stored_file *file);

/* Each row replaces those of its problem. They are in the order of compare_problems, with no problem twice. */
bool store_exact_rows(const stored_file *file, const exact_row rows[], size_t count);

/* `rows` is YAML, and replaces the networks of the types that have a bit in `types`. */
bool store_corrections(const stored_file *file, uint64_t types, const char *rows);

/* Orders problems by all but their kernel and splits. */
int compare_problems(const croc_tuned *a, const croc_tuned *b);

#endif
