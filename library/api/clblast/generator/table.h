/* CLBlast's API as data: its enums, its routines, and the words that their parameter lists are made of. */
#ifndef CROC_CLBLAST_TABLE_H
#define CROC_CLBLAST_TABLE_H

#include "traits.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    int value;
    const char *doc;
} constant;

/* In C a constant is CLBlast<prefix><name>, and in C++ it is <type>::k<name>. */
typedef struct {
    const char *type, *prefix;
    const constant *constants;
} enumeration;

typedef struct {
    const char *name;       /* less "CLBlast". The precision's letter replaces '?', and its pair of letters '#' */
    const char *precisions; /* of "SDCZH" */
    const char *template;   /* its name in C++, if it has one */
    const char *core;       /* less "face_" */
    const char *parameters;
    const char *doc;
    unsigned traits;
} family;

/* A function of the C++ API alone, in every precision. */
typedef struct {
    const char *name;         /* less "Tune", which is also its kernel's */
    const char *extents;      /* a letter each */
    const char *more_kernels; /* as the rest of a list in C++, or NULL */
} tuner;

typedef enum { SIZE, SIZES, BUFFER, OPTION, SCALAR, SCALARS, QUEUE, EVENT, SIZE_OUT } parameter_kind;

enum { NAME_BYTES = 32, MOST_PARAMETERS = 24 };

typedef struct {
    char name[NAME_BYTES];
    char member[NAME_BYTES]; /* of face_call */
    parameter_kind kind;
    const char *option; /* the type of an OPTION */
    bool is_real;
} parameter;

/* What a member of face_call is where a routine has no parameter for it. */
typedef struct {
    const char *member, *value;
} preset;

/* Each list ends with a null name. */
extern const enumeration enumerations[];
extern const family families[];
extern const tuner tuners[];
extern const preset presets[];

/* Returns their number. Exits on an unknown word. */
size_t parameters_of(const family *row, parameter parameters[MOST_PARAMETERS]);

#endif
