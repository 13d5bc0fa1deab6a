#ifndef CROC_CHECK_H
#define CROC_CHECK_H

#include <stdbool.h>
#include <stdio.h>

#define CHECK(condition) check_at(condition, #condition, __FILE__, __LINE__)

static int failures;

static inline bool check_at(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        failures++;
    }
    return holds;
}

#endif
