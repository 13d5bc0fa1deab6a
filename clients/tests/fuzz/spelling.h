/* Writes records as people and their programs might: in any order, letter case and spacing, with any line ending. */
#ifndef FUZZ_SPELLING_H
#define FUZZ_SPELLING_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_KEYS = 16, MOST_RECORDS = 8, VALUE_BYTES = 48 };

typedef struct {
    const char *keys[MOST_KEYS + 1]; /* ended by NULL */
    char values[MOST_RECORDS][MOST_KEYS][VALUE_BYTES];
    size_t count;
} records;

/* Both return the path of a file that lasts until the next call. `head` has the lines before YAML's list. */
const char *spell_as_csv(const records *list, uint64_t *random);
const char *spell_as_yaml(const records *list, const char *head, uint64_t *random);

#endif
