#include "amd_lines.h"

#include "api.h"
#include "gpu.h"
#include "support.h"

#include <stdarg.h>
#include <stdio.h>

void lines_add(csv_lines *lines, const char *name, const char *format, ...) {
    char value[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    const char *comma = *lines->names ? "," : "";
    append(lines->names, sizeof lines->names, "%s%s", comma, name);
    append(lines->values, sizeof lines->values, "%s%s", comma, value);
}

void lines_add_rate(csv_lines *lines, const char *name, const char *blank, double count, double microseconds) {
    if (count >= 0) {
        lines_add(lines, name, "%s%g", blank, microseconds > 0 ? count / microseconds / 1e3 : 0);
    }
}

data_kind amd_data(const bench_options *options) {
    return (data_kind)given_or(options->initialization, DATA_UNIFORM);
}

contender amd_load(bench *self, const bench_case *item, bool will_check) {
    int64_t copies = item->copies ? item->copies : 1;
    bool is_blank = gpu_is_simulated() && !will_check;
    self->api->load(self, item,
                    &(workload_spec){item->problem, amd_data(item->options), is_blank, copies, .libraries = 1});
    self->api->reset(self, LIBRARY_OURS);
    return (contender){self, &item->problem, LIBRARY_OURS, .copies = copies};
}

const char *amd_time(const contender *ours, int64_t cold, int64_t timed, double *microseconds) {
    void *start = gpu_event_create();
    void *stop = gpu_event_create();
    const char *fault = NULL;
    for (int64_t call = -cold; call < timed && !fault; call++) {
        if (call == 0) {
            gpu_event_record(start, ours->bench->stream);
        }
        fault = contender_call(ours, (call + cold) % ours->copies);
    }
    gpu_event_record(stop, ours->bench->stream);
    fault = fault ? fault : gpu_finish();
    *microseconds = fault || !timed ? 0 : gpu_microseconds_between(start, stop) / (double)timed;
    gpu_event_destroy(start);
    gpu_event_destroy(stop);
    return fault;
}
