/* kernelgen: turns a logic file into a target's code objects and solution table. */
#include "catalog.h"
#include "table.h"
#include "tool.h"

#include <getopt.h>
#include <stdlib.h>

static const char usage[] =
    "usage: kernelgen --target TARGET --logic FILE [--exact FILE] [--corrections FILE] ACTION\n"
    "       kernelgen --dump TABLE     print a solution table as YAML\n"
    "       kernelgen --version\n"
    "actions:\n"
    "  --output FOLDER                 build the target's code objects and table\n"
    "  --list                          print the kernels' names\n"
    "  --print KERNEL                  print one kernel's commented assembly, or for OpenCL its macros\n"
    "tools, which default to those that the build found:\n"
    "  --llvm-mc PATH  --lld PATH  --ptxas PATH (--ptxas '' ships PTX for the driver to compile)\n";

typedef enum {
    TARGET,
    LOGIC,
    EXACT,
    CORRECTIONS,
    OUTPUT,
    LIST,
    PRINT,
    DUMP,
    LLVM_MC,
    LLD,
    PTXAS,
    HELP,
    VERSION,
    FLAG_COUNT
} flag;

enum { EXIT_USAGE = 2 };

static const struct option flags[] = {
    [TARGET] = {"target", required_argument, NULL, TARGET},
    [LOGIC] = {"logic", required_argument, NULL, LOGIC},
    [EXACT] = {"exact", required_argument, NULL, EXACT},
    [CORRECTIONS] = {"corrections", required_argument, NULL, CORRECTIONS},
    [OUTPUT] = {"output", required_argument, NULL, OUTPUT},
    [LIST] = {"list", no_argument, NULL, LIST},
    [PRINT] = {"print", required_argument, NULL, PRINT},
    [DUMP] = {"dump", required_argument, NULL, DUMP},
    [LLVM_MC] = {"llvm-mc", required_argument, NULL, LLVM_MC},
    [LLD] = {"lld", required_argument, NULL, LLD},
    [PTXAS] = {"ptxas", required_argument, NULL, PTXAS},
    [HELP] = {"help", no_argument, NULL, HELP},
    [VERSION] = {"version", no_argument, NULL, VERSION},
    [FLAG_COUNT] = {NULL, 0, NULL, 0},
};

static bool act_on_logic(const char *const given[FLAG_COUNT]) {
    logic file;
    if (!logic_read(given[LOGIC], given[TARGET], &file)) {
        return false;
    }
    if ((given[EXACT] && !logic_read_exact(given[EXACT], &file)) ||
        (given[CORRECTIONS] && !logic_read_corrections(given[CORRECTIONS], &file))) {
        logic_free(&file);
        return false;
    }
    bool done = true;
    if (given[OUTPUT]) {
        logic_drop_unmigrated(&file, given[CORRECTIONS]);
        toolchain tools = {given[LLVM_MC], given[LLD], given[PTXAS][0] ? given[PTXAS] : NULL};
        done = catalog_build(&file, &tools, given[OUTPUT]);
    } else if (given[PRINT]) {
        done = catalog_print_kernel(&file, given[PRINT], stdout);
    } else {
        for (size_t i = 0; i < file.kernel_count; i++) {
            puts(file.kernels[i].spec.name);
        }
    }
    logic_free(&file);
    return done;
}

static int misuse(const char *problem) {
    fprintf(stderr, "%s%s", problem, usage);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    croc_tool_begin();
    const char *given[FLAG_COUNT] = {[LLVM_MC] = DEFAULT_LLVM_MC, [LLD] = DEFAULT_LLD, [PTXAS] = DEFAULT_PTXAS};
    for (int found = 0; (found = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        if (found < 0 || found >= FLAG_COUNT) {
            return misuse("");
        }
        given[found] = optarg ? optarg : "";
    }
    if (given[HELP]) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (given[VERSION]) {
        croc_tool_print_version("kernelgen");
        return EXIT_SUCCESS;
    }
    if (optind < argc || !!given[OUTPUT] + !!given[LIST] + !!given[PRINT] + !!given[DUMP] != 1) {
        return misuse("kernelgen: give exactly one of --output, --list, --print and --dump, and no other words\n");
    }
    if (!given[DUMP] && (!given[TARGET] || !given[LOGIC])) {
        return misuse("kernelgen: --target and --logic are both needed\n");
    }
    bool done = given[DUMP] ? table_print_yaml(given[DUMP], stdout) : act_on_logic(given);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
