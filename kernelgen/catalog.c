#include "catalog.h"

#include "publish.h"
#include "seal.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

/* The kernels of one module. */
typedef struct {
    size_t count;
    size_t indices[LOGIC_MAX_KERNELS];
    kernel_spec specs[LOGIC_MAX_KERNELS];
    croc_kernel_traits traits[LOGIC_MAX_KERNELS];
} module;

typedef struct {
    const logic *file;
    const toolchain *tools;
    publisher out;
    built_kernel built[LOGIC_MAX_KERNELS];
    module current;
} builder;

static bool report_refusal(const logic *file, const logic_kernel *kernel, const refusal *why) {
    fprintf(stderr, "%s:%zu: %s cannot be built for %s: %s\n", file->path, kernel->line, kernel->spec.name,
            file->target, why->reason);
    return false;
}

static bool write_source(const logic *file, module *kernels, const char *path) {
    FILE *out = fopen(path, "w");
    if (!out) {
        perror(path);
        return false;
    }
    refusal why = {""};
    size_t emitted = file->backend->emit(file->target, kernels->specs, kernels->count, out, kernels->traits, &why);
    return close_written(out, path) &&
           (emitted == kernels->count || report_refusal(file, &file->kernels[kernels->indices[emitted]], &why));
}

static void name_modules(builder *build) {
    const logic *file = build->file;
    bool divides = file->backend->has_module_per_layout;
    for (size_t i = 0; i < file->kernel_count; i++) {
        const kernel_spec *spec = &file->kernels[i].spec;
        snprintf(build->built[i].module, MODULE_NAME_BYTES, "%s-%s%s%s%s", file->target, croc_types[spec->type].name,
                 divides ? "-" : "", divides ? croc_layout_names[spec->layout] : "",
                 file->backend->suffix(build->tools));
    }
}

static bool is_first_of_module(const builder *build, size_t kernel) {
    if (build->built[kernel].source.module) {
        return false;
    }
    size_t first = 0;
    while (strcmp(build->built[first].module, build->built[kernel].module) != 0) {
        first++;
    }
    return first == kernel;
}

static bool build_module(builder *build, const char *name) {
    const logic *file = build->file;
    module *kernels = &build->current;
    kernels->count = 0;
    for (size_t i = 0; i < file->kernel_count; i++) {
        if (strcmp(build->built[i].module, name) == 0) {
            kernels->indices[kernels->count] = i;
            kernels->traits[kernels->count] = (croc_kernel_traits){0};
            kernels->specs[kernels->count++] = file->kernels[i].spec;
        }
    }
    char source[PATH_MAX];
    char output[PATH_MAX];
    if (!join_path(source, build->out.staged, "module.s") || !join_path(output, build->out.staged, name) ||
        !write_source(file, kernels, source) || !file->backend->assemble(file->target, build->tools, source, output)) {
        return false;
    }
    for (size_t i = 0; i < kernels->count; i++) {
        built_kernel *built = &build->built[kernels->indices[i]];
        built->traits = kernels->traits[i];
        logic_overrule(&file->kernels[kernels->indices[i]], &built->traits);
    }
    return true;
}

static bool seal(const builder *build, const char *name, uint64_t table_checksum) {
    char path[PATH_MAX];
    const char *fault =
        join_path(path, build->out.staged, name) ? croc_seal_add(path, name, table_checksum) : "no seal";
    if (fault) {
        fprintf(stderr, "%s: %s\n", name, fault);
    }
    return !fault;
}

static bool configure(const logic *file, const logic_kernel *kernel, built_kernel *built) {
    refusal why = {""};
    if (!file->backend->configure(&kernel->spec, &built->traits, &built->source, &why)) {
        return report_refusal(file, kernel, &why);
    }
    logic_overrule(kernel, &built->traits);
    return true;
}

static bool build_kernels(builder *build) {
    const logic *file = build->file;
    bool is_built = true;
    if (file->backend->configure) {
        for (size_t i = 0; i < file->kernel_count && is_built; i++) {
            is_built = configure(file, &file->kernels[i], &build->built[i]);
        }
        return is_built;
    }
    name_modules(build);
    for (size_t i = 0; i < file->kernel_count && is_built; i++) {
        is_built = !is_first_of_module(build, i) || build_module(build, build->built[i].module);
    }
    return is_built;
}

/* Nothing reaches the folder until all is built, so a mistake in a logic file leaves the old catalog whole. */
static bool build_and_publish(builder *build) {
    const logic *file = build->file;
    if (!build_kernels(build)) {
        return false;
    }
    char table[MODULE_NAME_BYTES];
    char path[PATH_MAX];
    uint64_t checksum = 0;
    snprintf(table, sizeof table, "%s.dat", file->target);
    if (!join_path(path, build->out.staged, table) || !table_write(path, file, build->built, &checksum)) {
        return false;
    }
    const char *names[LOGIC_MAX_KERNELS + 1];
    size_t count = 0;
    for (size_t i = 0; i < file->kernel_count; i++) {
        if (is_first_of_module(build, i)) {
            names[count] = build->built[i].module;
            if (!seal(build, names[count++], checksum)) {
                return false;
            }
        }
    }
    names[count++] = table;
    return publisher_publish(&build->out, names, count);
}

bool catalog_build(const logic *file, const toolchain *tools, const char *folder) {
    static builder build;
    memset(build.built, 0, file->kernel_count * sizeof *build.built);
    build.file = file;
    build.tools = tools;
    if (!publisher_open(&build.out, folder)) {
        return false;
    }
    bool built = build_and_publish(&build);
    publisher_close(&build.out);
    return built;
}

static bool print_kernel(const logic *file, const logic_kernel *kernel, FILE *out) {
    built_kernel built = {0};
    if (file->backend->configure) {
        return configure(file, kernel, &built) &&
               fprintf(out, "%s.c %s\n", built.source.module, built.source.options) > 0;
    }
    refusal why = {""};
    return file->backend->emit(file->target, &kernel->spec, 1, out, &built.traits, &why) == 1 ||
           report_refusal(file, kernel, &why);
}

bool catalog_print_kernel(const logic *file, const char *name, FILE *out) {
    for (const logic_kernel *kernel = file->kernels; kernel < file->kernels + file->kernel_count; kernel++) {
        if (strcmp(kernel->spec.name, name) == 0) {
            return print_kernel(file, kernel, out);
        }
    }
    fprintf(stderr, "%s: no row makes %s for %s; --list shows the names\n", file->path, name, file->target);
    return false;
}
