/* A program replaces xerbla or cblas_xerbla by defining it. Such a handler may read the two variables here, to learn
 * that a position is that of the transposed call, and it need not return. */
#include "call.h"

#include "result.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { NAME_BYTES = 64 };

NETLIB_EXPORT int RowMajorStrg, CBLAS_CallFromC;

static const char cblas_prefix[] = "cblas_";

/* Weak, so that no compiler binds the calls below to them. */
NETLIB_EXPORT __attribute__((weak, format(printf, 3, 4))) void cblas_xerbla(int position, const char *name,
                                                                            const char *format, ...) {
    for (const netlib_routine *const *routine = netlib_routines; *routine && RowMajorStrg; routine++) {
        if (strncmp(name, cblas_prefix, strlen(cblas_prefix)) == 0 &&
            strcmp(name + strlen(cblas_prefix), (*routine)->name) == 0) {
            position = reference_transposed_position(&(*routine)->reference, position - 1) + 1;
        }
    }
    if (position) {
        croc_fail(CROC_FAILED, "parameter %d to routine %s was incorrect, so the call did nothing.", position, name);
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

/* C programs may pass no length, so the name also ends at a blank or a null. */
NETLIB_EXPORT __attribute__((weak)) void xerbla_(const char *name, const int *position, size_t length) {
    char trimmed[NAME_BYTES] = "";
    for (size_t i = 0; i < length && i + 1 < sizeof trimmed && name[i] && name[i] != ' '; i++) {
        trimmed[i] = name[i];
    }
    for (const netlib_routine *const *routine = netlib_routines; *routine && CBLAS_CallFromC; routine++) {
        if (strcasecmp(trimmed, (*routine)->name) == 0) {
            cblas_xerbla(*position + 1, (*routine)->cblas->name, "%s", "");
            return;
        }
    }
    croc_fail(CROC_FAILED, "parameter %d to routine %s was incorrect, so the call did nothing.", *position, trimmed);
}

NETLIB_EXPORT void xerbla_array_(const char *name, const int *length, const int *position) {
    xerbla_(name, position, *length > 0 ? (size_t)*length : 0);
}

/* CBLAS tests its enums itself, and leaves the rest to the Fortran routine that it calls. Its positions count the
 * layout. */
static bool check_enums(const netlib_routine *routine, const croc_blas_call *call) {
    bool has_layout = reference_has_order(call);
    int position = has_layout ? reference_bad_option(&routine->reference, call) : 0;
    if (has_layout && !position) {
        return true;
    }
    RowMajorStrg = call->order == CROC_ROW_MAJOR;
    cblas_xerbla(position + 1, routine->cblas->name, "%s", "");
    RowMajorStrg = 0;
    return false;
}

bool netlib_check(const netlib_routine *routine, bool is_cblas, const croc_blas_call *call) {
    if (is_cblas && call->routine >= CROC_BLAS_LEVEL_2 && !check_enums(routine, call)) {
        return false;
    }
    int position = reference_bad_argument(&routine->reference, call);
    if (!position) {
        return true;
    }
    char name[NAME_BYTES] = "      "; /* older handlers take every name to have six letters */
    for (size_t i = 0; routine->name[i]; i++) {
        name[i] = netlib_upper(routine->name[i]);
    }
    CBLAS_CallFromC = is_cblas;
    RowMajorStrg = call->order == CROC_ROW_MAJOR;
    xerbla_(name, &position, strlen(name));
    CBLAS_CallFromC = RowMajorStrg = 0;
    return false;
}
