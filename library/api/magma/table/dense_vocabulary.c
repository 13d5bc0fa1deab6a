/* The words of the dense routines. Their members are dense_call's, and a check is a dense_argument. */
#include "magma_table.h"

#define SINGLE "@if is_complex@magmaFloatComplex@else@float@end@"
#define CHOICE(name, member, enumeration, argument) {name, OPTION, member, .type = (enumeration), .check = (argument)}

/* An array's member is its croc_lapack_role. */
#define LD(name, role)                                                                                                 \
    {name, INTEGER, "lapack.arrays[CROC_LAPACK_" role "].ld", .check = "DENSE_LD + CROC_LAPACK_" role}
#define MATRIX(role, letter)                                                                                           \
    {role, HOST_OPERAND, role}, {"d" role, OPERAND, role}, {"d" role "_array", POINTER_ARRAY, role},                   \
        LD("ld" letter, role), LD("ldd" letter, role),                                                                 \
        {"stride" role, INTEGER, "lapack.arrays[CROC_LAPACK_" role "].stride"}

static const api_parameter vocabulary[] = {
    CHOICE("side", "side", "magma_side_t", "DENSE_SIDE"),
    CHOICE("uplo", "uplo", "magma_uplo_t", "DENSE_UPLO"),
    CHOICE("trans", "trans", "magma_trans_t", "DENSE_TRANS"),
    CHOICE("transA", "trans", "magma_trans_t", "DENSE_TRANS"),
    CHOICE("transB", "trans_b", "magma_trans_t", "DENSE_TRANS_B"),
    CHOICE("diag", "diag", "magma_diag_t", "DENSE_DIAG"),
    CHOICE("norm", "norm", "magma_norm_t", "DENSE_NORM"),
    CHOICE("jobz", "left_vectors", "magma_vec_t", "DENSE_JOB"),
    CHOICE("jobu", "left_vectors", "magma_vec_t", "DENSE_JOB_U"),
    CHOICE("jobvt", "right_vectors", "magma_vec_t", "DENSE_JOB_VT"),
    {"part", OPTION, "uplo", .type = "magma_uplo_t", .check = "DENSE_PART", .spelling = "uplo"},

    {"m", INTEGER, "lapack.m", .check = "DENSE_M"},
    {"n", INTEGER, "lapack.n", .check = "DENSE_N"},
    {"k", INTEGER, "lapack.k", .check = "DENSE_K"},
    {"nrhs", INTEGER, "lapack.nrhs", .check = "DENSE_NRHS"},
    {"batchCount", INTEGER, "lapack.batch_count", .check = "DENSE_BATCHES"},
    {"row", INTEGER, "lapack.row"},
    {"column", INTEGER, "lapack.column"},
    {"k1", INTEGER, "lapack.row", .check = "DENSE_ROW"},
    {"k2", INTEGER, "lapack.last_row", .check = "DENSE_LAST_ROW"},
    {"ldx", INTEGER, "lapack.row_stride", .check = "DENSE_ROW_STRIDE"},
    {"ldy", INTEGER, "lapack.column_stride", .check = "DENSE_COLUMN_STRIDE"},

    MATRIX("A", "a"),
    MATRIX("B", "b"),
    MATRIX("C", "c"),
    {"U", HOST_OPERAND, "B", .type = "@element@ *"},
    LD("ldu", "B"),
    {"VT", HOST_OPERAND, "C", .type = "@element@ *"},
    LD("ldvt", "C"),
    {"dX", OPERAND, "C", .type = "@element@ *"},
    LD("lddx", "C"),
    {"dSA", OPERAND, "B", .type = "@const@" SINGLE " *"},
    LD("ldsa", "B"),
    {"dinvA_array", POINTER_ARRAY, "B", .type = "@element@ **"},
    LD("lddia", "B"),
    {"output_array", OPERAND, "B", .type = "@element@ **"},
    {"ipiv", HOST_OPERAND, "PIVOTS", .type = "@const@magma_int_t *"},
    LD("inci", "PIVOTS"),
    {"d_ipiv", OPERAND, "PIVOTS", .type = "@const@magma_int_t *"},
    {"dipiv_array", POINTER_ARRAY, "PIVOTS", .type = "magma_int_t **"},
    {"tau", HOST_OPERAND, "TAU"},
    {"dtau_array", POINTER_ARRAY, "TAU", .type = "@element@ **"},
    {"dinfo_array", OPERAND, "INFOS", .type = "magma_int_t *"},

    {"dm", INDEX, "CROC_SIZE_M"},
    {"dn", INDEX, "CROC_SIZE_N"},
    {"dk", INDEX, "CROC_SIZE_K"},
    {"dldda", INDEX, "CROC_SIZE_LDA"},
    {"dlddb", INDEX, "CROC_SIZE_LDB"},
    {"dlddc", INDEX, "CROC_SIZE_LDC"},

    {"work", FIXED, "works[DENSE_WORK]", .type = "@element@ *"},
    {"lwork", INTEGER, "lengths[DENSE_WORK]", .check = "DENSE_LENGTH + DENSE_WORK"},
    {"rwork", FIXED, "works[DENSE_REAL_WORK]", .type = "@second@ *"},
    {"lrwork", INTEGER, "lengths[DENSE_REAL_WORK]", .check = "DENSE_LENGTH + DENSE_REAL_WORK"},
    {"iwork", FIXED, "works[DENSE_INTEGER_WORK]", .type = "magma_int_t *"},
    {"liwork", INTEGER, "lengths[DENSE_INTEGER_WORK]", .check = "DENSE_LENGTH + DENSE_INTEGER_WORK"},
    {"w", FIXED, "lapack.values", .type = "@second@ *", .check = "DENSE_VALUES"},
    {"s", FIXED, "lapack.values", .type = "@second@ *", .check = "DENSE_VALUES"},
    {"iter", FIXED, "lapack.iterations", .type = "magma_int_t *", .check = "DENSE_ITERATIONS"},
    {"info", FIXED, "info", .type = "magma_int_t *"},
    {"queue", FIXED, "queue", .type = "magma_queue_t"},
    {"alpha", SCALAR, "alpha"},
    {"beta", SCALAR, "beta"},
    {"offdiag", SCALAR, "alpha"},
    {"diagonal", SCALAR, "beta", .spelling = "diag"},
    {"dT", FIXED, "lapack.blocks", .type = "@element@ *"},
    {"dipiv", FIXED, "lapack.permutation", .type = "magma_int_t *"},

    {"unused_dT", .type = "@element@ *", .reading = "", .spelling = "dT"},
    {"nb", .type = "magma_int_t", .reading = ""},
    {"wA", .type = "@const@@element@ *", .reading = ""},
    {"ldwa", .type = "magma_int_t", .reading = ""},
    {"dwork", .type = "@element@ *", .reading = ""},
    {"dworkd", .type = "@element@ *", .reading = ""},
    {"dworks", .type = SINGLE " *", .reading = ""},
    {"dwork_real", .type = "@second@ *", .reading = "", .spelling = "dwork"},
    {"unused_lwork", .type = "magma_int_t", .reading = "", .spelling = "lwork"},
    {"->void", RETURNED, .type = "void"},
    {"->norm", RETURNED, .type = "@second@"},
    {NULL},
};

#define ARRAY(where)                                                                                                   \
    .check = "DENSE_ARRAY + CROC_LAPACK_@member@", .reading =                                                          \
                                                       "call.lapack.arrays[CROC_LAPACK_@member@].pointer = @name@, "   \
                                                       "call.lapack.arrays[CROC_LAPACK_@member@].place = " where ";"

static const api_parameter kinds[API_KIND_COUNT] = {
    [FIXED] = {.reading = "call.@member@ = @name@;"},
    [OPTION] = {.reading = "call.lapack.@member@ = dense_option(&call, @check@, (unsigned)@name@);"},
    [INTEGER] = {.type = "magma_int_t", .reading = "call.@member@ = @name@;"},
    [SCALAR] = {.type = "@element@", .reading = "memcpy(&call.lapack.@member@, &@name@, sizeof @name@);"},
    [INDEX] = {.type = "magma_int_t *",
               .check = "DENSE_SIZES + @member@",
               .reading = "call.lapack.sizes[@member@] = @name@;"},
    [OPERAND] = {.type = "@const@@element@ *", ARRAY("CROC_ON_DEVICE")},
    [HOST_OPERAND] = {.type = "@const@@element@ *", ARRAY("CROC_ON_HOST")},
    [POINTER_ARRAY] = {.type = "@const@@element@ *@const@*", ARRAY("CROC_IN_POINTER_ARRAY")},
};

static const api_family *const tables[] = {magma_dense_families, NULL};

const api_face magma_dense_face = {"magma_dense", "", tables, {vocabulary}, kinds, magma_types, "magma_int_t"};
