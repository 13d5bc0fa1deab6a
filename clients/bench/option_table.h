/* Every option's flag, YAML key, range, help and default. */
#ifndef BENCH_OPTION_TABLE_H
#define BENCH_OPTION_TABLE_H

#include "options.h"

enum { FIRST_SCAN_VALUE = -999 };

typedef enum {
    SWITCH,
    BOOLEAN,
    COUNT,   /* from 0 to 2^31 - 1 */
    SIZE,    /* from 0 to 2^62 */
    EXTENT,  /* a SIZE, but in a file it may be negative where the routine has no such argument */
    INTEGER, /* from -2^62 to 2^62 */
    REAL,
    TYPE,
    CHOICE,
    NAME,
    TEXT, /* points into argv */
    LIST,
    LABEL,  /* for people */
    IDLE,   /* does not change the timed call. Any value but its choices gets a note */
    REFUSED /* but for its choices. Its help says why */
} option_kind;

typedef struct {
    const char *name;
    int64_t value;
} choice;

typedef struct {
    const char *flag; /* null if only YAML has it */
    const char *key;  /* null if only the command line has it */
    char letter;
    option_kind kind;
    size_t offset;
    const char *help;
    /* These end with a null name, and those after an empty one are not shown. Other kinds than CHOICE take them too. */
    const choice *choices;
} option;

#define AT(member) offsetof(bench_options, member)

extern const option option_table[];
extern const size_t option_count;
extern const bench_options default_options;

/* The key by which a profile log names a routine. */
extern const char logged_function[];

#endif
