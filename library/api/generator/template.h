/* A template is the text of a generated file, with these in it:
 *
 *   @NAME@                          a variable's value, which is itself expanded. @@ is one at sign
 *   @define NAME@ ... @end@         gives a variable a value, up to the end of the block around it
 *   @if NAME@ ... @else@ ... @end@  a value holds unless it is empty or 0. @if !NAME@ is the opposite, and
 *                                   @if NAME=A|B@ holds if A or B is among the value's words
 *   @for LIST@ ... @end@            over one of the lists of emitters.c, which also has the variables that each binds
 *   @for A B in a b, c d@ ... @end@ over rows of words, or over those that one variable holds. "-" is an empty word
 *
 * A directive with a line to itself takes the line with it, as does a one-line definition. @# starts a comment line. */
#ifndef CROC_API_TEMPLATE_H
#define CROC_API_TEMPLATE_H

#include "entry.h"

/* The variable lasts to the end of the innermost block. */
__attribute__((format(printf, 2, 3))) void api_bind(const char *name, const char *format, ...);

/* The caller frees each. api_read_template applies the rules for lines. */
char *api_expanded(const char *pattern);
char *api_read_template(const char *path);

/* A block of the template, and the count of the variables that were bound when it began. */
typedef struct {
    FILE *out;
    const char *text;
    size_t outer_variables;
} api_block;

/* Expands the block once, and drops the variables that were bound for it. */
void api_run(const api_block *block);

/* Runs the block for each member of a list. Returns false if there is no such list. */
bool api_run_list(const char *name, const api_block *block);

/* Binds the patterns that every template may use. */
void api_bind_emitters(void);

/* NULL ends them. */
extern const api_face *const api_faces[];

#endif
