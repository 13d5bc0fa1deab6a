/* The functions that the rows of a table stand for. */
#ifndef CROC_API_ENTRY_H
#define CROC_API_ENTRY_H

#include "names.h"
#include "table.h"

enum { API_MAX_ARGUMENTS = 40, API_TYPE_BYTES = 32, API_TEXT_BYTES = 512 };

typedef struct api_argument {
    const api_parameter *parameter;
    const api_type *type; /* of its elements */
    bool is_written, has_second_type, is_optional;
    char own_type[API_TYPE_BYTES]; /* or empty */
} api_argument;

/* One function of a family. */
typedef struct api_entry {
    const api_face *face;
    const api_family *family;
    const char *doc;
    size_t row; /* of the family, among all that the sonames have */
    const api_precision *precision;
    unsigned form; /* a croc_form */
    bool is_64;
    char name[CROC_FUNCTION_NAME_BYTES];
    api_argument arguments[API_MAX_ARGUMENTS];
    size_t count;
    api_argument returned; /* without a parameter, unless the row has a RETURNED word */
} api_entry;

typedef void api_visitor(const api_entry *entry, void *context);

/* Visits, in the table's order, each function that any of `sonames` has. A faulty row ends the program. */
void api_visit_entries(const api_face *face, unsigned sonames, api_visitor *visit, void *context);

/* Visits each family once, in its first precision, and with all its arguments, as its strided form has them. */
void api_visit_families(const api_face *face, unsigned sonames, api_visitor *visit, void *context);

/* One of the row's strings, with its choices made. */
void api_choose(const api_entry *entry, const char *text, char chosen[API_TEXT_BYTES]);

/* The argument's name in the prototype. */
const char *api_spelling(const api_argument *argument);

/* Ends the program, for a fault in a table or a template. */
__attribute__((noreturn, format(printf, 1, 2))) void api_reject(const char *format, ...);

#endif
