#include "work.h"

#include "module.h"
#include "stream.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Under --estimate, results mean nothing, and copies and fills past this size are only timed. */
enum { ESTIMATE_SKIP_BYTES = 1 << 24 };

work *work_new(work value) {
    work *item = malloc(sizeof *item);
    if (!item) {
        free(value.owned);
        return NULL;
    }
    *item = value;
    item->references = 1;
    if (item->type == hipGraphNodeTypeKernel) {
        item->kernel.function->module->references++;
    } else if (item->type == hipGraphNodeTypeEventRecord) {
        item->event->references++;
    } else if (item->type == hipGraphNodeTypeMemAlloc || item->type == hipGraphNodeTypeMemFree) {
        item->memory->references++;
    }
    return item;
}

work *work_hold(work *item) {
    item->references++;
    return item;
}

void work_release(work *item) {
    if (--item->references > 0) {
        return;
    }
    if (item->type == hipGraphNodeTypeKernel) {
        module_release(item->kernel.function->module);
    } else if (item->type == hipGraphNodeTypeEventRecord) {
        event_release(item->event);
    } else if (item->type == hipGraphNodeTypeMemAlloc || item->type == hipGraphNodeTypeMemFree) {
        heap_release(item->memory);
    }
    free(item->owned);
    free(item);
}

size_t region_span(region area) {
    size_t span = 0;
    if (area.width == 0 || area.height == 0) {
        return 0;
    }
    bool overflows =
        __builtin_mul_overflow(area.pitch, area.height - 1, &span) || __builtin_add_overflow(span, area.width, &span);
    return overflows ? SIZE_MAX : span;
}

static void report_lifetime(device *runner, const char *action, const void *address) {
    note("lifetime: %s %p, which is freed, or not yet allocated in this stream's order", action, address);
    tally_finding();
    runner->fault = hipErrorIllegalAddress;
}

static bool still_there(region area, device *runner, const char *action) {
    const allocation *memory = heap_near(area.start);
    if (memory && !memory->live) {
        report_lifetime(runner, action, area.start);
    }
    return !memory || memory->live;
}

static bool only_timed(region area) {
    return settings.estimate && area.width * area.height > ESTIMATE_SKIP_BYTES;
}

static double seconds_to_move(region area, const device *runner) {
    return (double)area.width * (double)area.height / (runner->arch->memory_gb_per_s * 1e9);
}

static double run_copy(region to, region from, device *runner) {
    if (still_there(to, runner, "a copy writes") && still_there(from, runner, "a copy reads") && !only_timed(to)) {
        for (size_t row = 0; row < to.height; row++) {
            heap_copy(to.start + row * to.pitch, from.start + row * from.pitch, to.width);
        }
    }
    return 2 * seconds_to_move(to, runner);
}

static double run_fill(region to, uint32_t value, uint32_t value_bytes, device *runner) {
    size_t rows = still_there(to, runner, "a memset writes") && !only_timed(to) ? to.height : 0;
    for (size_t row = 0; row < rows; row++) {
        char *start = to.start + row * to.pitch;
        if (value_bytes == 1 || value == 0) {
            heap_fill(start, (uint8_t)value, to.width);
            continue;
        }
        for (size_t done = 0; done < to.width; done += value_bytes) {
            memcpy(start + done, &value, value_bytes);
        }
    }
    return seconds_to_move(to, runner);
}

static double host_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void work_run(const work *item, device *runner, uint64_t ticket) {
    double started = host_seconds();
    double modelled = 0;
    switch (item->type) {
    case hipGraphNodeTypeKernel:
        modelled = kernel_run(item->kernel.function, &item->kernel.launch, runner);
        break;
    case hipGraphNodeTypeMemcpy:
        modelled = run_copy(item->copy.to, item->copy.from, runner);
        break;
    case hipGraphNodeTypeMemset:
        modelled = run_fill(item->fill.to, item->fill.value, item->fill.value_bytes, runner);
        break;
    case hipGraphNodeTypeEventRecord:
        if (item->event->ticket == ticket) {
            item->event->seconds = runner->clock;
        }
        break;
    case hipGraphNodeTypeMemAlloc:
        heap_begin_life(item->memory);
        break;
    case hipGraphNodeTypeMemFree:
        if (item->memory->live) {
            heap_end_life(item->memory);
        } else {
            report_lifetime(runner, "hipFreeAsync frees", item->memory->base);
        }
        break;
    default:
        break;
    }
    runner->clock += settings.profile || settings.estimate ? modelled : host_seconds() - started;
}
