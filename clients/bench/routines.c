#include "routines.h"

#include "support.h"
#include "workload.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { AMD_DEFAULT_LD = 128, AMD_DEFAULT_STRIDE = 128 * 128, MAX_COPIES = 1024 };

static const char ex_columns[] = "transA,transB,M,N,K,alpha,lda,beta,ldb,ldc,ldd,batch_count";
static const char strided_ex_columns[] =
    "transA,transB,M,N,K,alpha,lda,stride_a,beta,ldb,stride_b,ldc,stride_c,ldd,stride_d,batch_count";

static const routine_row routines[] = {
    {"gemm", GEMM_CLASSIC, FORM_PLAIN, "transA,transB,M,N,K,alpha,lda,beta,ldb,ldc"},
    {"gemm_batched", GEMM_CLASSIC, FORM_BATCHED, "transA,transB,M,N,K,alpha,lda,beta,ldb,ldc,batch_count"},
    {"gemm_strided_batched", GEMM_CLASSIC, FORM_STRIDED,
     "transA,transB,M,N,K,alpha,lda,stride_a,beta,ldb,stride_b,ldc,stride_c,batch_count"},
    {"gemm_ex", GEMM_EX, FORM_PLAIN, ex_columns},
    {"gemm_batched_ex", GEMM_EX, FORM_BATCHED, ex_columns},
    {"gemm_strided_batched_ex", GEMM_EX, FORM_STRIDED, strided_ex_columns},
    {"gemm_ex3", GEMM_EX3, FORM_PLAIN, ex_columns},
    {"gemm_batched_ex3", GEMM_EX3, FORM_BATCHED, ex_columns},
    {"gemm_strided_batched_ex3", GEMM_EX3, FORM_STRIDED, strided_ex_columns},
    {"gemmt", GEMM_TRIANGLE, FORM_PLAIN, "uplo,transA,transB,N,K,alpha,lda,ldb,beta,ldc"},
    {"gemmt_batched", GEMM_TRIANGLE, FORM_BATCHED, "uplo,transA,transB,N,K,alpha,lda,ldb,beta,ldc,batch_count"},
    {"gemmt_strided_batched", GEMM_TRIANGLE, FORM_STRIDED,
     "uplo,transA,transB,N,K,alpha,lda,stride_a,ldb,beta,stride_b,ldc,stride_c,batch_count"},
};

void routines_print_names(void) {
    for (size_t i = 0; i < COUNT_OF(routines); i++) {
        printf("  %s\n", routines[i].name);
    }
}

bool wants_table(const bench_options *options) {
    return options->shapes || options->compare || options->kernels || options->splits.count;
}

static int64_t given_or(int64_t value, int64_t otherwise) {
    return value == NOT_GIVEN ? otherwise : value;
}

static bool has_d(gemm_routine routine) {
    return routine == GEMM_EX || routine == GEMM_EX3;
}

static const routine_row *routine_named(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(routines); i++) {
        if (strlen(routines[i].name) == length && strncasecmp(routines[i].name, name, length) == 0) {
            return &routines[i];
        }
    }
    return NULL;
}

/* Takes "gemm", or a function's name as the profile log has it, such as "rocblas_sgemm_64". */
static const routine_row *find_routine(const bench_job *job, element_type *precision, bool *is_64) {
    const bench_options *o = &job->options;
    const char *name = o->function;
    if (!*name && wants_table(o)) {
        bool is_fp8 = elements[*precision].bytes == 1 && *precision != I8;
        name = is_fp8 ? "gemm_strided_batched_ex3" : "gemm_strided_batched_ex";
    }
    if (!*name) {
        die_at(job->where, "no routine is named; give one with -f, or in YAML with 'function'");
    }
    name += strncasecmp(name, "rocblas_", 8) == 0 ? 8 : 0;
    size_t length = strlen(name);
    if (length > 3 && strcmp(name + length - 3, "_64") == 0) {
        length -= 3;
        *is_64 = true;
    }
    const routine_row *row = routine_named(name, length);
    element_type lettered = element_named((char[]){name[0], '\0'});
    if (!row && lettered != NO_TYPE) {
        row = routine_named(name + 1, length - 1);
        *precision = lettered;
    }
    if (!row) {
        die_at(job->where, "there is no routine '%s'; --help lists them", o->function);
    }
    return row;
}

static void choose_types(gemm_problem *p, const bench_job *job, element_type precision) {
    const bench_options *o = &job->options;
    if (!has_d(p->routine)) {
        if (!*elements[precision].letter || (p->routine == GEMM_TRIANGLE && precision == F16)) {
            die_at(job->where, "%s has no precision %s; gemm_ex and gemm_ex3 take the other types", o->function,
                   elements[precision].rocblas_name);
        }
        for (int operand = 0; operand < OPERAND_COUNT; operand++) {
            p->operands[operand].type = precision;
        }
        p->compute = precision;
        return;
    }
    gemm_operand *x = p->operands;
    x[OPERAND_A].type = precision;
    x[OPERAND_B].type = (element_type)given_or(o->types[OPERAND_B], precision);
    x[OPERAND_C].type =
        (element_type)given_or(o->types[OPERAND_C], given_or(o->types[OPERAND_D], elements[precision].output));
    x[OPERAND_D].type = (element_type)given_or(o->types[OPERAND_D], x[OPERAND_C].type);
    bool has_half_scalars = x[OPERAND_D].type == F16 && *o->function;
    p->compute = (element_type)given_or(o->compute_type, has_half_scalars ? F16 : elements[precision].sum);
    p->compute = p->routine == GEMM_EX3 ? F32 : p->compute;
    p->separate_d = o->outofplace || x[OPERAND_C].type != x[OPERAND_D].type;
}

static int64_t at_least(int64_t value, int64_t least, const char *stem, int operand, bool announces) {
    char letter = (char)('a' + operand);
    if (value < least && announces) {
        printf("rocblas-bench INFO: %s%c < min_%s%c, set %s%c = %" PRId64 "\n", stem, letter, stem, letter, stem,
               letter, least);
    }
    return value < least ? least : value;
}

/* In a table, what is not given is as small as it can be. Otherwise it has AMD's default. */
static void lay_out(gemm_problem *p, const bench_job *job, int operand, bool announces) {
    const bench_options *o = &job->options;
    bool is_tight = wants_table(o);
    gemm_operand *x = &p->operands[operand];
    int64_t rows = gemm_rows(p, operand) ? gemm_rows(p, operand) : 1;
    x->ld = at_least(given_or(o->lds[operand], is_tight ? rows : AMD_DEFAULT_LD), rows, "ld", operand, announces);
    double matrix = (double)x->ld * (double)gemm_columns(p, operand);
    double stride = fmax(matrix, fabs((double)given_or(o->strides[operand], 0)));
    if (fmax(stride, matrix) * fmax((double)p->batch_count, 1) > 0x1p48) {
        die_at(job->where, "%c has more than the limit of 2^48 elements", 'A' + operand);
    }
    x->stride = (int64_t)matrix;
    if (p->form == FORM_STRIDED) {
        x->stride = given_or(o->strides[operand], is_tight ? x->stride : AMD_DEFAULT_STRIDE);
        if (operand >= OPERAND_C && !o->any_stride) {
            x->stride = at_least(x->stride, (int64_t)matrix, "stride_", operand, announces);
        }
    }
    int64_t largest = (int64_t)fmax(fmax((double)x->ld, (double)gemm_columns(p, operand)), (double)p->batch_count);
    if (largest > INT32_MAX && !p->is_64) {
        die_at(job->where, "the size %" PRId64 " needs --api 1", largest);
    }
}

int64_t copies_to_fill(const gemm_problem *problem, double bytes) {
    return (int64_t)fmin(fmax(ceil(bytes / fmax(workload_footprint(problem), 1)), 1), MAX_COPIES);
}

bench_case case_from_job(const bench_job *job, bool announces) {
    const bench_options *o = &job->options;
    element_type precision = (element_type)given_or(o->types[OPERAND_A], o->precision);
    bool is_64 = o->api;
    const routine_row *row = find_routine(job, &precision, &is_64);
    if (o->solution_index < INT32_MIN || o->solution_index > INT32_MAX) {
        die_at(job->where, "the solution index %" PRId64 " does not fit 32 bits", o->solution_index);
    }
    if (o->flush_batch_count > 1 && o->flush_memory_size) {
        die_at(job->where, "give flush_batch_count or flush_memory_size, not both");
    }
    if (row->form == FORM_PLAIN && o->batch_count != 1 && wants_table(o)) {
        die_at(job->where, "%s takes no batch; name a batched routine, or none", row->name);
    }
    if (row->form == FORM_PLAIN && o->batch_count > 1 && announces) {
        printf("rocblas-bench INFO: batch_count can only be 1 for function %s, set batch_count = 1\n", row->name);
    }
    gemm_problem p = {
        .routine = row->routine,
        .form = row->form,
        .is_64 = is_64,
        .uplo = (rocblas_fill)o->uplo,
        .trans_a = (rocblas_operation)o->trans_a,
        .trans_b = (rocblas_operation)o->trans_b,
        .m = row->routine == GEMM_TRIANGLE ? o->n : o->m,
        .n = o->n,
        .k = o->k,
        .batch_count = row->form == FORM_PLAIN ? 1 : o->batch_count,
        .alpha = {o->alpha, o->alphai},
        .beta = {o->beta, o->betai},
        .composite_compute = (rocblas_computetype)o->composite_compute_type,
        .algo = (rocblas_gemm_algo)o->algo,
        .solution_index = (int32_t)o->solution_index,
        .flags = (uint32_t)o->flags,
    };
    choose_types(&p, job, precision);
    p.xf32 = o->math_mode && precision == F32;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        if (operand != OPERAND_D || p.separate_d) {
            lay_out(&p, job, operand, announces);
        } else {
            p.operands[OPERAND_D] = p.operands[OPERAND_C];
        }
    }
    int64_t copies = o->flush_memory_size ? copies_to_fill(&p, (double)o->flush_memory_size) : o->flush_batch_count;
    if (copies > MAX_COPIES) {
        die_at(job->where, "flush_batch_count may be at most %d", MAX_COPIES);
    }
    return (bench_case){o, row, p, copies};
}
