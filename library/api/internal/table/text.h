/* Short strings that are passed by value. */
#ifndef CROC_THUNKGEN_TEXT_H
#define CROC_THUNKGEN_TEXT_H

#include <stddef.h>

enum { MAX_TEXT = 1024 };

typedef struct {
    char letters[MAX_TEXT];
} text;

/* Ends the program, for a fault in the table. */
_Noreturn void reject(const char *why, const char *word);

void append_some(text *to, const char *letters, size_t count);
void append(text *to, const char *letters);

#endif
