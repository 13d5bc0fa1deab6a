#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void reject(const char *why, const char *word) {
    fprintf(stderr, "thunkgen: %s '%s'\n", why, word);
    exit(EXIT_FAILURE);
}

void append_some(text *to, const char *letters, size_t count) {
    size_t length = strlen(to->letters);
    if (length + count >= MAX_TEXT) {
        reject("no room for", letters);
    }
    memcpy(to->letters + length, letters, count);
    to->letters[length + count] = '\0';
}

void append(text *to, const char *letters) {
    append_some(to, letters, strlen(letters));
}
