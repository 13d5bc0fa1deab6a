#include "result.h"

#include <stdarg.h>
#include <stdio.h>

croc_result croc_fail(croc_result result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("crocBLAS: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
    return result;
}
