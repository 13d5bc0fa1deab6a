#include "report.h"

#include "kernel_cache.h"
#include "portable.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FILES = 64, RIVALS = 6 };

typedef struct {
    FILE *out;
    const char *files[MOST_FILES];
    size_t count, lost;
} inventory;

static croc_result check_file(croc_device *device, croc_function *function, void *state) {
    inventory *seen = state;
    for (size_t i = 0; i < seen->count; i++) {
        if (strcmp(seen->files[i], function->file) == 0) {
            return CROC_OK;
        }
    }
    if (seen->count < MOST_FILES) {
        seen->files[seen->count++] = function->file;
    }
    const char *fault = croc_device_check(device, function);
    if (fault) {
        fprintf(seen->out, "  lost:     %s: %s\n", function->file, fault);
        seen->lost++;
    }
    return CROC_OK;
}

croc_result croc_report_device(croc_device *device, FILE *out) {
    const croc_runtime runtime = croc_device_runtime(device);
    fprintf(out, "%s\n  target:   %s, %" PRIu32 " compute units\n  runtime:  %s, version %d\n  catalog:  %s\n",
            device->name, device->target, device->units, runtime.path, runtime.version, device->folder);
    croc_catalog *catalog = NULL;
    croc_result result = croc_catalog_of(device, &catalog);
    if (result) {
        return result;
    }
    inventory seen = {.out = out};
    if (*catalog->source) {
        size_t overrides = 0;
        for (size_t i = 0; i < catalog->tuned_count; i++) {
            overrides += catalog->tuned[i].line != 0;
        }
        fprintf(out, "  table:    %" PRIu32 " GEMM kernels with %s costs, %zu exact rows, %zu overrides\n",
                catalog->count, catalog->source, catalog->tuned_count - overrides, overrides);
        if (strcmp(device->target, CROC_OPENCL_TARGET) == 0) {
            fprintf(out, "  file:     %s.dat\n", catalog->table);
        }
        croc_catalog_visit(device, check_file, &seen);
        result = croc_portable_visit(device, check_file, &seen);
        fprintf(out, "  modules:  %zu of %zu whole\n", seen.count - seen.lost, seen.count);
    } else {
        fputs("  table:    none that can be used, so GEMM runs on the portable kernels\n", out);
    }
    char cache[PATH_MAX];
    if (seen.lost || !*catalog->source) {
        fprintf(out, "  cache:    %s\n", croc_cache_folder(cache) ? cache : "none, since HOME is not set");
        return CROC_DAMAGED;
    }
    return result;
}

static void print_plan(FILE *out, const croc_catalog *catalog, const croc_plan *plan) {
    fprintf(out, "%12.0f  %s", (double)plan->cycles, catalog->kernels[plan->kernel - 1].name);
    for (size_t side = 0; side < 2; side++) {
        if (plan->packs[side].bytes) {
            fprintf(out, ", on a copy of %c", "AB"[side]);
        }
    }
    if (plan->splits > 1) {
        fprintf(out, ", split-K %" PRIu32, plan->splits);
    }
    fputc('\n', out);
}

/* The cheapest plans, one for each kernel, in order. */
static void print_rivals(FILE *out, const croc_catalog *catalog, uint32_t units, croc_shape shape, uint32_t chosen) {
    croc_plan best[RIVALS] = {0};
    uint32_t count = 0;
    for (shape.kernel = 1; shape.kernel <= catalog->count; shape.kernel++) {
        croc_plan plan = shape.kernel == chosen ? (croc_plan){0} : croc_select(catalog, units, &shape, NULL);
        count += plan.kernel != 0;
        for (size_t i = 0; i < RIVALS && plan.kernel; i++) {
            if (!best[i].kernel || plan.cycles < best[i].cycles) {
                const croc_plan displaced = best[i];
                best[i] = plan;
                plan = displaced;
            }
        }
    }
    fprintf(out, "  %" PRIu32 " other kernels can serve it%s\n", count, count ? ". The cheapest:" : ".");
    for (size_t i = 0; i < RIVALS && best[i].kernel; i++) {
        print_plan(out, catalog, &best[i]);
    }
}

void croc_report_plan(const croc_context *context, const croc_catalog *catalog, const croc_shape *shape,
                      const croc_plan *plan) {
    FILE *out = context->explanation;
    fprintf(out,
            "GEMM of %" PRIu32 " x %" PRIu32 " x %" PRIu32 " in %s, batch %" PRIu32
            ". A is aligned to %d bytes and B to "
            "%d, and the workspace has %" PRIu64 ".\n",
            shape->m, shape->n, shape->k, croc_types[shape->operands[0].type].name, shape->batches,
            shape->operands[0].alignment, shape->operands[1].alignment, shape->workspace_bytes);
    if (shape->kernel) {
        fputs("  The caller has named the kernel", out);
    } else if (plan->row && plan->row->line) {
        fprintf(out, "  Line %" PRIu32 " of the override file names the kernel", plan->row->line);
    } else if (plan->row) {
        fputs("  An exact row of the table names the kernel", out);
    } else {
        fprintf(out, "  The cost model has chosen%s",
                shape->needs_portable ? " a portable kernel, since the file of its first choice is lost" : "");
    }
    fputs(". Modelled cycles:\n", out);
    print_plan(out, catalog, plan);
    print_rivals(out, catalog, context->queue.device->units, *shape, plan->kernel);
}

void croc_report_tail(const croc_context *context, croc_tail tail) {
    static const char *const axes[] = {[CROC_ROWS] = "rows", [CROC_COLUMNS] = "columns", [CROC_BATCHES] = "batches"};
    fprintf(context->explanation,
            "The last wave of tiles would leave much of the device idle, so the first %" PRIu32
            " %s and the rest run apart.\n",
            tail.start, axes[tail.axis]);
}
