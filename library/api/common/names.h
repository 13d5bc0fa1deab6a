/* How a family's pattern becomes a function's name, for the generator and for the logs. */
#ifndef CROC_NAMES_H
#define CROC_NAMES_H

#include <stdbool.h>
#include <stdio.h>

enum { CROC_FUNCTION_NAME_BYTES = 96 };

typedef enum { CROC_PLAIN, CROC_BATCHED, CROC_STRIDED, CROC_FORM_COUNT } croc_form;

/* '?' stands for the precision, and '%' for the batch form. */
static inline void croc_expand_name(char name[CROC_FUNCTION_NAME_BYTES], const char *prefix, const char *pattern,
                                    const char *precision, unsigned form, bool is_64) {
    const size_t bytes = CROC_FUNCTION_NAME_BYTES;
    const char *infix = form == CROC_STRIDED ? "_strided_batched" : form == CROC_BATCHED ? "_batched" : "";
    size_t length = (size_t)snprintf(name, bytes, "%s", prefix);
    for (const char *letter = pattern; *letter && length < bytes; letter++) {
        const char itself[] = {*letter, '\0'};
        const char *piece = *letter == '?' ? precision : *letter == '%' ? infix : itself;
        length += (size_t)snprintf(name + length, bytes - length, "%s", piece);
    }
    if (is_64 && length < bytes) {
        snprintf(name + length, bytes - length, "_64");
    }
}

#endif
