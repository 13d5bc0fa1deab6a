/* Times a problem as AMD's bench does, by the mean of a loop of calls, and prints its CSV lines. */
#include "bench.h"

#include "counts.h"
#include "gpu.h"
#include "support.h"
#include "trial.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char names[512];
    char values[1024];
} csv_lines;

__attribute__((format(printf, 3, 4))) static void add(csv_lines *lines, const char *name, const char *format, ...) {
    char value[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    const char *comma = *lines->names ? "," : "";
    append(lines->names, sizeof lines->names, "%s%s", comma, name);
    append(lines->values, sizeof lines->values, "%s%s", comma, value);
}

/* What a flag such as --ldc or --stride_x has come to. AMD's lines have an lda even for a packed matrix. */
static int64_t layout_value(const bench_case *item, argument_role role, char letter) {
    static const char letters[] = "abcdxy";
    const blas_entry *entry = item->entry;
    int named = (int)(strchr(letters, letter) - letters);
    for (const entry_argument *each = entry->arguments; each < entry->arguments + entry->count; each++) {
        if (each->role == role && each->named_operand == named) {
            const blas_operand *x = &item->problem.operands[each->operand];
            return role == ROLE_LD_OR_INC ? x->ld : x->stride;
        }
    }
    return item->options->lds[named] == NOT_GIVEN ? AMD_DEFAULT_LD : item->options->lds[named];
}

static void add_argument(csv_lines *lines, const bench_case *item, const char *name) {
    const blas_problem *p = &item->problem;
    const struct {
        const char *name;
        int64_t value;
        bool is_option;
    } plain[] = {{"M", p->m, false},           {"N", p->n, false},
                 {"K", p->k, false},           {"KL", p->kl, false},
                 {"KU", p->ku, false},         {"batch_count", p->batch_count, false},
                 {"algo", p->algo, false},     {"outofplace", p->separate_d, false},
                 {"transA", p->trans_a, true}, {"transB", p->trans_b, true},
                 {"side", p->side, true},      {"uplo", p->uplo, true},
                 {"diag", p->diag, true}};
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        if (strcmp(name, plain[i].name) == 0) {
            if (plain[i].is_option) {
                add(lines, name, "%c", option_letter(plain[i].value));
            } else {
                add(lines, name, "%" PRId64, plain[i].value);
            }
            return;
        }
    }
    bool is_alpha = strcmp(name, "alpha") == 0;
    number scalar = is_alpha ? p->alpha : p->beta;
    if (!is_alpha && strcmp(name, "beta") != 0) {
        add(lines, name, "%" PRId64,
            layout_value(item, *name == 's' ? ROLE_STRIDE : ROLE_LD_OR_INC, name[strlen(name) - 1]));
    } else if (elements[problem_scalar_type(p, is_alpha ? ROLE_ALPHA : ROLE_BETA)].parts == 2) {
        add(lines, name, "(%g: %g)", scalar.re, scalar.im);
    } else {
        add(lines, name, "%g", scalar.re);
    }
}

/* A type that the routine has no argument for is its precision. */
static void add_types(csv_lines *lines, const bench_case *item) {
    static const char *const columns[MATRIX_COUNT] = {"a_type", "b_type", "c_type", "d_type"};
    const blas_problem *p = &item->problem;
    const blas_entry *entry = item->entry;
    element_type precision = p->operands[entry_first_operand(entry)->operand].type;
    element_type types[MATRIX_COUNT] = {precision, precision, precision, precision};
    int ordinal = 0;
    for (const entry_argument *each = entry->arguments; each < entry->arguments + entry->count; each++) {
        if (each->role == ROLE_TYPE || each->role == ROLE_SCALAR_TYPE) {
            types[type_flag_of(each, ordinal++)] =
                each->role == ROLE_TYPE ? p->operands[each->operand].type : p->scalar_type;
        }
    }
    for (int i = 0; i < MATRIX_COUNT; i++) {
        add(lines, columns[i], "%s", elements[types[i]].rocblas_name);
    }
    add(lines, "compute_type", "%s", elements[p->compute].rocblas_name);
}

static bool has_column(const blas_problem *p, const char *name) {
    if (strcmp(name, "batch_count") == 0) {
        return p->form != FORM_PLAIN || p->routine == GEMM_EX || p->routine == GEMM_EX3;
    }
    if (strcmp(name, "outofplace") == 0) {
        return p->form == FORM_PLAIN;
    }
    return strncmp(name, "stride_", 7) != 0 || p->form == FORM_STRIDED;
}

static void add_arguments(csv_lines *lines, const bench_case *item) {
    const bench_options *o = item->options;
    if (o->log_function_name || o->log_both) {
        add(lines, "function", "%s", item->entry->bench_name);
    }
    if (o->log_datatype || o->log_both) {
        add_types(lines, item);
    }
    char columns[sizeof lines->names] = "";
    const char *own = routine_columns(item->problem.routine);
    append(columns, sizeof columns, "%s%s", own, strstr(own, "batch_count") ? "" : ",batch_count");
    for (char *rest = columns; rest;) {
        const char *name = strsep(&rest, ",");
        if (has_column(&item->problem, name)) {
            add_argument(lines, item, name);
        }
    }
}

/* In billions a second. */
static void add_rate(csv_lines *lines, const char *name, const char *blank, double count, double microseconds) {
    if (count >= 0) {
        add(lines, name, "%s%g", blank, microseconds > 0 ? count / microseconds / 1e3 : 0);
    }
}

static data_kind data_of(const bench_options *options) {
    return options->initialization == NOT_GIVEN ? DATA_UNIFORM : (data_kind)options->initialization;
}

/* Returns the microseconds of one call, or -1 after a failure. */
static double time_calls(bench *self, const bench_case *item) {
    const bench_options *o = item->options;
    int64_t copies = item->copies ? item->copies : 1;
    /* The simulator's times do not depend on the data. */
    bench_load(self, &(workload_spec){item->problem, data_of(o), gpu_is_simulated(), copies, .libraries = 1});
    workload_reset(self->workload, 0);
    void *start = gpu_event_create();
    void *stop = gpu_event_create();
    rocblas_status status = rocblas_status_success;
    for (int64_t call = -o->cold_iters; call < o->iters && status == rocblas_status_success; call++) {
        if (call == 0) {
            gpu_event_record(start, self->stream);
        }
        blas_pointers pointers = workload_pointers(self->workload, 0, (call + o->cold_iters) % copies);
        status = blas_call(self->handle, &item->problem, &pointers);
    }
    gpu_event_record(stop, self->stream);
    const char *fault = status == rocblas_status_success ? gpu_finish() : rocblas_status_to_string(status);
    double microseconds = fault || !o->iters ? 0 : gpu_microseconds_between(start, stop) / (double)o->iters;
    gpu_event_destroy(start);
    gpu_event_destroy(stop);
    if (fault) {
        bench_refuse(self, item, fault);
    }
    return fault ? -1 : microseconds;
}

/* Checks the whole result against the reference, in host and then in device pointer mode. */
static void verify(bench *self, const bench_case *item, csv_lines *lines) {
    for (int on_device = 0; on_device < 2; on_device++) {
        trial_spec spec = {.problem = item->problem, .data = data_of(item->options), .device_scalars = on_device};
        /* Scalars from the user may make sums of integers inexact. */
        spec.allows_rounding = true;
        trial *run = trial_create(&spec);
        rocblas_status status = trial_launch(run, self->handle);
        trial_verdict verdict = trial_check(run);
        if (status != rocblas_status_success || !verdict.is_right) {
            bench_fail(self, &item->problem, "the check", status ? rocblas_status_to_string(status) : verdict.fault);
        }
        if (!on_device) {
            double microseconds = trial_reference_microseconds(run);
            add_rate(lines, "CPU-Gflops", "", problem_flops(&item->problem), microseconds);
            add(lines, "CPU-us", "%g", microseconds);
        }
        if (item->options->verify == 1) {
            add(lines, on_device ? "norm_error_2" : "norm_error_1", "%g", verdict.error);
        }
        trial_destroy(run);
    }
}

void amd_report(bench *self, const bench_case *item) {
    const bench_options *o = item->options;
    double microseconds = time_calls(self, item);
    if (microseconds < 0) {
        return;
    }
    csv_lines lines = {0};
    add_arguments(&lines, item);
    add(&lines, "cold_iters", " %" PRId64, o->cold_iters);
    add(&lines, "hot_iters", " %" PRId64, o->iters);
    add_rate(&lines, "rocblas-Gflops", " ", problem_flops(&item->problem), microseconds);
    add_rate(&lines, "rocblas-GB/s", " ", problem_bytes(&item->problem), microseconds);
    add(&lines, "us", " %g", microseconds);
    if (o->verify == 1 || o->unit_check) {
        verify(self, item, &lines);
    }
    if (o->iters) {
        printf("%s\n%s\n", lines.names, lines.values);
    }
}
