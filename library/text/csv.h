/* Reads a CSV file as people and spreadsheets save one: a header that names the columns in any order and letter case,
 * then the rows. Commas, semicolons or tabs part the fields. A byte-order mark, any line ending, quotes, blanks, empty
 * rows, comments and a repeated header all make no difference. A comment is a line that starts with '#'. */
#ifndef CROC_CSV_H
#define CROC_CSV_H

#include <stdbool.h>
#include <stdio.h>

enum { CROC_CSV_LINE_BYTES = 4096, CROC_CSV_FIELDS = 64, CROC_CSV_LINES = 1000000 };

/* Text is optional. It keeps the blanks within its quotes, and is read as croc_csv_write_text writes it. */
typedef enum { CROC_CSV_OPTIONAL, CROC_CSV_REQUIRED, CROC_CSV_TEXT } croc_csv_kind;

typedef struct {
    const char *title; /* NULL ends the list */
    croc_csv_kind kind;
} croc_csv_column;

/* The caller sets the first four members, and clears the rest. */
typedef struct {
    FILE *file;
    const char *path;
    const char *prefix; /* of each message */
    const croc_csv_column *columns;

    long line;                           /* on which the row starts */
    bool has_failed;                     /* the reason is on stderr */
    const char *values[CROC_CSV_FIELDS]; /* one a column; NULL if the header lacks it */
    long row_line;                       /* of those values, after the file has ended too */

    long lines_read;
    int places[CROC_CSV_FIELDS], width;
    char separator;
    char text[CROC_CSV_LINE_BYTES];
} croc_csv;

/* Moves to the next row. Returns false at the end of the file, or where it cannot be read further. */
bool croc_csv_next(croc_csv *csv);

/* Prints a line on stderr that starts with the file and the line, and returns false. */
__attribute__((format(printf, 2, 3))) bool croc_csv_report(const croc_csv *csv, const char *format, ...);

/* Writes a user's text as one field. An apostrophe goes before what a spreadsheet would take for a formula. */
void croc_csv_write_text(FILE *file, const char *text);

#endif
