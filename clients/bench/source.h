/* The text of a file of problems, with the files that it includes put in their places, as AMD's tools do it. */
#ifndef BENCH_SOURCE_H
#define BENCH_SOURCE_H

#include "options.h"

/* Lines that follow each other in one file. */
typedef struct {
    long first_line; /* in the whole text, from 1 */
    origin where;    /* of that line. The name lasts until the next source is read */
} source_piece;

typedef struct {
    char *text; /* with a zero after it */
    size_t size;
    source_piece *pieces;
    size_t piece_count;
    bool includes_common; /* rocblas_common.yaml, be it there or not, or hipblaslt_common.yaml */
} source;

/* "-" is the standard input. Ends the program on a fault. */
source source_read(const char *path);
void source_free(source *self);

origin source_origin(const source *self, long line);
bool is_common_file(const char *path);

/* Where the next line starts. A line ends with LF, CRLF or CR. */
char *line_after(char *line, const char *end);

#endif
