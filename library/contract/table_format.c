#include "table_format.h"

const char *const croc_layout_names[CROC_LAYOUT_COUNT] = {"NN", "NT", "TN", "TT"};

const char *croc_choices_in(const char *name) {
    for (int words = 3; words > 0 && *name; name++) {
        words -= *name == '_';
    }
    return name;
}

const croc_field croc_machine_fields[] = {
    {"bytes_per_cycle", offsetof(croc_machine, bytes_per_cycle), 1},
    {"launch_cycles", offsetof(croc_machine, launch_cycles), 0},
    {NULL, 0, 0},
};

const croc_field croc_kernel_fields[] = {
    {"tile_m", offsetof(croc_kernel_traits, tile_m), 1},
    {"tile_n", offsetof(croc_kernel_traits, tile_n), 1},
    {"tile_k", offsetof(croc_kernel_traits, tile_k), 1},
    {"band_height", offsetof(croc_kernel_traits, band_height), 1},
    {"threads", offsetof(croc_kernel_traits, threads), 1},
    {"dynamic_shared_bytes", offsetof(croc_kernel_traits, dynamic_shared_bytes), 0},
    {"cluster", offsetof(croc_kernel_traits, cluster), 1},
    {"reach_percent", offsetof(croc_kernel_traits, reach_percent), 1},
    {"persistent", offsetof(croc_kernel_traits, persistent), 0},
    {"alignment", offsetof(croc_kernel_traits, alignment), 1},
    {"max_stride", offsetof(croc_kernel_traits, max_stride), 0},
    {"box_a", offsetof(croc_kernel_traits, box_a), 0},
    {"box_b", offsetof(croc_kernel_traits, box_b), 0},
    {"box_d", offsetof(croc_kernel_traits, box_d), 0},
    {"capabilities", offsetof(croc_kernel_traits, capabilities), 0},
    {"resident", offsetof(croc_kernel_traits, resident), 1},
    {"step_cycles", offsetof(croc_kernel_traits, step_cycles), 1},
    {"latency_cycles", offsetof(croc_kernel_traits, latency_cycles), 0},
    {"tile_cycles", offsetof(croc_kernel_traits, tile_cycles), 0},
    {"shared_weights", offsetof(croc_kernel_traits, shared_weights), 0},
    {"own_weights", offsetof(croc_kernel_traits, own_weights), 0},
    {NULL, 0, 0},
};

const croc_field croc_tuned_fields[] = {
    {"m", offsetof(croc_tuned, m), 1},           {"n", offsetof(croc_tuned, n), 1},
    {"k", offsetof(croc_tuned, k), 1},           {"batches", offsetof(croc_tuned, batches), 1},
    {"lda", offsetof(croc_tuned, lda), 0},       {"ldb", offsetof(croc_tuned, ldb), 0},
    {"layout", offsetof(croc_tuned, layout), 0}, {"input", offsetof(croc_tuned, input), 0},
    {"output", offsetof(croc_tuned, output), 0}, {"kernel", offsetof(croc_tuned, kernel), 1},
    {"splits", offsetof(croc_tuned, splits), 0}, {"is_mixed", offsetof(croc_tuned, is_mixed), 0},
    {"mode", offsetof(croc_tuned, mode), 0},     {NULL, 0, 0},
};

const char *const croc_tuned_mode_names[CROC_TUNED_MODE_COUNT + 1] = {
    "any",   "plain", "fast",  "scaled", "scaled_squares", "mx8x8", "mx8x6",
    "mx8x4", "mx6x8", "mx6x6", "mx6x4",  "mx4x8",          "mx4x6", "mx4x4"};

croc_type croc_tuned_b_input(const croc_tuned *row) {
    static const croc_type twins[CROC_TYPE_COUNT] = {
        [CROC_F8] = CROC_BF8, [CROC_BF8] = CROC_F8, [CROC_F8_FNUZ] = CROC_BF8_FNUZ, [CROC_BF8_FNUZ] = CROC_F8_FNUZ};
    croc_type input = (croc_type)row->input;
    return row->is_mixed && croc_is_fp8(input) ? twins[input] : input;
}

bool croc_tuned_take_b_input(croc_tuned *row, croc_type type) {
    row->is_mixed = type != row->input;
    return croc_tuned_b_input(row) == type;
}
