/* Each of the generator's three kinds of file is read or refused, and a back end builds or refuses any row read. */
#include "logic.h"
#include "correction_format.h"
#include "target.h"

enum { EMITTED_KERNELS = 3 };

static void emit_some(const logic *file) {
    FILE *out = fopen("/dev/null", "w");
    for (size_t i = 0; out && i < file->kernel_count && i < EMITTED_KERNELS; i++) {
        croc_kernel_traits traits = {0};
        refusal why = {""};
        source_kernel source;
        const kernel_spec *spec = &file->kernels[i].spec;
        bool is_built = file->backend->configure ? file->backend->configure(spec, &traits, &source, &why)
                                                 : file->backend->emit(file->target, spec, 1, out, &traits, &why) == 1;
        promise(is_built ? traits.threads > 0 : *why.reason, "a row gives a kernel or a reason");
    }
    if (out) {
        fclose(out);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const targets[] = {"gfx942", "gfx906", "gfx1030", "gfx1100"};
    const char *path = as_file(bytes, size);
    logic file;
    if (logic_read(path, targets[size % (sizeof targets / sizeof *targets)], &file) ||
        logic_read(path, "sm_90a", &file) || logic_read(path, CROC_OPENCL_TARGET, &file)) {
        emit_some(&file);
    } else {
        promise(logic_read(SEEDS "/gfx.yaml", "gfx942", &file), "the seed is sound");
        logic_read_exact(path, &file);
        for (size_t i = 0; i < file.exact_count; i++) {
            promise(file.exact[i].kernel - 1 < file.kernel_count, "an exact row names a kernel");
        }
        logic_read_corrections(path, &file);
        logic_drop_unmigrated(&file, path);
        for (size_t i = 0; i < file.kernel_count; i++) {
            uint32_t first = file.kernels[i].own_weights;
            promise(!first || first - 1 + CROC_OWN_WEIGHTS <= file.weight_count, "a kernel's weights are there");
        }
    }
    logic_free(&file);
    return 0;
}
