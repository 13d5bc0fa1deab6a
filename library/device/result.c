#include "result.h"

#include <stdarg.h>
#include <stdio.h>

enum { LINE_BYTES = 8192 };

croc_result croc_fail(croc_result result, const char *format, ...) {
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    /* In one piece, since the ranks of a job share their stderr. */
    fprintf(stderr, "crocBLAS: %s\n", line);
    return result;
}
