/* Times a problem as AMD's bench does, by the mean of a loop of calls, and prints its CSV lines. */
#include "amd_lines.h"

#include "counts.h"
#include "support.h"
#include "trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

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
                lines_add(lines, name, "%c", option_letter(plain[i].value));
            } else {
                lines_add(lines, name, "%" PRId64, plain[i].value);
            }
            return;
        }
    }
    bool is_alpha = strcmp(name, "alpha") == 0;
    number scalar = is_alpha ? p->alpha : p->beta;
    if (!is_alpha && strcmp(name, "beta") != 0) {
        lines_add(lines, name, "%" PRId64,
                  layout_value(item, *name == 's' ? ROLE_STRIDE : ROLE_LD_OR_INC, name[strlen(name) - 1]));
    } else if (elements[problem_scalar_type(p, is_alpha ? ROLE_ALPHA : ROLE_BETA)].parts == 2) {
        lines_add(lines, name, "(%g: %g)", scalar.re, scalar.im);
    } else {
        lines_add(lines, name, "%g", scalar.re);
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
        lines_add(lines, columns[i], "%s", elements[types[i]].rocblas_name);
    }
    lines_add(lines, "compute_type", "%s", elements[p->compute].rocblas_name);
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
        lines_add(lines, "function", "%s", item->entry->bench_name);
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

/* Checks the whole result against the reference, in host and then in device pointer mode. */
static void verify(bench *self, const bench_case *item, csv_lines *lines) {
    for (int on_device = 0; on_device < 2; on_device++) {
        trial_spec spec = {.problem = item->problem, .data = amd_data(item->options), .device_scalars = on_device};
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
            lines_add_rate(lines, "CPU-Gflops", "", problem_flops(&item->problem), microseconds);
            lines_add(lines, "CPU-us", "%g", microseconds);
        }
        if (item->options->verify == 1) {
            lines_add(lines, on_device ? "norm_error_2" : "norm_error_1", "%g", verdict.error);
        }
        trial_destroy(run);
    }
}

void amd_report(bench *self, const bench_case *item) {
    const bench_options *o = item->options;
    contender ours = amd_load(self, item, false);
    double microseconds = 0;
    const char *fault = amd_time(&ours, o->cold_iters, o->iters, &microseconds);
    if (fault) {
        bench_refuse(self, item, fault);
        return;
    }
    csv_lines lines = {0};
    add_arguments(&lines, item);
    lines_add(&lines, "cold_iters", " %" PRId64, o->cold_iters);
    lines_add(&lines, "hot_iters", " %" PRId64, o->iters);
    lines_add_rate(&lines, "rocblas-Gflops", " ", problem_flops(&item->problem), microseconds);
    lines_add_rate(&lines, "rocblas-GB/s", " ", problem_bytes(&item->problem), microseconds);
    lines_add(&lines, "us", " %g", microseconds);
    if (o->verify == 1 || o->unit_check) {
        verify(self, item, &lines);
    }
    if (o->iters) {
        printf("%s\n%s\n", lines.names, lines.values);
    }
}
