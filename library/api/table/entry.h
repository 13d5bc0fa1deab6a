/* The functions that the rows of the API table stand for. */
#ifndef CROC_API_ENTRY_H
#define CROC_API_ENTRY_H

#include "api_table.h"
#include "names.h"

#include <stdbool.h>
#include <stddef.h>

enum { API_MAX_ARGUMENTS = 40, API_FORM_COUNT = 3 };

typedef struct {
    const api_parameter *parameter;
    const api_type *type;
    bool is_written, has_second_type;
} api_argument;

/* One function of a family. */
typedef struct {
    const api_family *family;
    size_t row; /* of the family, among all that the sonames have */
    const api_precision *precision;
    unsigned form; /* a croc_form */
    bool is_wide;
    char name[CROC_FUNCTION_NAME_BYTES]; /* with "rocblas_" */
    api_argument arguments[API_MAX_ARGUMENTS];
    size_t count;
} api_entry;

typedef void api_visitor(const api_entry *entry, void *context);

/* Visits, in the table's order, each function that any of `sonames` has. A faulty row ends the program. */
void api_visit_entries(unsigned sonames, api_visitor *visit, void *context);

/* Visits each family once, with all its arguments, as its strided form has them. */
void api_visit_families(unsigned sonames, api_visitor *visit, void *context);

/* The argument's name in the prototype. */
const char *api_spelling(const api_argument *argument);

#endif
