#include "log.h"

#include "log_file.h"
#include "operands.h"
#include "setting.h"
#include "version.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#define AT(member) offsetof(croc_call, member)

enum { EVERY_LAYER = 15, VALUE_BYTES = 32 };

/* What rocblas-bench calls a member of croc_call, on its command line and in YAML. The rest are not for it. */
static const struct option {
    uint16_t offset;
    char flag[26], key[24];
} options[] = {
    {AT(side), "--side", "side"},
    {AT(uplo), "--uplo", "uplo"},
    {AT(diag), "--diag", "diag"},
    {AT(a.operation), "--transposeA", "transA"},
    {AT(b.operation), "--transposeB", "transB"},
    {AT(m), "-m", "M"},
    {AT(n), "-n", "N"},
    {AT(k), "-k", "K"},
    {AT(kl), "--kl", "KL"},
    {AT(ku), "--ku", "KU"},
    {AT(batch_count), "--batch_count", "batch_count"},
    {AT(alpha), "--alpha", "alpha"},
    {AT(beta), "--beta", "beta"},
    {AT(a.ld), "--lda", "lda"},
    {AT(b.ld), "--ldb", "ldb"},
    {AT(c.ld), "--ldc", "ldc"},
    {AT(d.ld), "--ldd", "ldd"},
    {AT(x.inc), "--incx", "incx"},
    {AT(y.inc), "--incy", "incy"},
    {AT(a.stride), "--stride_a", "stride_a"},
    {AT(b.stride), "--stride_b", "stride_b"},
    {AT(c.stride), "--stride_c", "stride_c"},
    {AT(d.stride), "--stride_d", "stride_d"},
    {AT(x.stride), "--stride_x", "stride_x"},
    {AT(y.stride), "--stride_y", "stride_y"},
    {AT(a.type), "--a_type", "a_type"},
    {AT(b.type), "--b_type", "b_type"},
    {AT(c.type), "--c_type", "c_type"},
    {AT(d.type), "--d_type", "d_type"},
    {AT(compute_type), "--compute_type", "compute_type"},
    {AT(fp8_compute_type), "--composite_compute_type", "composite_compute_type"},
    {AT(geam_ex_op), "--geam_ex_op", "geam_ex_op"},
    {AT(algo), "--algo", "algo"},
    {AT(solution_index), "--solution_index", "solution_index"},
    {AT(flags), "--flags", "flags"},
};

/* No two of these enumerators share a number. */
static const struct {
    uint16_t value;
    char name[22];
} words[] = {
    {rocblas_operation_none, "N"},
    {rocblas_operation_transpose, "T"},
    {rocblas_operation_conjugate_transpose, "C"},
    {rocblas_fill_upper, "U"},
    {rocblas_fill_lower, "L"},
    {rocblas_fill_full, "F"},
    {rocblas_diagonal_non_unit, "N"},
    {rocblas_diagonal_unit, "U"},
    {rocblas_side_left, "L"},
    {rocblas_side_right, "R"},
    {rocblas_side_both, "B"},
    {rocblas_datatype_f16_r, "f16_r"},
    {rocblas_datatype_f32_r, "f32_r"},
    {rocblas_datatype_f64_r, "f64_r"},
    {rocblas_datatype_f16_c, "f16_c"},
    {rocblas_datatype_f32_c, "f32_c"},
    {rocblas_datatype_f64_c, "f64_c"},
    {rocblas_datatype_i8_r, "i8_r"},
    {rocblas_datatype_u8_r, "u8_r"},
    {rocblas_datatype_i32_r, "i32_r"},
    {rocblas_datatype_u32_r, "u32_r"},
    {rocblas_datatype_i8_c, "i8_c"},
    {rocblas_datatype_u8_c, "u8_c"},
    {rocblas_datatype_i32_c, "i32_c"},
    {rocblas_datatype_u32_c, "u32_c"},
    {rocblas_datatype_bf16_r, "bf16_r"},
    {rocblas_datatype_bf16_c, "bf16_c"},
    {rocblas_datatype_f8_r, "f8_r"},
    {rocblas_datatype_bf8_r, "bf8_r"},
    {rocblas_compute_type_f32, "f32"},
    {rocblas_compute_type_f8_f8_f32, "f8_f8_f32"},
    {rocblas_compute_type_f8_bf8_f32, "f8_bf8_f32"},
    {rocblas_compute_type_bf8_f8_f32, "bf8_f8_f32"},
    {rocblas_compute_type_bf8_bf8_f32, "bf8_bf8_f32"},
    {rocblas_gemm_flags_none, "none"},
    {rocblas_gemm_flags_use_cu_efficiency, "use_cu_efficiency"},
    {rocblas_gemm_flags_fp16_alt_impl, "fp16_alt_impl"},
    {rocblas_gemm_flags_check_solution_index, "check_solution_index"},
    {rocblas_gemm_flags_fp16_alt_impl_rnz, "fp16_alt_impl_rnz"},
    {rocblas_gemm_flags_stochastic_rounding, "stochastic_rounding"},
};

typedef struct {
    bool is_known, is_complex;
    double real, imaginary;
} number;

typedef struct {
    const croc_family *family;
    const croc_call *call;
    char name[CROC_FUNCTION_NAME_BYTES];
    number alpha, beta;
    bool hides_scalars;
} record;

typedef struct {
    char text[VALUE_BYTES];
} value;

static const char *word_for(uint32_t enumerator, const char *otherwise) {
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (words[i].value == enumerator) {
            return words[i].name;
        }
    }
    return otherwise;
}

static const char *type_name(uint32_t type) {
    return type < rocblas_datatype_f16_r ? "invalid" : word_for(type, "invalid");
}

static const struct option *option_at(size_t offset) {
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (options[i].offset == offset) {
            return &options[i];
        }
    }
    return NULL;
}

/* Level 1's types are called a, b and c in the order that they come in. */
static const struct option *option_of(const record *logged, const croc_parameter *parameter) {
    static const uint16_t types[] = {AT(a.type), AT(b.type), AT(c.type), AT(d.type)};
    const struct option *option = option_at(parameter->offset);
    if (!croc_form_has(logged->call->form, parameter)) {
        return NULL;
    }
    if (parameter->offset == AT(n) && (logged->family->traits & CROC_LOGGED_M) && croc_soname == 0) {
        return option_at(AT(m));
    }
    if (option || parameter->kind != CROC_TYPE_PARAMETER) {
        return option;
    }
    size_t earlier = 0;
    for (const croc_parameter *other = logged->family->parameters; other < parameter; other++) {
        earlier += other->kind == CROC_TYPE_PARAMETER;
    }
    return option_at(types[earlier % (sizeof types / sizeof *types)]);
}

static value value_of(const record *logged, const croc_parameter *parameter, bool names_flags) {
    const void *member = croc_member_of(logged->call, parameter);
    uint32_t word = 0;
    memcpy(&word, member, sizeof word);
    const char *name = NULL;
    value result = {"0"};
    switch ((croc_parameter_kind)parameter->kind) {
    case CROC_INTEGER_PARAMETER:
    case CROC_COUNT_PARAMETER:
    case CROC_STRIDE_PARAMETER:
        snprintf(result.text, sizeof result.text, "%" PRId64, *(const int64_t *)member);
        break;
    case CROC_POINTER_PARAMETER:
    case CROC_SCALAR_PARAMETER:
    case CROC_OPERAND_PARAMETER:
        snprintf(result.text, sizeof result.text, "%#" PRIxPTR, (uintptr_t)*(const void *const *)member);
        break;
    case CROC_WORD_PARAMETER:
        snprintf(result.text, sizeof result.text, "%" PRId32, (int32_t)word);
        if (names_flags && parameter->offset == AT(flags) && word < rocblas_operation_none) {
            name = word_for(word, NULL);
        }
        break;
    case CROC_LETTER_PARAMETER:
        name = word >= rocblas_operation_none && word <= rocblas_side_both ? word_for(word, "?") : "?";
        break;
    case CROC_TYPE_PARAMETER:
        name = type_name(word);
        break;
    }
    if (name) {
        snprintf(result.text, sizeof result.text, "%s", name);
    }
    return result;
}

/* A null scalar is NaN. One that is being captured, or has no known type, stays unknown. */
static number read_scalar(const croc_call *call, const croc_call_scalar *scalar) {
    croc_type type = croc_type_of(call->handle, croc_scalar_datatype(call, scalar));
    if (type == CROC_TYPE_COUNT || croc_types[type].bytes == 1) {
        return (number){0};
    }
    croc_type compute = croc_types[type].accumulator;
    croc_value read = croc_scalar_value(call->handle, scalar->pointer, type, compute);
    if (croc_scalar_fetch(call->handle, compute, &read) != CROC_OK || read.is_address) {
        return (number){0};
    }
    union {
        float singles[2];
        double doubles[2];
        int32_t integer;
    } bits;
    memcpy(&bits, &read.bits, sizeof bits);
    bool is_double = compute == CROC_F64 || compute == CROC_C64;
    number result = {true, croc_types[type].is_complex, is_double ? bits.doubles[0] : bits.singles[0],
                     is_double ? bits.doubles[1] : bits.singles[1]};
    result.real = !scalar->pointer ? NAN : compute == CROC_I32 ? bits.integer : result.real;
    return result;
}

/* NULL unless the parameter is logged as a number. */
static const number *number_of(const record *logged, const croc_parameter *parameter) {
    const number *scalar = parameter->offset == AT(alpha) ? &logged->alpha : &logged->beta;
    return (parameter->offset == AT(alpha) || parameter->offset == AT(beta)) && scalar->is_known ? scalar : NULL;
}

const char *croc_atomics_name(rocblas_atomics_mode mode) {
    return mode == rocblas_atomics_not_allowed ? "atomics_not_allowed" : "atomics_allowed";
}

static void end_trace(rocblas_handle handle, croc_line *line) {
    croc_line_add(line, ",%s", croc_atomics_name(handle->atomics_mode));
    croc_log_write(handle->trace_file, line);
}

static void write_trace(const record *logged) {
    const croc_family *family = logged->family;
    croc_line line = {0};
    croc_line_add(&line, "%s", logged->name);
    for (const croc_parameter *parameter = family->parameters + 1; parameter < family->parameters + family->count;
         parameter++) {
        const number *scalar = number_of(logged, parameter);
        if (!croc_form_has(logged->call->form, parameter) || parameter->offset == AT(result) ||
            (logged->hides_scalars && parameter->kind == CROC_SCALAR_PARAMETER)) {
            continue;
        }
        if (!scalar) {
            croc_line_add(&line, ",%s", value_of(logged, parameter, true).text);
        } else if (scalar->is_complex) {
            croc_line_add(&line, ",(%g,%g)", scalar->real, scalar->imaginary);
        } else {
            croc_line_add(&line, ",%g", scalar->real);
        }
    }
    end_trace(logged->call->handle, &line);
}

/* The options that stand for the letters of a function's name. */
static void add_precision(croc_line *line, const record *logged) {
    const croc_call *call = logged->call;
    const croc_family *family = logged->family;
    rocblas_datatype first = call->a.type ? call->a.type : call->x.type;
    if (!strchr(family->name, '?')) {
        if (!first) {
            croc_line_add(line, " -r %s", type_name(call->compute_type));
        }
    } else if (family->traits & CROC_LOGS_EACH_TYPE) {
        croc_line_add(line, " --a_type %s --b_type %s", type_name(first),
                      type_name(call->alpha.type ? call->alpha.type : call->c.type));
        if (call->beta.type) {
            croc_line_add(line, " --c_type %s", type_name(call->beta.type));
        }
    } else if (call->a.type && call->beta.type && call->y.type && call->beta.type != first) {
        croc_line_add(line, " --a_type %s --c_type %s --compute_type %s", type_name(first), type_name(call->y.type),
                      type_name(call->beta.type));
    } else {
        croc_line_add(line, " -r %s", type_name(first));
    }
}

static void add_option(croc_line *line, const record *logged, const croc_parameter *parameter) {
    const struct option *option = option_of(logged, parameter);
    const number *scalar = number_of(logged, parameter);
    if (scalar) {
        croc_line_add(line, " %s %g", option->flag, scalar->real);
        if (scalar->is_complex && scalar->imaginary != 0) {
            croc_line_add(line, " %si %g", option->flag, scalar->imaginary);
        }
    } else if (option && parameter->kind != CROC_SCALAR_PARAMETER) {
        croc_line_add(line, " %s %s", option->flag, value_of(logged, parameter, false).text);
    }
}

static void write_bench(const record *logged) {
    const croc_call *call = logged->call;
    const croc_family *family = logged->family;
    char function[CROC_FUNCTION_NAME_BYTES];
    const char *pattern = strcmp(family->name, "?dotu%") == 0 ? "dot%" : family->name;
    croc_expand_name(function, "", pattern, "", call->form, false);
    croc_line line = {0};
    croc_line_add(&line, "./rocblas-bench%s -f %s", call->is_64 ? " --api 1" : "", function);
    add_precision(&line, logged);
    bool moves_lda = family->traits & CROC_LOGS_LDA_FIRST;
    for (const croc_parameter *parameter = family->parameters; parameter < family->parameters + family->count;
         parameter++) {
        if (moves_lda && parameter->offset == AT(x.inc)) {
            croc_line_add(&line, " --lda %" PRId64, call->a.ld);
        }
        if (!moves_lda || parameter->offset != AT(a.ld)) {
            add_option(&line, logged, parameter);
        }
    }
    bool allows_atomics = call->handle->atomics_mode != rocblas_atomics_not_allowed;
    if (allows_atomics != croc_allows_atomics_at_first()) {
        croc_line_add(&line, " --%s", croc_atomics_name(call->handle->atomics_mode));
    } else if (!allows_atomics) {
        croc_line_add(&line, " "); /* as in ROCm 7, whose tests compare the bytes */
    }
    croc_log_write(call->handle->bench_file, &line);
}

/* Calls count as one if their scalars take the same path. */
static double category_of(const number *scalar) {
    bool is_special = (!scalar->is_complex || scalar->imaginary == 0) && (scalar->real == 0 || fabs(scalar->real) == 1);
    return is_special ? scalar->real + 0.0 : 2;
}

static void add_pair(croc_line *line, const record *logged, const croc_parameter *parameter) {
    const struct option *option = option_of(logged, parameter);
    const number *scalar = number_of(logged, parameter);
    if (scalar && (logged->family->traits & CROC_PROFILES_SCALARS)) {
        croc_line_add(line, ", %s: %.1f", option->key, category_of(scalar));
    } else if (option && parameter->kind != CROC_SCALAR_PARAMETER) {
        const char *quote = parameter->kind == CROC_TYPE_PARAMETER     ? "\""
                            : parameter->kind == CROC_LETTER_PARAMETER ? "'"
                                                                       : "";
        croc_line_add(line, ", %s: %s%s%s", option->key, quote, value_of(logged, parameter, true).text, quote);
    }
}

static void count_in_profile(const record *logged) {
    const croc_family *family = logged->family;
    rocblas_handle handle = logged->call->handle;
    croc_line line = {0};
    croc_line_add(&line, "- { rocblas_function: \"%s\", atomics_mode: %s", logged->name,
                  croc_atomics_name(handle->atomics_mode));
    bool puts_types_first = family->traits & CROC_PROFILES_SCALARS;
    for (unsigned pass = 0; pass < 2; pass++) {
        for (const croc_parameter *parameter = family->parameters; parameter < family->parameters + family->count;
             parameter++) {
            if ((puts_types_first && parameter->kind == CROC_TYPE_PARAMETER) == (pass == 0)) {
                add_pair(&line, logged, parameter);
            }
        }
    }
    croc_line_add(&line, ", call_count: ");
    croc_profile_count(handle->profile_file, &line, " }");
}

void croc_log_call(const croc_entry *entry) {
    const croc_call *call = entry->call;
    unsigned layers = call->handle->layers;
    unsigned traits = entry->family->traits;
    record logged = {entry->family, call,
                     .hides_scalars =
                         (traits & CROC_LOGS_HOST_MODE) && call->handle->pointer_mode == rocblas_pointer_mode_device};
    croc_entry_name(entry, logged.name);
    bool has_lines = layers & (rocblas_layer_mode_log_trace | rocblas_layer_mode_log_bench);
    if (!logged.hides_scalars && !(traits & CROC_ROTATES) && (has_lines || (traits & CROC_PROFILES_SCALARS))) {
        logged.alpha = read_scalar(call, &call->alpha);
        logged.beta = read_scalar(call, &call->beta);
    }
    if (layers & rocblas_layer_mode_log_trace) {
        write_trace(&logged);
    }
    if ((layers & rocblas_layer_mode_log_bench) && !logged.hides_scalars) {
        write_bench(&logged);
    }
    if (layers & rocblas_layer_mode_log_profile) {
        count_in_profile(&logged);
    }
}

void croc_log_trace(rocblas_handle handle, const char *format, ...) {
    if (!(handle->layers & rocblas_layer_mode_log_trace)) {
        return;
    }
    char text[CROC_FUNCTION_NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    croc_line line = {0};
    croc_line_add(&line, "rocblas_%s", text);
    end_trace(handle, &line);
}

void croc_log_configure(rocblas_handle handle) {
    uint64_t layers = 0;
    croc_read_setting("ROCBLAS_LAYER", EVERY_LAYER, &layers);
    handle->layers = (uint32_t)layers;
    if (layers & rocblas_layer_mode_log_trace) {
        handle->trace_file = croc_log_open("ROCBLAS_LOG_TRACE_PATH", "ROCBLAS_LOG_PATH");
    }
    if (layers & rocblas_layer_mode_log_bench) {
        handle->bench_file = croc_log_open("ROCBLAS_LOG_BENCH_PATH", "ROCBLAS_LOG_PATH");
    }
    if (layers & rocblas_layer_mode_log_profile) {
        handle->profile_file = croc_log_open("ROCBLAS_LOG_PROFILE_PATH", "ROCBLAS_LOG_PATH");
    }
}
