/* The PTX back end, for sm_90a. */
#include "kernel.h"

#include <string.h>

static bool serves(const char *target) {
    return strcmp(target, "sm_90a") == 0;
}

static size_t emit(const char *target, const kernel_spec *specs, size_t count, FILE *out, croc_kernel_traits *traits,
                   refusal *why) {
    ptx_code code = {.out = out};
    line(&code, ".version 8.0\n.target %s\n.address_size 64\n", target);
    line(&code, "// The swizzle repeats every %d bytes of address.", SWIZZLE_LINES * LINE_BYTES);
    line(&code, ".extern .shared .align %d .b8 stages[];", SWIZZLE_LINES * LINE_BYTES);
    size_t done = 0;
    for (ptx_plan plan; done < count && ptx_make_plan(&specs[done], &plan, why); done++) {
        ptx_write_kernel(&code, &plan);
        if (code.has_fault) {
            *why = code.fault;
            break;
        }
        traits[done] = ptx_traits(&plan);
    }
    code_free(&code);
    return done;
}

static const char *suffix(const toolchain *tools) {
    return tools->ptxas ? ".cubin" : ".ptx";
}

static bool assemble(const char *target, const toolchain *tools, const char *source, const char *module) {
    if (tools->ptxas) {
        return run_tool(
            (const char *[]){tools->ptxas, "--gpu-name", target, "--warn-on-spills", "-o", module, source, NULL});
    }
    if (rename(source, module) != 0) {
        perror(module);
        return false;
    }
    return true;
}

const backend ptx_backend = {serves, ptx_options, .has_module_per_layout = true, emit, suffix, .assemble = assemble};
