/* A table's row lists words with spaces between them. A word may go on after '!' or ':', which its name leaves out. */
#ifndef CROC_WORDS_H
#define CROC_WORDS_H

#include <stdbool.h>
#include <string.h>

static inline bool is_word(const char *text, const char *name) {
    size_t length = strcspn(text, " !:");
    return strlen(name) == length && strncmp(text, name, length) == 0;
}

static inline const char *next_word(const char *text) {
    text += strcspn(text, " ");
    return text + strspn(text, " ");
}

#endif
