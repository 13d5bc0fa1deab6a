/* Reads a CSV file as people and spreadsheets save one: a header that names the columns in any order and letter case,
 * then the rows. Commas, semicolons or tabs part the fields. A byte-order mark, any line ending, quotes, blanks, empty
 * rows, lines that start with '#' and a repeated header all make no difference. */
#ifndef CROC_CSV_H
#define CROC_CSV_H

#include <stdbool.h>
#include <stdio.h>

enum { CROC_CSV_LINE_BYTES = 4096, CROC_CSV_FIELDS = 64, CROC_CSV_LINES = 1000000 };

typedef struct {
    const char *title; /* NULL ends the list */
    bool is_required;
} croc_csv_column;

/* The caller sets the first four members, and clears the rest. */
typedef struct {
    FILE *file;
    const char *path;
    const char *prefix; /* of each message */
    const croc_csv_column *columns;

    long line;
    bool has_failed;                     /* the reason is on stderr */
    const char *values[CROC_CSV_FIELDS]; /* one a column; NULL if the header lacks it */

    int places[CROC_CSV_FIELDS], width;
    char separator;
    char text[CROC_CSV_LINE_BYTES];
} croc_csv;

/* Moves to the next row. Returns false at the end of the file, or where it cannot be read further. */
bool croc_csv_next(croc_csv *csv);

/* Prints a line on stderr that starts with the file and the line, and returns false. */
__attribute__((format(printf, 2, 3))) bool croc_csv_report(const croc_csv *csv, const char *format, ...);

#endif
