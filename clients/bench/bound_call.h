/* A function with its arguments, made ready in advance. Making the call is then the same work for every library. */
#ifndef BENCH_BOUND_CALL_H
#define BENCH_BOUND_CALL_H

#include "blas_problem.h"

#include <ffi.h>

/* It points into itself, so it cannot be copied. */
typedef struct {
    void (*function)(void);
    ffi_cif signature;
    unsigned count;
    ffi_type *types[MAX_ENTRY_ARGUMENTS];
    void *values[MAX_ENTRY_ARGUMENTS];
    int64_t words[MAX_ENTRY_ARGUMENTS];
    number alpha, beta; /* room for scalars that the function takes in another type than the problem has */
} bound_call;

/* Binding is call_begin, the arguments in their order, and call_end. The function must return an int. */
void call_begin(bound_call *self, void (*function)(void));

/* Integers, enumerators and pointers, each of which takes a whole register or stack slot. */
void call_add_words(bound_call *self, const int64_t words[], size_t count);
#define CALL_ADD_WORDS(self, ...)                                                                                      \
    call_add_words(self, (const int64_t[]){__VA_ARGS__}, sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

/* Any other argument, which must last as long as the call does. */
void call_add_value(bound_call *self, ffi_type *type, void *value);
void call_end(bound_call *self);

/* Sets the call's alpha and beta to the problem's, in `type`. */
void call_convert_scalars(bound_call *self, const blas_problem *problem, const blas_pointers *pointers,
                          element_type type);

int call_make(bound_call *self);

#endif
