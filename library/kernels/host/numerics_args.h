/* The argument block of modules/numerics.c. Work items share a matrix's stored elements, down the columns first. */
#ifndef CROC_NUMERICS_ARGS_H
#define CROC_NUMERICS_ARGS_H

#include "operand.h"

enum { CROC_SCAN_SHARE = 8 }; /* elements a thread */

typedef enum { CROC_NAN, CROC_ZERO, CROC_INFINITE, CROC_DENORMAL, CROC_VALUE_CLASS_COUNT } croc_value_class;

/* A floating-point format, by the codes of its magnitudes. Bits are compared, since arithmetic may flush denormals. */
typedef struct {
    uint64_t sign, least_normal, largest, infinity; /* infinity is 0 where there is none */
    uint32_t bytes;
    bool is_complex; /* an element is two such numbers */
    bool has_nan_for_minus_zero;
} croc_format;

typedef struct {
    croc_grid grid;
    uint64_t factor, factor_stride; /* if there is an address, a batch is skipped where the number there is 0 */
    croc_format factor_format;
    croc_matrix matrix;
    int64_t height; /* the most stored elements in a column */
    croc_format format;
    uint64_t findings; /* the address of a word for each croc_value_class, which is set to 1 if that is found */
} croc_scan_args;

/* Bit n stands for croc_value_class n. */
static inline uint32_t croc_classes_of_part(const croc_format *format, uint64_t code) {
    uint64_t magnitude = code & ~format->sign;
    if (magnitude > format->largest) {
        return magnitude == format->infinity ? 1U << CROC_INFINITE : 1U << CROC_NAN;
    }
    if (magnitude == 0) {
        return code != 0 && format->has_nan_for_minus_zero ? 1U << CROC_NAN : 1U << CROC_ZERO;
    }
    return magnitude < format->least_normal ? 1U << CROC_DENORMAL : 0;
}

/* A real number's imaginary part is 0. */
static inline uint32_t croc_classes_of(const croc_format *format, uint64_t real_code, uint64_t imaginary_code) {
    uint32_t first = croc_classes_of_part(format, real_code);
    uint32_t second = croc_classes_of_part(format, imaginary_code);
    return ((first | second) & ~(1U << CROC_ZERO)) | (first & second);
}

#endif
