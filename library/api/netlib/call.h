/* A call of the Fortran BLAS or of CBLAS, as the generated wrappers hand it over. */
#ifndef CROC_NETLIB_CALL_H
#define CROC_NETLIB_CALL_H

#include "host_blas.h"
#include "reference.h"

#define NETLIB_EXPORT __attribute__((visibility("default")))

typedef struct {
    const char *name; /* as in "dgemm" */
    reference_routine reference;
    offload_symbol *fortran, *cblas;
    void (*forward)(const croc_blas_call *call, offload_function *fortran); /* only in Level 3 */
} netlib_routine;

/* NULL ends them. */
extern const netlib_routine *const netlib_routines[];

static inline char netlib_upper(char letter) {
    return letter >= 'a' && letter <= 'z' ? (char)(letter - 'a' + 'A') : letter;
}

/* Fortran's letters for each option, in the order of its values. */
static const struct {
    unsigned first;
    char letters[4];
} netlib_options[] = {[REFERENCE_SIDE] = {CROC_SIDE_LEFT, "LR"},
                      [REFERENCE_UPLO] = {CROC_UPLO_UPPER, "UL"},
                      [REFERENCE_TRANS] = {CROC_NO_TRANS, "NTC"},
                      [REFERENCE_TRANS_B] = {CROC_NO_TRANS, "NTC"},
                      [REFERENCE_DIAG] = {CROC_DIAG_NON_UNIT, "NU"}};

/* 0 for an unknown letter. */
static inline unsigned netlib_option(reference_argument option, char letter) {
    for (unsigned i = 0; netlib_options[option].letters[i]; i++) {
        if (netlib_options[option].letters[i] == netlib_upper(letter)) {
            return netlib_options[option].first + i;
        }
    }
    return 0;
}

static inline const char *netlib_letter(reference_argument option, unsigned value) {
    return &netlib_options[option].letters[value - netlib_options[option].first];
}

/* Gives a bad argument to the program's xerbla or cblas_xerbla, and then returns false. */
bool netlib_check(const netlib_routine *routine, bool is_cblas, const croc_blas_call *call);

/* Checks the call, and runs it if it is the device's. Returns NULL if nothing is left to do, or else the function of
 * the system's BLAS to which the wrapper must pass its own arguments. */
offload_function *netlib_serve(const netlib_routine *routine, bool is_cblas, const croc_blas_call *call);

#endif
