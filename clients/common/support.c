#include "support.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void die(const char *format, ...) {
    fflush(stdout);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *host_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        die("out of host memory for %zu items of %zu bytes", count, size);
    }
    return memory;
}

void *host_resize(void *array, size_t count, size_t size) {
    void *resized = reallocarray(array, count ? count : 1, size);
    if (!resized) {
        die("out of host memory for %zu items of %zu bytes", count, size);
    }
    return resized;
}

void *host_grow(void *array, size_t count, size_t size) {
    return array && (count & (count - 1)) != 0 ? array : host_resize(array, 2 * count, size);
}

void bind_symbol(void *library, const char *name, void *slot) {
    void *address = dlsym(library, name);
    if (!address) {
        die("%s", dlerror());
    }
    memcpy(slot, (const void *)&address, sizeof address);
}

void append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

double host_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_of(double values[], int count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
