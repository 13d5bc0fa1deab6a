/* Writes each kernel of the named modules into the current folder, as the OpenCL binding would compile it. */
#include "check.h"
#include "opencl/source.h"
#include "portable_args.h"

#include <stdlib.h>
#include <string.h>

static void check_block(const croc_block *block) {
    CHECK(block->bytes % sizeof(uint64_t) == 0 && block->bytes <= CROC_MOST_BLOCK_WORDS * sizeof(uint64_t));
    CHECK(block->fields[CROC_MOST_ADDRESSES - 1].kind == CROC_NO_FIELD);
    for (const croc_field *field = block->fields; field->kind; field++) {
        CHECK(field->place % sizeof(uint64_t) == 0 && field->place < block->bytes && field->flag_place < block->bytes);
    }
}

static void write_kernel(const croc_function *function) {
    croc_source source;
    if (!CHECK(croc_source_of(function, &source))) {
        return;
    }
    char name[2 * CROC_SYMBOL_BYTES];
    snprintf(name, sizeof name, "%s-%s-%s.cl", function->module, function->symbol,
             croc_types[function->accumulator].name);
    /* OpenCL never runs the chained solve. */
    if (!strstr(function->symbol, "chain") && CHECK(source.block != NULL)) {
        check_block(source.block);
        FILE *file = fopen(name, "we");
        CHECK(file && fputs(source.text, file) >= 0);
        CHECK(file && fclose(file) == 0);
    }
    free(source.text);
}

int main(int argc, char **argv) {
    static const croc_type sums[] = {CROC_F32, CROC_C32, CROC_F64};
    for (int i = 1; i < argc; i++) {
        croc_function function = {.threads = CROC_PORTABLE_THREADS, .module = argv[i], .accumulator = CROC_F32};
        croc_source module;
        if (!CHECK(croc_source_of(&function, &module))) {
            break;
        }
        free(module.text);
        CHECK(module.symbol_count > 0 && module.symbol_count < CROC_MOST_MODULE_KERNELS);
        for (size_t kernel = 0; kernel < module.symbol_count; kernel++) {
            for (size_t sum = 0; sum < sizeof sums / sizeof *sums; sum++) {
                function.symbol = module.symbols[kernel];
                function.accumulator = sums[sum];
                write_kernel(&function);
            }
        }
    }
    return failures != 0;
}
