/* What every client needs, and cannot go on without. */
#ifndef CLIENTS_SUPPORT_H
#define CLIENTS_SUPPORT_H

#include "minmax.h"

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Prints one line on stderr after the program's name, and exits with status 1. */
__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);

/* Zeroed host memory, never null. */
__attribute__((returns_nonnull)) void *host_allocate(size_t count, size_t size);

/* Keeps the items that still fit. Never null. */
__attribute__((returns_nonnull)) void *host_resize(void *array, size_t count, size_t size);

/* Makes room for one more item in an array that holds `count`, and has grown by this function alone. */
__attribute__((returns_nonnull)) void *host_grow(void *array, size_t count, size_t size);

/* Stores the address of a library's function in the function pointer at `slot`. */
void bind_symbol(void *library, const char *name, void *slot);

/* Adds to the text in a buffer of `size` bytes as much as fits. */
__attribute__((format(printf, 3, 4))) void append(char *text, size_t size, const char *format, ...);

double host_microseconds(void);

/* Sorts the values, of which there must be some. */
double median_of(double values[], int count);

#endif
