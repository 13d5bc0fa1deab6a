/* The arrays that each routine has, and how a call's arguments describe them. */
#include "lapack_call.h"

#include "minmax.h"

typedef enum {
    ZERO,
    ONE,
    M,
    N,
    K,
    NRHS,
    LAST_ROW,
    LEAST,  /* of m and n */
    ORDER,  /* m on the left side, and n on the right */
    A_ROWS, /* these four are GEMM's, as stored */
    A_COLUMNS,
    B_ROWS,
    B_COLUMNS,
    U_ROWS, /* these four are the SVD's, and are 0 for vectors that have no array of their own */
    U_COLUMNS,
    VT_ROWS,
    VT_COLUMNS,
    EXTENT_COUNT
} extent;

enum { READ = 1, WRITTEN = 2, UPDATED = READ | WRITTEN };

typedef struct {
    uint8_t rows, columns, access;
} rule;

/* clang-format off */
#define GENERAL(access) {M, N, access}
#define SQUARE(access) {N, N, access}
#define SIDES(access) {N, NRHS, access}
#define PIVOTS(count, access) [CROC_LAPACK_PIVOTS] = {count, ONE, access}
#define TAU(count, access) [CROC_LAPACK_TAU] = {count, ONE, access}
#define INFOS [CROC_LAPACK_INFOS] = {ONE, ONE, WRITTEN}
#define PRODUCT {{A_ROWS, A_COLUMNS, READ}, {B_ROWS, B_COLUMNS, READ}, GENERAL(UPDATED)}

static const rule rules[CROC_LAPACK_ROUTINE_COUNT][CROC_LAPACK_ROLE_COUNT] = {
    [CROC_LAPACK_GETRF] = {GENERAL(UPDATED), PIVOTS(LEAST, WRITTEN), INFOS},
    [CROC_LAPACK_GETRS] = {SQUARE(READ), SIDES(UPDATED), PIVOTS(N, READ)},
    [CROC_LAPACK_GESV] = {SQUARE(UPDATED), SIDES(UPDATED), PIVOTS(N, WRITTEN), INFOS},
    [CROC_LAPACK_GETRI] = {SQUARE(UPDATED), SQUARE(WRITTEN), PIVOTS(N, READ), INFOS},
    [CROC_LAPACK_POTRF] = {SQUARE(UPDATED), INFOS},
    [CROC_LAPACK_POTRS] = {SQUARE(READ), SIDES(UPDATED)},
    [CROC_LAPACK_POSV] = {SQUARE(UPDATED), SIDES(UPDATED), INFOS},
    [CROC_LAPACK_POTRI] = {SQUARE(UPDATED), INFOS},
    [CROC_LAPACK_TRTRI] = {SQUARE(UPDATED), INFOS},
    [CROC_LAPACK_MIXED_GESV] = {SQUARE(UPDATED), SIDES(READ), SIDES(WRITTEN), PIVOTS(N, WRITTEN), INFOS},
    [CROC_LAPACK_MIXED_POSV] = {SQUARE(UPDATED), SIDES(READ), SIDES(WRITTEN), INFOS},

    [CROC_LAPACK_GEQRF] = {GENERAL(UPDATED), TAU(LEAST, WRITTEN), INFOS},
    [CROC_LAPACK_GEQRS] = {GENERAL(READ), {M, NRHS, UPDATED}, TAU(N, READ), INFOS},
    [CROC_LAPACK_GELS] = {GENERAL(UPDATED), {M, NRHS, UPDATED}, TAU(N, WRITTEN), INFOS},
    [CROC_LAPACK_UNMQR] = {{ORDER, K, READ}, [CROC_LAPACK_C] = GENERAL(UPDATED), TAU(K, READ)},
    [CROC_LAPACK_UNGQR] = {GENERAL(UPDATED), TAU(K, READ)},
    [CROC_LAPACK_HEEVD] = {SQUARE(UPDATED)},
    [CROC_LAPACK_GESVD] = {GENERAL(UPDATED), {U_ROWS, U_COLUMNS, WRITTEN}, {VT_ROWS, VT_COLUMNS, WRITTEN}},

    [CROC_LAPACK_LACPY] = {GENERAL(READ), GENERAL(WRITTEN)},
    [CROC_LAPACK_LASET] = {GENERAL(WRITTEN)},
    [CROC_LAPACK_TRANSPOSE] = {GENERAL(READ), {N, M, WRITTEN}},
    [CROC_LAPACK_TRANSPOSE_IN_PLACE] = {SQUARE(UPDATED), SQUARE(UPDATED)},
    [CROC_LAPACK_LANGE] = {GENERAL(READ)},
    [CROC_LAPACK_LANHE] = {SQUARE(READ)},
    [CROC_LAPACK_NARROW] = {GENERAL(READ), GENERAL(WRITTEN)},
    [CROC_LAPACK_WIDEN] = {GENERAL(WRITTEN), GENERAL(READ)},
    [CROC_LAPACK_LASWP] = {{N, LAST_ROW, UPDATED}, [CROC_LAPACK_PIVOTS] = {ONE, LAST_ROW, READ}},

    [CROC_LAPACK_GEMM] = PRODUCT,
    [CROC_LAPACK_GEMM_VBATCHED] = PRODUCT,
    [CROC_LAPACK_TRSM] = {{ORDER, ORDER, READ}, GENERAL(UPDATED)},
};
/* clang-format on */

static int64_t count_vectors(croc_lapack_vectors vectors, int64_t all, int64_t some) {
    return vectors == CROC_ALL_VECTORS ? all : vectors == CROC_SOME_VECTORS ? some : 0;
}

croc_lapack_shape croc_lapack_shape_of(const croc_lapack_call *call, croc_lapack_role role) {
    int64_t m = call->m, n = call->n, k = call->k, least = croc_min(m, n);
    bool is_a_plain = call->trans == CROC_NO_TRANS, is_b_plain = call->trans_b == CROC_NO_TRANS;
    const int64_t extents[EXTENT_COUNT] = {[ONE] = 1,
                                           [M] = m,
                                           [N] = n,
                                           [K] = k,
                                           [NRHS] = call->nrhs,
                                           [LAST_ROW] = call->last_row,
                                           [LEAST] = least,
                                           [ORDER] = call->side == CROC_SIDE_LEFT ? m : n,
                                           [A_ROWS] = is_a_plain ? m : k,
                                           [A_COLUMNS] = is_a_plain ? k : m,
                                           [B_ROWS] = is_b_plain ? k : n,
                                           [B_COLUMNS] = is_b_plain ? n : k,
                                           [U_ROWS] = count_vectors(call->left_vectors, m, m),
                                           [U_COLUMNS] = count_vectors(call->left_vectors, m, least),
                                           [VT_ROWS] = count_vectors(call->right_vectors, n, least),
                                           [VT_COLUMNS] = count_vectors(call->right_vectors, n, n)};
    const rule *own = &rules[call->routine][role];
    return (croc_lapack_shape){extents[own->rows], extents[own->columns], own->access & READ, own->access & WRITTEN};
}

bool croc_lapack_touches(const croc_lapack_call *call, croc_lapack_role role) {
    const croc_lapack_shape shape = croc_lapack_shape_of(call, role);
    bool is_scaled = call->routine >= CROC_LAPACK_GEMM && !shape.is_written;
    return shape.rows > 0 && shape.columns > 0 &&
           !(is_scaled && croc_value_is_zero(&(croc_value){call->alpha, .type = call->type}, call->type));
}
