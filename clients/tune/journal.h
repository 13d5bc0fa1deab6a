/* The override file. Each result is added as soon as it is known, so the file is also what a later run resumes from. */
#ifndef TUNE_JOURNAL_H
#define TUNE_JOURNAL_H

#include "overrides.h"
#include "stored_rows.h"

typedef struct {
    croc_tuned problem;
    char *kernel; /* "" if the library's choice stands */
    size_t place; /* in the file */
} journal_row;

typedef struct {
    FILE *file; /* holds the lock of a plain file, or is the stream */
    const char *path, *target;
    journal_row *rows; /* of this target. The first `sorted` are in the order of their problems, each problem once */
    size_t count, sorted;
    size_t stored; /* the file's rows, of every target */
    bool is_stream, has_header;
} journal;

/* A null path is standard output. Ends the program, and leaves the file as it is, if it has a fault. */
journal journal_open(const char *path, const char *target);
void journal_close(journal *self);

/* The problem's latest row from before this run, or NULL. */
const journal_row *journal_find(const journal *self, const croc_tuned *problem);

/* Ends the program if the library would not read one more row. */
void journal_require_room(const journal *self);
void journal_add(journal *self, const croc_tuned *problem, const char *kernel, double us, double default_us);

/* Adds the rows that name a kernel to a file for kernelgen's --exact. */
bool journal_store_exact(journal *self, const stored_file *file);

#endif
