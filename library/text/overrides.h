/* The file that rocblas-gemm-tune writes and ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH names. docs/tuning.md describes it. */
#ifndef CROC_OVERRIDES_H
#define CROC_OVERRIDES_H

#include "csv.h"
#include "table_format.h"

enum { CROC_OVERRIDES_VERSION = 2, CROC_MOST_OVERRIDES = 100000, CROC_OVERRIDE_LINE_BYTES = 512 };

/* The strings last until the next row is read. */
typedef struct {
    const char *target;
    const char *kernel; /* "" leaves the choice to the library */
    croc_tuned tuned;   /* but for its kernel */
    bool cancels;       /* the rows before it, as one with no kernel does from version 2 */
} croc_override;

/* The caller opens and closes the file. */
void croc_overrides_begin(croc_csv *csv, FILE *file, const char *path, const char *prefix);

/* Moves to the next sound row. Each other row is reported, and adds one to `*faults`. */
bool croc_overrides_next(croc_csv *csv, croc_override *row, size_t *faults);

/* After the file's end: whether its very last line is a row that stops before its kernel. */
bool croc_overrides_is_cut_short(const croc_csv *csv);

/* With its line end. */
typedef struct {
    char text[CROC_OVERRIDE_LINE_BYTES];
} croc_override_line;

croc_override_line croc_overrides_header(void);

/* The times, of the row's choice and of the library's own, are for people to read. */
croc_override_line croc_overrides_line(const croc_override *row, double us, double default_us);

/* CROC_TYPE_COUNT for an unknown name. They are rocBLAS's, such as f32_r. */
croc_type croc_override_type(const char *name);

#endif
