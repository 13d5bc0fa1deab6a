#include "faults.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local jmp_buf *catcher;
static _Thread_local char message[FAULT_BYTES];

const char *fault_of(void (*action)(void *argument), void *argument) {
    jmp_buf here;
    if (setjmp(here)) {
        catcher = NULL;
        return message;
    }
    catcher = &here;
    action(argument);
    catcher = NULL;
    return NULL;
}

__attribute__((format(printf, 2, 0))) static void print_at(origin where, const char *format, va_list arguments) {
    fflush(stdout);
    flockfile(stderr);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    if (where.file) {
        fprintf(stderr, "%s:%ld: ", where.file, where.line);
    }
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
}

void warn_at(origin where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_at(where, format, arguments);
    va_end(arguments);
}

void die_at(origin where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (catcher) {
        vsnprintf(message, sizeof message, format, arguments);
    } else {
        print_at(where, format, arguments);
    }
    va_end(arguments);
    if (catcher) {
        longjmp(*catcher, 1);
    }
    exit(EXIT_FAILURE);
}
