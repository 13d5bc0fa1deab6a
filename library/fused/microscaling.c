#include "microscaling.h"

#include "saturating.h"

static uint32_t bits_of(const croc_input *input) {
    return input->packing == CROC_E2M1 ? 4 : input->packing ? 6 : 8;
}

static bool has_mx_format(const croc_input *input) {
    croc_type type = input->view.type;
    return (input->packing || type == CROC_F8 || type == CROC_BF8) && input->rounding == type &&
           (!input->scales.at.base || input->scales.is_exponent);
}

static bool is_read_in_place(const croc_input *input, int64_t k) {
    const croc_operand *at = &input->view.at;
    if (!input->packing) {
        return at->column_stride == 1 && !input->swizzle;
    }
    return at->column_stride == bits_of(input) && k % CROC_MX_BLOCK == 0 &&
           (at->offset | at->row_stride | at->batch_stride) % 8 == 0;
}

static bool has_kernel(const croc_catalog *catalog, uint32_t modes) {
    for (uint32_t i = 0; i < catalog->count; i++) {
        if ((catalog->kernels[i].traits.capabilities & CROC_MODES) == modes) {
            return true;
        }
    }
    return false;
}

static int64_t lines_of(const croc_fused_problem *problem, size_t side) {
    return side == 0 ? problem->m : problem->n;
}

static int64_t blocks_of(const croc_fused_problem *problem) {
    return (int64_t)croc_ceil((uint64_t)problem->k, CROC_MX_BLOCK);
}

static croc_padding pad_lines(const croc_fused_problem *problem, size_t side, const croc_operand *at, int64_t bytes) {
    return croc_pad((uint64_t)bytes, (uint64_t)lines_of(problem, side),
                    at->batch_stride ? (uint64_t)problem->batches : 1, 1);
}

/* E4M3 holds every packed value. The GEMM transposes bytes faster than croc_expand does, but only whole operands. */
static void stage_input(const croc_fused_problem *problem, size_t side, size_t room, croc_stages *stages) {
    const croc_input *input = side == 0 ? &problem->a : &problem->b;
    const croc_operand *scales = &input->scales.at;
    stages->expands[side] = !is_read_in_place(input, problem->k);
    if (stages->expands[side] && !input->packing && !input->swizzle) {
        size_t bytes =
            croc_size_plus(stages->repacked_bytes, pad_lines(problem, side, &input->view.at, problem->k).bytes);
        stages->expands[side] = bytes > room / 2;
        stages->repacked_bytes = stages->expands[side] ? stages->repacked_bytes : bytes;
    }
    croc_type packed = input->packing == CROC_E3M2 && !stages->expands[side] ? CROC_BF8 : CROC_F8;
    stages->factors[side] = input->packing ? packed : input->view.type;
    if (scales->base && (scales->column_stride != 1 || scales->row_stride < blocks_of(problem))) {
        stages->scales[side] = pad_lines(problem, side, scales, blocks_of(problem));
    }
    stages->blocks[side != croc_lines_are_rows(&problem->d.at)] = input->scales;
}

bool croc_choose_mx_factors(const croc_catalog *catalog, const croc_fused_problem *problem, const croc_queue *queue,
                            croc_stages *stages) {
    const croc_input *a = &problem->a;
    const croc_input *b = &problem->b;
    bool is_plain = !a->packing && !b->packing && !a->scales.at.base && !b->scales.at.base;
    if (is_plain || !has_mx_format(a) || !has_mx_format(b) || problem->k > queue->device->max_extent) {
        return false;
    }
    bool by_rows = croc_lines_are_rows(&problem->d.at);
    const uint32_t bits[] = {is_read_in_place(a, problem->k) ? bits_of(a) : 8,
                             is_read_in_place(b, problem->k) ? bits_of(b) : 8};
    uint32_t modes = croc_mx_modes(bits[by_rows], bits[!by_rows]);
    if (!has_kernel(catalog, modes)) {
        return false;
    }
    stages->kernel_type = CROC_F8;
    stages->has_blocks = true;
    stages->mx_modes = (uint16_t)modes;
    for (size_t side = 0; side < 2; side++) {
        stage_input(problem, side, croc_workspace_room(queue), stages);
    }
    return true;
}

croc_view croc_mx_view(const croc_input *input, croc_type factor) {
    const croc_operand *at = &input->view.at;
    return (croc_view){{at->base, at->offset / 8, at->row_stride / 8, 1, at->batch_stride / 8}, .type = factor};
}

croc_expand_args croc_move_mx_scales(const croc_fused_problem *problem, croc_stages *stages, size_t side,
                                     uint64_t address) {
    const croc_padding *padded = &stages->scales[side];
    croc_operand *scales = &stages->blocks[side != croc_lines_are_rows(&problem->d.at)].at;
    const croc_input bytes = {{*scales, .type = CROC_I8}, .rounding = CROC_I8};
    *scales = (croc_operand){address, 0, (int64_t)padded->line_stride, 1,
                             scales->batch_stride ? (int64_t)padded->matrix_stride : 0};
    return (croc_expand_args){
        .from = bytes, .to = {*scales, .type = CROC_I8}, .lines = lines_of(problem, side), .k = blocks_of(problem)};
}
