/* The file that rocblas-gemm-tune writes and ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH names. docs/tuning.md describes it. */
#ifndef CROC_OVERRIDES_H
#define CROC_OVERRIDES_H

#include "csv.h"
#include "table_format.h"

enum { CROC_OVERRIDES_VERSION = 1, CROC_MOST_OVERRIDES = 100000 };

/* The strings last until the next row is read. */
typedef struct {
    const char *target;
    const char *kernel; /* "" leaves the choice to the library */
    croc_tuned tuned;   /* but for its kernel */
} croc_override;

/* The caller opens and closes the file. */
void croc_overrides_begin(croc_csv *csv, FILE *file, const char *path, const char *prefix);

/* Moves to the next sound row. Each other row is reported, and adds one to `*faults`. */
bool croc_overrides_next(croc_csv *csv, croc_override *row, size_t *faults);

void croc_overrides_write_header(FILE *file);

/* The times, of the row's choice and of the library's own, are for people to read. */
void croc_overrides_write(FILE *file, const croc_override *row, double us, double default_us);

/* CROC_TYPE_COUNT for an unknown name. They are rocBLAS's, such as f32_r. */
croc_type croc_override_type(const char *name);

#endif
