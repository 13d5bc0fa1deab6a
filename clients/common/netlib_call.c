#include "netlib_call.h"

#include "formula.h"
#include "support.h"

#include <dlfcn.h>
#include <string.h>

/* The subroutine that CBLAS puts around a function takes the result last, as rocBLAS does. */
static void (*namesake_of(const blas_entry *entry))(void) {
    char name[MAX_ENTRY_NAME + sizeof "sub_"] = "";
    append(name, sizeof name, "%s%s", entry->name, entry_find(entry, ROLE_POINTER, OPERAND_RESULT) ? "sub_" : "_");
    void *program = dlopen(NULL, RTLD_LAZY);
    void *address = dlsym(program, name);
    dlclose(program);
    void (*function)(void) = NULL;
    memcpy((void *)&function, (const void *)&address, sizeof address);
    return function;
}

/* Fortran takes rocBLAS's arguments by address, but for the handle and trmm's C, and then the length of each letter. */
bool netlib_call(const blas_problem *problem, const blas_pointers *pointers) {
    blas_problem plain = *problem;
    plain.form = FORM_PLAIN;
    plain.is_64 = false;
    const blas_entry *entry = problem_entry(&plain);
    const formula f = formula_of(problem);
    void (*function)(void) = entry ? namesake_of(entry) : NULL;
    /* gemmt is not the reference BLAS's, and OpenBLAS 0.3.26's crashes on a conjugate transpose. */
    if (!function || strstr(entry->name, "gemmt") || f.kind == FORMULA_INVERT ||
        (f.aliased != NO_OPERAND && !f.is_in_place)) {
        return false;
    }
    int64_t values[MAX_ENTRY_ARGUMENTS];
    problem_arguments(entry, NULL, &plain, pointers, values);
    int32_t integers[MAX_ENTRY_ARGUMENTS];
    char letters[MAX_ENTRY_ARGUMENTS];
    int64_t passed[MAX_ENTRY_ARGUMENTS];
    blas_entry fortran = *entry;
    fortran.count = 0;
    int letter_count = 0;
    for (int i = 0; i < entry->count; i++) {
        argument_role role = entry->arguments[i].role;
        integers[i] = (int32_t)values[i];
        letters[i] = option_letter(values[i]);
        if (role >= ROLE_UPLO && role <= ROLE_OPERATION) {
            passed[fortran.count++] = (intptr_t)&letters[i];
            letter_count++;
        } else if (role != ROLE_HANDLE && !(f.aliased == OPERAND_B && entry->arguments[i].operand == OPERAND_D)) {
            bool is_address = role == ROLE_ALPHA || role == ROLE_BETA || role == ROLE_POINTER;
            passed[fortran.count++] = is_address ? values[i] : (intptr_t)&integers[i];
        }
    }
    for (; letter_count > 0; letter_count--) {
        passed[fortran.count++] = 1;
    }
    for (int i = 0; i < fortran.count; i++) {
        fortran.arguments[i].is_64_bit = true;
    }
    entry_invoke(&fortran, function, passed);
    return true;
}

bool netlib_is_openblas(void) {
    return dlsym(RTLD_DEFAULT, "openblas_get_config");
}
