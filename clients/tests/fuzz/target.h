#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The path of a file in memory, which has these bytes until the next call. */
const char *as_file(const void *bytes, size_t size);

/* Aborts if what a reader promises does not hold. */
void promise(bool holds, const char *what);

#endif
