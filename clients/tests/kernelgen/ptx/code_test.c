/* What the writer of PTX makes of handles, and which misuses it refuses. */
#include "ptx/code.h"

#include <stdlib.h>
#include <string.h>

static void write_namesakes(ptx_code *c) {
    const ptx_value outer = declare_array(c, PTX_B32, "x", 3);
    const ptx_value done = declare_label(c, "DONE");
    begin_block(c, "inner");
    const ptx_value inner = declare(c, PTX_B64, "x");
    const ptx_value is_set = declare(c, PTX_PRED, "p");
    OP_IF(c, unless(is_set), "mov.b64", inner, slice(outer, 1, 2));
    OP(c, spell(c, "ld.global.u%d", 32), nth(outer, 0), at(inner, 8));
    OP(c, "bra", done);
    end_block(c);
    place(c, done);
}

static void use_wrong_size(ptx_code *c) {
    const ptx_value word = declare(c, PTX_B32, "word");
    OP(c, "add.s64", declare(c, PTX_B64, "address"), word, imm(1));
}

static void guard_by_word(ptx_code *c) {
    OP_IF(c, declare(c, PTX_B32, "word"), "ret", NOTHING);
}

static void use_after_block(ptx_code *c) {
    begin_block(c, NULL);
    const ptx_value gone = declare(c, PTX_B32, "x");
    end_block(c);
    OP(c, "mov.b32", declare(c, PTX_B32, "x"), gone);
}

static void index_past_end(ptx_code *c) {
    OP(c, "mov.b32", nth(declare_array(c, PTX_B32, "x", 2), 2), imm(0));
}

static void write_long_vector(ptx_code *c) {
    OP(c, "wgmma", declare_array(c, PTX_F32, "accumulator", 5000));
}

static const struct {
    void (*write)(ptx_code *c);
    const char *text, *fault; /* one of them holds this */
} cases[] = {
    {write_namesakes, .text = ".reg .b32 x<3>;\n{ // inner\n  .reg .b64 x_2;\n  .reg .pred p;\n"
                              "  @!p mov.b64 x_2, {x1, x2};\n  ld.global.u32 x0, [x_2 + 8];\n  bra DONE;\n}\nDONE:\n"},
    {write_long_vector, .text = ", accumulator4999};\n"},
    {use_wrong_size, .fault = "wrong size in 'add.s64'"},
    {guard_by_word, .fault = "wrong size in 'ret'"},
    {use_after_block, .fault = "not declared here"},
    {index_past_end, .fault = "not declared here"},
};

int main(void) {
    int failures = 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *text = NULL;
        size_t bytes = 0;
        ptx_code code = {.out = open_memstream(&text, &bytes)};
        cases[i].write(&code);
        fclose(code.out);
        if (cases[i].text ? code.has_fault || !strstr(text, cases[i].text)
                          : !strstr(code.fault.reason, cases[i].fault)) {
            fprintf(stderr, "case %zu wrote this, with the fault '%s':\n%s", i, code.fault.reason, text);
            failures++;
        }
        code_free(&code);
        free(text);
    }
    return failures != 0;
}
