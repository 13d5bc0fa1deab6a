#include "matrix_text.h"

static double part_of(croc_type type, const void *a, size_t index) {
    return croc_is_single(type) ? (double)((const float *)a)[index] : ((const double *)a)[index];
}

void croc_print_matrix(FILE *out, croc_type type, size_t m, size_t n, const void *a, size_t ld) {
    fprintf(out, "[%c", m == 1 ? ' ' : '\n');
    for (size_t row = 0; row < m; row++) {
        for (size_t column = 0; column < n; column++) {
            size_t index = row + column * ld;
            if (croc_types[type].is_complex) {
                fprintf(out, " %8.4f%+.4fi", part_of(type, a, 2 * index), part_of(type, a, 2 * index + 1));
            } else {
                fprintf(out, " %8.4f", part_of(type, a, index));
            }
        }
        fputc(m == 1 ? ' ' : '\n', out);
    }
    fprintf(out, "];\n");
}
