#include "routines.h"

#include "aliases.h"
#include "counts.h"
#include "gpu.h"
#include "peer.h"
#include "support.h"
#include "workload.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { AMD_DEFAULT_STRIDE = 128 * 128, MAX_COPIES = 1024, CACHE_MULTIPLE = 3 };

/* The usual workspace is what PyTorch lends cuBLAS on Hopper, and matmul's what AMD's hipblaslt-bench lends. */
enum { USUAL_WORKSPACE_BYTES = 32 << 20, AMPLE_WORKSPACE_BYTES = 512 << 20, MATMUL_WORKSPACE_BYTES = 128 << 20 };

static const double most_elements = 0x1p48;

void routines_print_names(void) {
    for (routine_id id = 0; id < routine_count(); id++) {
        const blas_routine *routine = routine_at(id);
        unsigned forms = 0;
        for (const blas_entry *entry = routine->entries; entry < routine->entries + routine->count; entry++) {
            if (has_formula(id) && !has_bit(forms, (int)entry->form)) {
                printf("  %s\n", entry->bench_name);
            }
            forms |= 1U << entry->form;
        }
    }
}

bool wants_table(const bench_options *options) {
    return options->is_table || options->shapes || options->compare || options->latency || options->shuffle ||
           options->method || options->kernels || options->splits.count;
}

bool wants_strict_method(const bench_options *options) {
    return options->method ? options->method == METHOD_STRICT : options->compare == PEER_CUBLAS;
}

int64_t workspace_bytes_of(const bench_options *options) {
    bool is_modest = wants_strict_method(options) || options->latency || options->shuffle;
    int64_t in_table = is_modest ? USUAL_WORKSPACE_BYTES : AMPLE_WORKSPACE_BYTES;
    int64_t otherwise = is_matmul(options) ? MATMUL_WORKSPACE_BYTES : 0;
    return given_or(options->workspace, wants_table(options) ? in_table : otherwise);
}

data_kind table_data(const bench_options *options) {
    return (data_kind)given_or(options->initialization, DATA_NORMAL);
}

static element_type precision_of(const bench_options *o) {
    return (element_type)given_or(o->types[OPERAND_A], o->precision);
}

/* 0 if the entry point lacks the precision. Others tell csscal from cscal, and hssgemv from hshgemv. */
static int fit_of(const blas_entry *entry, const bench_options *o) {
    element_type own = entry_first_operand(entry)->type;
    if (own != NO_TYPE && own != precision_of(o)) {
        return 0;
    }
    const entry_argument *y = entry_find(entry, ROLE_POINTER, OPERAND_Y);
    int64_t scalar = given_or(o->types[y ? OPERAND_C : OPERAND_B], precision_of(o));
    return 1 + (entry->real_scalar == (elements[scalar].parts == 1)) + (y && y->type == o->types[OPERAND_C]);
}

/* Takes "gemm", or a function's name as the profile log has it, such as "rocblas_sgemm_64". */
static const blas_entry *find_entry(const bench_job *job) {
    const bench_options *o = &job->options;
    const char *given = o->function;
    if (!*given && wants_table(o)) {
        bool is_fp8 = elements[precision_of(o)].bytes == 1 && precision_of(o) != I8;
        given = is_fp8 ? "gemm_strided_batched_ex3" : "gemm_strided_batched_ex";
    }
    if (!*given) {
        die_at(job->where, "no routine is named; give one with -f, or in YAML with 'function'");
    }
    given += strncasecmp(given, "rocblas_", 8) == 0 ? 8 : 0;
    size_t length = strlen(given);
    bool has_suffix = length > 3 && strcmp(given + length - 3, "_64") == 0;
    bool is_64 = has_suffix || o->api;
    char name[NAME_SIZE + 3] = "";
    append(name, sizeof name, "%.*s", (int)length - 3 * has_suffix, given);

    const blas_entry *best = NULL;
    int best_fit = 0;
    bool is_known = false;
    const alias_range named = aliases_named(name);
    for (const entry_alias *alias = named.first; alias < named.end; alias++) {
        int fit = alias->entry->is_64 != is_64 ? 0 : alias->has_precision ? 1 : fit_of(alias->entry, o);
        is_known |= !alias->has_precision;
        best = fit > best_fit ? alias->entry : best;
        best_fit = fit > best_fit ? fit : best_fit;
    }
    if (!best && is_known) {
        die_at(job->where, "%s has no precision %s%s", o->function, elements[precision_of(o)].rocblas_name,
               is_64 ? ", or no _64 form" : "");
    }
    if (!best) {
        die_at(job->where, "there is no routine '%s'; --help lists them", o->function);
    }
    return best;
}

/* A function with fixed types would otherwise be timed in the place of the mix that was asked for. */
static void check_types(const blas_entry *entry, const bench_job *job) {
    const bench_options *o = &job->options;
    for (int operand = OPERAND_B; operand < MATRIX_COUNT && entry_first_operand(entry)->type == precision_of(o);
         operand++) {
        bool is_taken = o->types[operand] == NOT_GIVEN;
        for (const entry_argument *each = entry->arguments; each < entry->arguments + entry->count; each++) {
            is_taken |= each->type == o->types[operand];
        }
        if (!is_taken) {
            die_at(job->where, "%c_type is %s, which %s does not take", "abcd"[operand],
                   elements[o->types[operand]].rocblas_name, entry->name);
        }
    }
}

static void choose_gemm_types(blas_problem *p, const bench_options *o) {
    element_type precision = precision_of(o);
    blas_operand *x = p->operands;
    x[OPERAND_A].type = precision;
    x[OPERAND_B].type = (element_type)given_or(o->types[OPERAND_B], precision);
    x[OPERAND_C].type =
        (element_type)given_or(o->types[OPERAND_C], given_or(o->types[OPERAND_D], elements[precision].output));
    x[OPERAND_D].type = (element_type)given_or(o->types[OPERAND_D], x[OPERAND_C].type);
    bool has_half_scalars = x[OPERAND_D].type == F16 && *o->function;
    p->compute = (element_type)given_or(o->compute_type, has_half_scalars ? F16 : elements[precision].accumulator);
    p->compute = p->routine == GEMM_EX3 ? F32 : p->compute;
}

/* Level 1 takes --a_type, --b_type and so on in its prototype's order. */
int type_flag_of(const entry_argument *given, int ordinal) {
    bool is_matrix = given->role == ROLE_TYPE && given->named_operand < MATRIX_COUNT;
    return is_matrix ? given->named_operand : ordinal;
}

/* The first of the routine's combinations that agrees with the flags; or if none does, the flags as they are. */
static blas_problem typed_problem(const blas_entry *entry, const bench_options *o) {
    blas_problem p;
    element_type types[MAX_ENTRY_ARGUMENTS];
    int count = 0;
    for (int index = 0; problem_in_types(entry, index, &p); index++) {
        bool agrees = given_or(o->compute_type, p.compute) == p.compute;
        int64_t wanted = o->types[OPERAND_A];
        count = 0;
        for (const entry_argument *each = entry->arguments; each < entry->arguments + entry->count; each++) {
            if (each->role == ROLE_TYPE || each->role == ROLE_SCALAR_TYPE) {
                int64_t flag = o->types[type_flag_of(each, count)];
                element_type own = each->role == ROLE_TYPE ? p.operands[each->operand].type : p.scalar_type;
                agrees &= given_or(flag, own) == own;
                wanted = each->operand == entry_first_operand(entry)->operand ? flag : wanted;
                types[count++] = (element_type)given_or(flag, o->precision);
            }
        }
        if (agrees && p.operands[entry_first_operand(entry)->operand].type == given_or(wanted, o->precision)) {
            return p;
        }
    }
    types[count++] = (element_type)given_or(o->compute_type, precision_of(o));
    problem_set_types(&p, entry, types, count);
    return p;
}

static blas_problem problem_from_options(const blas_entry *entry, const bench_options *o) {
    blas_problem p = problem_of(entry);
    if (p.routine == GEMM_EX || p.routine == GEMM_EX3) {
        choose_gemm_types(&p, o);
    } else if (entry_first_operand(entry)->type == NO_TYPE) {
        p = typed_problem(entry, o);
    }
    p.side = (rocblas_side)o->side;
    p.uplo = (rocblas_fill)o->uplo;
    p.diag = (rocblas_diagonal)o->diag;
    p.trans_a = (rocblas_operation)o->trans_a;
    p.trans_b = (rocblas_operation)o->trans_b;
    /* rocBLAS 5 calls the order of a triangle m. */
    bool may_use_m = entry_find(entry, ROLE_DIAG, NO_OPERAND) && !entry_find(entry, ROLE_M, NO_OPERAND);
    p.n = given_or(o->n, may_use_m ? o->m : AMD_DEFAULT_N);
    p.m = p.routine == GEMM_TRIANGLE ? p.n : o->m;
    p.k = o->k;
    p.kl = o->kl;
    p.ku = o->ku;
    p.batch_count = p.form == FORM_PLAIN ? 1 : o->batch_count;
    /* A rotation has no flags, and must keep its vectors in range over many calls. */
    bool rotates = strcmp(routine_at(p.routine)->core, "rot") == 0;
    p.alpha = rotates ? (number){0.6, 0} : (number){o->alpha, o->alphai};
    p.beta = rotates ? (number){0.8, 0} : (number){o->beta, o->betai};
    p.composite_compute = (rocblas_computetype)o->composite_compute_type;
    p.geam_operation = (rocblas_geam_ex_operation)o->geam_ex_op;
    p.algo = (rocblas_gemm_algo)o->algo;
    p.solution_index = (int32_t)o->solution_index;
    p.flags = (uint32_t)o->flags;
    p.xf32 = o->math_mode && p.operands[OPERAND_A].type == F32 && entry_find(entry, ROLE_POINTER, OPERAND_A);
    p.operands[OPERAND_X].ld = o->lds[OPERAND_X];
    p.operands[OPERAND_Y].ld = o->lds[OPERAND_Y];
    return p;
}

static int64_t at_least(int64_t value, int64_t least, const char *stem, int operand, bool announces) {
    const char letter = "abcdxy"[operand];
    if (value < least && announces) {
        printf("rocblas-bench INFO: %s%c < min_%s%c, set %s%c = %" PRId64 "\n", stem, letter, stem, letter, stem,
               letter, least);
    }
    return croc_max(value, least);
}

/* In a table, what is not given is as small as it can be. Otherwise it has AMD's default. `named` has the flags. */
static blas_operand lay_out(const formula *f, int operand, int named, const bench_job *job, batch_form form,
                            bool announces) {
    const bench_options *o = &job->options;
    bool is_tight = wants_table(o) || o->includes_common;
    operand_shape s = f->shapes[operand];
    s.batches = 1;
    if (s.storage == STORAGE_PACKED && (double)s.rows * (double)s.rows > most_elements) {
        die_at(job->where, "A has more than the limit of 2^48 elements");
    }
    if ((s.storage == STORAGE_FULL && s.residence != BY_POINTER_MODE) || s.storage == STORAGE_BAND) {
        int64_t rows = croc_max(s.storage == STORAGE_BAND ? s.below + s.above + 1 : s.rows, 1);
        if (o->is_logged && wants_table(o) && given_or(o->lds[named], rows) < rows) {
            die_at(job->where, "the leading dimension of %s is less than %" PRId64, operand_names[named], rows);
        }
        s.ld = at_least(given_or(o->lds[named], is_tight ? rows : AMD_DEFAULT_LD), rows, "ld", named, announces);
    }
    run_layout runs = shape_runs(&s);
    double whole = fmax((double)runs.count * (double)runs.pitch, (double)runs.length);
    double stride = fmax(whole * fmax(o->stride_scale, 1), fabs((double)given_or(o->strides[named], 0)));
    if (stride * fmax((double)f->shapes[operand].batches, 1) > most_elements) {
        die_at(job->where, "%s has more than the limit of 2^48 elements", operand_names[named]);
    }
    blas_operand x = {s.type, s.ld, (int64_t)whole};
    if (form == FORM_STRIDED) {
        bool is_scaled = is_tight || o->stride_scale != 1;
        x.stride = given_or(o->strides[named], is_scaled ? (int64_t)(whole * o->stride_scale) : AMD_DEFAULT_STRIDE);
        /* Batches that overlap cannot each have their own diagonal. */
        bool is_structured = x.stride && (s.is_triangular || s.mirror || s.residence == BY_POINTER_MODE);
        if ((has_bit(f->writes, operand) || operand == f->aliased || is_structured) && !o->any_stride) {
            x.stride = at_least(x.stride, (int64_t)whole, "stride_", named, announces);
        }
    }
    return x;
}

static void lay_out_operands(blas_problem *p, const blas_entry *entry, const bench_job *job, bool announces) {
    /* AMD's bench gives geam and dgmm an output of their own. */
    p->separate_d = true;
    int aliased = formula_of(p).aliased;
    bool has_aliased = entry_find(entry, ROLE_POINTER, aliased) != NULL;
    p->separate_d = has_aliased && (aliased == OPERAND_A || job->options.outofplace ||
                                    p->operands[aliased].type != p->operands[OPERAND_D].type);
    const formula f = formula_of(p);
    for (const entry_argument *each = entry->arguments; each < entry->arguments + entry->count; each++) {
        int operand = each->operand;
        if (each->role == ROLE_POINTER && operand != OPERAND_RESULT && f.shapes[operand].storage &&
            !(f.is_in_place && has_aliased && operand == OPERAND_D)) {
            p->operands[f.is_in_place && operand == aliased ? OPERAND_D : operand] =
                lay_out(&f, operand, each->named_operand, job, p->form, announces);
        }
    }
    problem_alias_input(p);
}

/* The extents before the layout, which would overflow with them, and then the leading dimensions and increments. */
static void check_sizes(const blas_entry *entry, const blas_problem *p, origin where) {
    int64_t values[MAX_ENTRY_ARGUMENTS];
    problem_arguments(entry, NULL, p, &(blas_pointers){0}, values);
    for (int i = 0; i < entry->count; i++) {
        argument_role role = entry->arguments[i].role;
        if ((role < ROLE_M || role > ROLE_BATCH_COUNT) && role != ROLE_LD_OR_INC) {
            continue;
        }
        if (values[i] < 0 && role != ROLE_LD_OR_INC) {
            die_at(where, "%s is %" PRId64 ", but a size cannot be negative", entry->arguments[i].name, values[i]);
        }
        if ((double)imaxabs(values[i]) > most_elements) {
            die_at(where, "%s is more than the limit of 2^48", entry->arguments[i].name);
        }
        if (imaxabs(values[i]) > INT32_MAX && !p->is_64) {
            die_at(where, "the size %" PRId64 " needs --api 1", values[i]);
        }
    }
}

double cache_flush_bytes(void) {
    return CACHE_MULTIPLE * (double)gpu_l2_bytes();
}

int64_t copies_to_fill(const blas_problem *problem, double bytes) {
    return (int64_t)fmin(fmax(ceil(bytes / fmax(workload_footprint(problem), 1)), 1), MAX_COPIES);
}

static int64_t asked_copies(const bench_job *job, const blas_problem *p) {
    const bench_options *o = &job->options;
    double bytes = fmax((double)o->flush_memory_size, 0x1p20 * (double)o->matmul.rotating_mib);
    int64_t copies = bytes > 0 ? copies_to_fill(p, bytes) : o->flush_batch_count;
    if (copies > MAX_COPIES) {
        die_at(job->where, "flush_batch_count may be at most %d", MAX_COPIES);
    }
    return copies;
}

static bench_case matmul_case(const bench_job *job) {
    const bench_options *o = &job->options;
    if (o->latency || o->shuffle || o->compare == PEER_CLBLAST) {
        die_at(job->where, "matmul takes no --latency, --shuffle or --compare clblast");
    }
    if (o->matmul.algo_method == ALGO_INDEX && o->solution_index < 1 && !o->is_tuning) {
        die_at(job->where, "algo_method index needs a solution_index from 1 on");
    }
    if (!(o->matmul.skip_ratio >= 0 && o->matmul.skip_ratio <= 1)) {
        die_at(job->where, "skip_slow_solution_ratio must be from 0 to 1");
    }
    const matmul_problem p = matmul_from_job(job);
    return (bench_case){o, job->where, problem_entry(&p.gemm), p.gemm, asked_copies(job, &p.gemm), p};
}

bench_case case_from_job(const bench_job *job, bool announces) {
    const bench_options *o = &job->options;
    if (o->solution_index < INT32_MIN || o->solution_index > INT32_MAX) {
        die_at(job->where, "the solution index %" PRId64 " does not fit 32 bits", o->solution_index);
    }
    if (is_matmul(o)) {
        return matmul_case(job);
    }
    if (option_only_for_matmul(o)) {
        die_at(job->where, "that %s is for -f matmul alone", option_only_for_matmul(o));
    }
    const blas_entry *entry = find_entry(job);
    check_types(entry, job);
    if (!(o->stride_scale >= 0 && o->stride_scale <= most_elements)) {
        die_at(job->where, "stride_scale is %g, but must be from 0 to 2^48", o->stride_scale);
    }
    if (o->flush_batch_count > 1 && o->flush_memory_size) {
        die_at(job->where, "give flush_batch_count or flush_memory_size, not both");
    }
    if (entry->form == FORM_PLAIN && o->batch_count != 1 && wants_table(o)) {
        die_at(job->where, "%s takes no batch; name a batched routine, or none", entry->bench_name);
    }
    if (entry->form == FORM_PLAIN && o->batch_count > 1 && announces) {
        printf("rocblas-bench INFO: batch_count can only be 1 for function %s, set batch_count = 1\n",
               entry->bench_name);
    }
    blas_problem p = problem_from_options(entry, o);
    if (!is_gemm(&p) && !o->is_tuning && (o->kernels || o->splits.count)) {
        die_at(job->where, "--kernels and --splits are for the GEMM family, not %s", entry->bench_name);
    }
    if (wants_table(o) && !entry_find(entry, ROLE_HANDLE, NO_OPERAND)) {
        die_at(job->where, "a table cannot time a transfer; leave out --shapes and --compare");
    }
    check_sizes(entry, &p, job->where);
    lay_out_operands(&p, entry, job, announces);
    check_sizes(entry, &p, job->where);
    return (bench_case){o, job->where, entry, p, .copies = asked_copies(job, &p)};
}
