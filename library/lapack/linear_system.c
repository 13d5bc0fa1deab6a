#include "linear_system.h"

#include "auxiliary.h"
#include "cholesky.h"
#include "lu.h"

croc_result croc_system_factor(croc_context *context, const croc_system *system) {
    return system->triangle ? croc_potrf(context, system->batches, &system->a, system->triangle, system->infos)
                            : croc_getrf(context, system->batches, &system->a, &system->pivots, system->infos);
}

croc_matrix croc_system_matrix(const croc_system *system) {
    croc_matrix matrix = croc_triangle_of(&system->a, system->triangle, false);
    if (system->triangle) {
        matrix.mirror = croc_types[matrix.view.type].is_complex ? CROC_HERMITIAN : CROC_SYMMETRIC;
    }
    matrix = system->is_conjugated ? croc_matrix_conjugated(matrix) : matrix;
    return system->is_transposed ? croc_matrix_transposed(matrix) : matrix;
}

croc_result croc_system_solve(croc_context *context, const croc_system *system, const croc_matrix *b) {
    if (system->triangle) {
        return croc_potrs(context, system->batches, &system->a, system->triangle, b);
    }
    const croc_matrix factors = croc_system_matrix(system);
    return croc_getrs(context, system->batches, &factors, &system->pivots, system->is_transposed, b);
}
