/* The files that a face logs its calls to. All threads and handles share these. */
#ifndef CROC_LOG_FILE_H
#define CROC_LOG_FILE_H

#include <stddef.h>

enum { CROC_LINE_BYTES = 2048 };

typedef struct {
    size_t length;
    char text[CROC_LINE_BYTES];
} croc_line;

__attribute__((format(printf, 2, 3))) void croc_line_add(croc_line *line, const char *format, ...);

/* The descriptor of the file that `variable` names, or else `fallback`, or else of stderr. It stays open. */
int croc_log_open(const char *variable, const char *fallback);

/* Ends the line, and writes it in one piece. */
void croc_log_write(int file, croc_line *line);

/* Counts the start of a profile's line, which will be written once, with its count and `ending`, a constant. */
void croc_profile_count(int file, const croc_line *line, const char *ending);

/* Writes and forgets what has been counted. */
void croc_profile_flush(void);

#endif
