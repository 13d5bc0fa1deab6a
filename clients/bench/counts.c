#include "counts.h"

#include "formula.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* A count is a sum of multiples of the measures below: "2 mn 6 y" is 2 m n + 6 times the length of y. */
typedef struct {
    const char *routines; /* each between spaces */
    const char *columns;
    const char *real_flops, *complex_flops;
    const char *elements;
    const char *real_scalar_flops; /* on complex vectors */
} count_row;

#define ONE_VECTOR "N,incx,stride_x"
#define TWO_VECTORS "N,incx,incy,stride_x,stride_y"
#define MV "alpha,lda,stride_a,incx,stride_x,beta,incy,stride_y"
#define RANK_1 "uplo,N,alpha,lda,stride_a,incx,stride_x"
#define PACKED_RANK_1 "uplo,N,alpha,stride_a,incx,stride_x"
#define AND_Y ",incy,stride_y"
#define TRMV "uplo,transA,diag,N,lda,stride_a,incx,stride_x"
#define TBMV "uplo,transA,diag,N,K,lda,stride_a,incx,stride_x"
#define TPMV "uplo,transA,diag,N,stride_a,incx,stride_x"
#define GEMM "transA,transB,M,N,K,alpha,lda,stride_a,beta,ldb,stride_b,ldc,stride_c"
#define RANK_2K "N,K,alpha,lda,stride_a,ldb,beta,stride_b,ldc,stride_c"
#define HERMITIAN_RANK_2K "uplo,transA,N,K,alpha,lda,stride_a,ldb,stride_b,beta,ldc,stride_c"
#define TRSM "side,uplo,transA,diag,M,N,alpha,lda,stride_a,ldb,stride_b"
#define DOT TWO_VECTORS ",batch_count,algo"

static const count_row rows[] = {
    {" asum ", ONE_VECTOR, "2 n", "4 n", "1 n", NULL},
    {" nrm2 nrm2_ex ", ONE_VECTOR, "2 n", "8 n", "1 n", NULL},
    {" iamax iamin ", ONE_VECTOR, NULL, NULL, "1 n", NULL},
    {" axpy axpy_ex ", "N,alpha,incx,incy,stride_x,stride_y", "2 n", "8 n", "3 n", NULL},
    {" scal scal_ex ", "N,alpha,incx,stride_x", "1 n", "6 n", "2 n", "2 n"},
    {" copy ", TWO_VECTORS, NULL, NULL, "2 n", NULL},
    {" swap ", TWO_VECTORS, NULL, NULL, "4 n", NULL},
    {" dot dotu dot_ex ", DOT, "2 n", "8 n", "2 n", NULL},
    {" dotc dotc_ex ", DOT, "2 n", "9 n", "2 n", NULL},
    {" rot ", TWO_VECTORS, "6 n", "20 n", "4 n", "12 n"},
    {" rot_ex ", ONE_VECTOR AND_Y, "6 n", "20 n", "4 n", "12 n"},
    {" rotm ", TWO_VECTORS, "6 n", NULL, "4 n", NULL},
    {" rotg ", "stride_a,stride_b,stride_c,stride_d", NULL, NULL, NULL, NULL},
    {" rotmg ", "stride_a,stride_b,stride_x,stride_y,stride_c", NULL, NULL, NULL, NULL},

    {" gemv ", "transA,M,N," MV, "2 mn 2 y", "8 mn 6 y", "1 mn 2 x", NULL},
    {" gbmv ", "transA,M,N,KL,KU," MV, "2 bands 5 x", "8 bands 22 x", "1 bands 1 x", NULL},
    {" symv spmv ", "uplo,N," MV, "2 nn 2 n", "8 nn 8 n", "1 triangle 1 n", NULL},
    {" hemv hpmv ", "uplo,N," MV, NULL, "8 nn 8 n", "1 triangle 3 n", NULL},
    {" sbmv ", "uplo,N,K," MV, "4 band 4 n", NULL, "1 band 2 n", NULL},
    {" hbmv ", "uplo,N,K," MV, NULL, "16 band 16 n", "1 band 3 n", NULL},
    {" trmv ", TRMV, "1 nn", "4 nn", "1 triangle 2 n", NULL},
    {" tbmv ", TBMV, "2 band 1 n", "8 band 4 n", "1 band 3 n", NULL},
    {" tpmv ", TPMV, "1 nn", "4 nn", "1 triangle", NULL},
    {" trsv ", TRMV, "1 nn", "4 nn", NULL, NULL},
    {" tbsv ", TBMV, "2 band 1 n", "8 band 4 n", NULL, NULL},
    {" tpsv ", TPMV, "1 nn", "4 nn", NULL, NULL},
    {" ger geru gerc ", "M,N,alpha,lda,stride_a,incx,stride_x" AND_Y, "2 mn 1 least", "8 mn 6 least", "1 mn 1 m 1 n",
     NULL},
    {" syr ", RANK_1, "1 nn 2 n", "1 nn 2 n", "2 triangle 1 n", NULL},
    {" spr ", PACKED_RANK_1, "1 nn 2 n", "1 nn 2 n", "2 triangle 1 n", NULL},
    {" her ", RANK_1, NULL, "4 nn", "1 triangle 1 n", NULL},
    {" hpr ", PACKED_RANK_1, NULL, "4 nn", "1 triangle 1 n", NULL},
    {" syr2 ", RANK_1 AND_Y, "2 nn 4 n", "2 nn 4 n", "2 triangle 2 n", NULL},
    {" spr2 ", PACKED_RANK_1 AND_Y, "2 nn 4 n", NULL, "2 triangle 2 n", NULL},
    {" her2 ", RANK_1 AND_Y, NULL, "8 nn 8 n", "1 triangle 2 n", NULL},
    {" hpr2 ", PACKED_RANK_1 AND_Y, NULL, "8 nn 8 n", "1 triangle 2 n", NULL},

    {" gemm ", GEMM, "2 mnk", "8 mnk", NULL, NULL},
    {" gemm_ex gemm_ex3 ", GEMM ",ldd,stride_d", "2 mnk", "8 mnk", NULL, NULL},
    {" gemmt ", "uplo,transA,transB," RANK_2K, "1 nnk 1 nk", "4 nnk 4 nk", NULL, NULL},
    {" symm hemm ", "side,uplo,M,N,alpha,lda,stride_a,ldb,stride_b,beta,ldc,stride_c", "2 sided", "8 sided", NULL,
     NULL},
    {" syrk herk syrk_ex herk_ex ", "uplo,transA,N,K,alpha,lda,stride_a,beta,ldc,stride_c", "1 nnk", "4 nnk", NULL,
     NULL},
    {" syrkx ", "uplo,transA," RANK_2K, "1 nnk 1 nk", "4 nnk 4 nk", NULL, NULL},
    {" syr2k ", "uplo,transA," RANK_2K, "2 nnk", "8 nnk", NULL, NULL},
    {" herkx ", HERMITIAN_RANK_2K, NULL, "4 nnk", NULL, NULL},
    {" her2k ", HERMITIAN_RANK_2K, NULL, "8 nnk", NULL, NULL},
    {" trmm ", TRSM ",ldc,stride_c,outofplace", "1 sided", "4 sided", NULL, NULL},
    {" trsm trsm_ex ", TRSM, "1 sided", "4 sided", NULL, NULL},
    {" trtri ", "uplo,diag,N,lda,stride_a", "1 pyramid", "8 pyramid", NULL, NULL},
    {" geam ", "transA,transB,M,N,alpha,lda,stride_a,beta,ldb,stride_b,ldc,stride_c", "3 mn", "14 mn", NULL, NULL},
    {" dgmm ", "side,M,N,lda,stride_a,incx,ldc,stride_c", "1 mn", "6 mn", NULL, NULL},
    {" geam_ex ", "transA,transB,M,N,K,alpha,lda,ldb,beta,ldc,ldd", "2 mnk", NULL, NULL, NULL},

    {" set_vector get_vector set_vector_async get_vector_async ", "N,incx,incy", NULL, NULL, "1 n", NULL},
    {" set_matrix get_matrix set_matrix_async get_matrix_async ", "M,N,lda,ldb", NULL, NULL, "1 mn", NULL},
};

static const count_row *row_of(routine_id routine) {
    char word[MAX_ENTRY_NAME + 2] = "";
    append(word, sizeof word, " %s ", routine_at(routine)->name);
    for (const count_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (strstr(row->routines, word)) {
            return row;
        }
    }
    return NULL;
}

const char *routine_columns(routine_id routine) {
    return row_of(routine) ? row_of(routine)->columns : NULL;
}

/* The elements of so many diagonals beside the main one. */
static double beside_diagonal(double n, int64_t diagonals) {
    double k = fmin((double)diagonals, n);
    return n * k - k * (k + 1) / 2;
}

static double evaluate(const char *sum, const blas_problem *p) {
    double m = (double)p->m;
    double n = (double)p->n;
    double k = (double)p->k;
    double x = p->trans_a == rocblas_operation_none ? n : m;
    const struct {
        const char *name;
        double value;
    } measures[] = {{"m", m},
                    {"n", n},
                    {"x", x},
                    {"y", m + n - x},
                    {"least", fmin(m, n)},
                    {"mn", m * n},
                    {"nn", n * n},
                    {"nk", n * k},
                    {"triangle", n * (n + 1) / 2},
                    {"band", beside_diagonal(n, p->k)},
                    {"bands", beside_diagonal(x, p->kl) + beside_diagonal(x, p->ku)},
                    {"mnk", m * n * fmax(k, 1)},
                    {"nnk", n * n * k},
                    {"sided", m * n * (p->side == rocblas_side_left ? m : n)},
                    {"pyramid", n * n * n / 3}};
    double total = 0;
    while (*sum) {
        char *name = NULL;
        double multiple = strtod(sum, &name);
        size_t length = strcspn(++name, " ");
        for (size_t i = 0; i < COUNT_OF(measures); i++) {
            bool is_it = strlen(measures[i].name) == length && strncmp(measures[i].name, name, length) == 0;
            total += is_it ? multiple * measures[i].value : 0;
        }
        sum = name + length;
    }
    return total * (double)p->batch_count;
}

static const element_info *first_type(const blas_problem *p) {
    return &elements[p->operands[entry_first_operand(routine_at(p->routine)->entries)->operand].type];
}

double problem_flops(const blas_problem *problem) {
    const count_row *row = row_of(problem->routine);
    const char *sum = row->real_flops;
    if (first_type(problem)->parts == 2) {
        bool has_beta = entry_find(routine_at(problem->routine)->entries, ROLE_BETA, NO_OPERAND) != NULL;
        bool is_real = elements[problem_scalar_type(problem, has_beta ? ROLE_BETA : ROLE_ALPHA)].parts == 1;
        sum = is_real && row->real_scalar_flops ? row->real_scalar_flops : row->complex_flops;
    }
    return sum ? evaluate(sum, problem) : -1;
}

double problem_bytes(const blas_problem *problem) {
    const char *sum = row_of(problem->routine)->elements;
    return sum ? evaluate(sum, problem) * (double)first_type(problem)->bytes : -1;
}
