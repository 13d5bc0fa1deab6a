/* The override file. Each result is added as soon as it is known, so the file is also what a later run resumes from. */
#ifndef TUNE_JOURNAL_H
#define TUNE_JOURNAL_H

#include "overrides.h"

typedef struct {
    croc_tuned problem;
    char *kernel; /* "" if the library's choice stands */
} journal_row;

typedef struct {
    FILE *file;
    const char *path, *target;
    journal_row *rows; /* of this target */
    size_t count;
    bool is_resumed, has_header;
} journal;

/* A null path is standard output. Ends the program, and leaves the file as it is, if it has a fault. */
journal journal_open(const char *path, const char *target);
void journal_close(journal *self);

/* The problem's latest row, or NULL. */
const journal_row *journal_find(const journal *self, const croc_tuned *problem);
void journal_add(journal *self, const croc_tuned *problem, const char *kernel, double us, double default_us);

/* Writes the rows that name a kernel as a file for kernelgen's --exact. */
void journal_write_logic(const journal *self, const char *path, const char *source);

/* Orders problems by all but their kernel and splits. */
int compare_problems(const croc_tuned *a, const croc_tuned *b);

#endif
