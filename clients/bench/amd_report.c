/* Times a problem as AMD's bench does, by the mean of a loop of calls, and prints its CSV lines. */
#include "bench.h"

#include "gpu.h"
#include "support.h"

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
    size_t used = strlen(lines->names);
    snprintf(lines->names + used, sizeof lines->names - used, "%s%s", comma, name);
    used = strlen(lines->values);
    snprintf(lines->values + used, sizeof lines->values - used, "%s%s", comma, value);
}

static void add_argument(csv_lines *lines, const gemm_problem *p, const char *name) {
    const gemm_operand *x = p->operands;
    const struct {
        const char *name;
        int64_t value;
    } integers[] = {{"M", p->m},
                    {"N", p->n},
                    {"K", p->k},
                    {"batch_count", p->batch_count},
                    {"lda", x[OPERAND_A].ld},
                    {"ldb", x[OPERAND_B].ld},
                    {"ldc", x[OPERAND_C].ld},
                    {"ldd", x[OPERAND_D].ld},
                    {"stride_a", x[OPERAND_A].stride},
                    {"stride_b", x[OPERAND_B].stride},
                    {"stride_c", x[OPERAND_C].stride},
                    {"stride_d", x[OPERAND_D].stride}};
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        if (strcmp(name, integers[i].name) == 0) {
            add(lines, name, "%" PRId64, integers[i].value);
            return;
        }
    }
    number scalar = strcmp(name, "alpha") == 0 ? p->alpha : p->beta;
    if (strcmp(name, "uplo") == 0) {
        add(lines, name, "%c", p->uplo == rocblas_fill_lower ? 'L' : 'U');
    } else if (strncmp(name, "trans", 5) == 0) {
        add(lines, name, "%c", gemm_operation_letter(name[5] == 'A' ? p->trans_a : p->trans_b));
    } else if (elements[p->compute].parts == 2) {
        add(lines, name, "(%g: %g)", scalar.re, scalar.im);
    } else {
        add(lines, name, "%g", scalar.re);
    }
}

static void add_arguments(csv_lines *lines, const bench_case *item) {
    static const char *const type_columns[] = {"a_type", "b_type", "c_type", "d_type"};
    const bench_options *o = item->options;
    if (o->log_function_name || o->log_both) {
        add(lines, "function", "%s", item->row->name);
    }
    if (o->log_datatype || o->log_both) {
        for (int operand = 0; operand < OPERAND_COUNT; operand++) {
            add(lines, type_columns[operand], "%s", elements[item->problem.operands[operand].type].rocblas_name);
        }
        add(lines, "compute_type", "%s", elements[item->problem.compute].rocblas_name);
    }
    for (const char *rest = item->row->columns; *rest; rest += *rest == ',') {
        char name[NAME_SIZE];
        rest += snprintf(name, sizeof name, "%.*s", (int)strcspn(rest, ","), rest);
        add_argument(lines, &item->problem, name);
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
    workload_load(self->workload, &(workload_spec){item->problem, data_of(o), gpu_is_simulated(), copies, 1, false});
    workload_reset(self->workload, 0);
    void *start = gpu_event_create();
    void *stop = gpu_event_create();
    rocblas_status status = rocblas_status_success;
    for (int64_t call = -o->cold_iters; call < o->iters && status == rocblas_status_success; call++) {
        if (call == 0) {
            gpu_event_record(start, self->stream);
        }
        gemm_pointers pointers = workload_pointers(self->workload, 0, (call + o->cold_iters) % copies);
        status = gemm_call(self->handle, &item->problem, &pointers);
    }
    gpu_event_record(stop, self->stream);
    const char *fault = status == rocblas_status_success ? gpu_finish() : rocblas_status_to_string(status);
    double microseconds = fault || !o->iters ? 0 : gpu_microseconds_between(start, stop) / (double)o->iters;
    gpu_event_destroy(start);
    gpu_event_destroy(stop);
    if (fault) {
        bench_fail(self, &item->problem, "the call", fault);
    }
    return fault ? -1 : microseconds;
}

/* Checks the whole result against the system's BLAS, in host and then in device pointer mode. */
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
            add(lines, "CPU-Gflops", "%g", microseconds > 0 ? gemm_flops(&item->problem) / microseconds / 1e3 : 0);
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
    add(&lines, "rocblas-Gflops", " %g", microseconds > 0 ? gemm_flops(&item->problem) / microseconds / 1e3 : 0);
    add(&lines, "us", " %g", microseconds);
    if (o->verify == 1 || o->unit_check) {
        verify(self, item, &lines);
    }
    if (o->iters) {
        printf("%s\n%s\n", lines.names, lines.values);
    }
}
