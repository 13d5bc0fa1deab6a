/* The GFX back end: spec, plan, instructions, waits, hazards, text, code object. */
#include "emit.h"
#include "gemm_args.h"
#include "passes.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

/* The bits of A and of B. */
static const char *const input_words[] = {"plain", "mx8x8", "mx8x6", "mx8x4", "mx6x8", "mx6x6",
                                          "mx6x4", "mx4x8", "mx4x6", "mx4x4", NULL};

static const char *const work_words[] = {"product", "groups", NULL};

static const spec_option options[OPTION_COUNT + 1] = {
    [OPTION_STAGES] = {"stages", NULL, 2, .preset = 2},     [OPTION_LANES] = {"lanes", NULL, 64, .preset = 0},
    [OPTION_DEPTH] = {"depth", NULL, 64, .preset = 0},      [OPTION_FRAGMENTS] = {"fragments", NULL, 8, .preset = 2},
    [OPTION_INPUTS] = {"inputs", input_words, .preset = 0}, [OPTION_WORK] = {"work", work_words, .preset = 0},
};

static bool serves(const char *target) {
    return chip_named(target) != NULL;
}

/* The repair lies after the epilogue, out of a plain GEMM's way. */
static void finish_kernel(kernel *k) {
    if (!skips_zeros(k->shape)) {
        emit_epilogue(k);
        return;
    }
    const operand repair = new_label(k->code);
    const operand summed = new_label(k->code);
    branch_on_any_flag(k, S_BRANCH_IF, 1U << CROC_GEMM_SKIPS_ZEROS_OF_A | 1U << CROC_GEMM_SKIPS_ZEROS_OF_B, repair);
    place_label(k->code, summed);
    emit_epilogue(k);
    place_label(k->code, repair);
    emit_repair(k, summed);
}

static bool build_kernel(const chip *target, const plan *shape, program *code, croc_kernel_traits *traits,
                         refusal *why) {
    program_start(code, target);
    kernel k = {.code = code, .shape = shape};
    start_kernel(&k);
    if (takes_groups(shape)) {
        start_groups(&k);
    }
    emit_main_loop(&k);
    finish_kernel(&k);
    if (code->exhausted) {
        return refuse(why, "the kernel needs more %s than %s allows", code->exhausted, target->name);
    }
    estimate_traits(shape, code, traits);
    if (traits->resident == 0) {
        return refuse(why, "%" PRIu32 " threads of %" PRIu32 " vector registers do not fit a compute unit",
                      shape->threads, vector_registers(code));
    }
    insert_waits(code);
    resolve_hazards(code);
    return true;
}

static size_t emit(const char *target_name, const kernel_spec *specs, size_t count, FILE *out,
                   croc_kernel_traits *traits, refusal *why) {
    const chip *target = chip_named(target_name);
    program *code = malloc(sizeof *code);
    kernel_summary *summaries = calloc(count, sizeof *summaries);
    size_t done = 0;
    if (code && summaries) {
        print_module_head(out, target);
        plan shape;
        while (done < count && make_plan(target, &specs[done], &shape, why) &&
               build_kernel(target, &shape, code, &traits[done], why)) {
            summaries[done++] = print_kernel(out, &shape, code);
        }
        print_module_foot(out, target, summaries, done);
    } else {
        refuse(why, "out of memory");
    }
    free(summaries);
    free(code);
    return done;
}

static const char *suffix(const toolchain *tools) {
    (void)tools;
    return ".co";
}

/* Without real-true16, a 16-bit operand is named by its whole register, as on every other generation. */
static bool assemble(const char *target, const toolchain *tools, const char *source, const char *module) {
    char object[PATH_MAX + sizeof ".o"];
    snprintf(object, sizeof object, "%s.o", source);
    const char *const assembler[] = {tools->llvm_mc,
                                     "-triple=amdgcn-amd-amdhsa",
                                     "-mcpu",
                                     target,
                                     "-mattr=-real-true16",
                                     "-filetype=obj",
                                     "-o",
                                     object,
                                     source,
                                     NULL};
    const char *const linker[] = {tools->lld, "-shared", "-o", module, object, NULL};
    return run_tool(assembler) && run_tool(linker);
}

const backend gfx_backend = {serves, options, .has_module_per_layout = false, emit, suffix, .assemble = assemble};
