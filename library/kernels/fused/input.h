/* The elements of a croc_input, as they are multiplied. */
#ifndef CROC_INPUT_H
#define CROC_INPUT_H

#include "fused_args.h"
#include "number.h"

INLINE uint64_t offset_in(const croc_operand *operand, int64_t batch, int64_t row, int64_t column) {
    return (uint64_t)(operand->offset + batch * operand->batch_stride + row * operand->row_stride +
                      column * operand->column_stride);
}

INLINE uint64_t address_in(const croc_operand *operand, int64_t batch, int64_t row, int64_t column) {
    return operand->base + offset_in(operand, batch, row, column);
}

/* The formats are in OCP's "Microscaling Formats (MX) Specification". None has an infinity or a NaN. */
INLINE float read_packed(uint64_t base, int64_t bit, uint32_t packing) {
    uint32_t sign_bit = packing == CROC_E2M1 ? 3 : 5;
    uint32_t mantissa_bits = packing == CROC_E2M1 ? 1 : packing == CROC_E2M3 ? 3 : 2;
    uint32_t bias = packing == CROC_E3M2 ? 3 : 1;
    GLOBAL const uint8_t *bytes = (GLOBAL const uint8_t *)base + (bit >> 3);
    uint32_t shift = (uint32_t)bit & 7;
    uint32_t code = (bytes[0] | (shift + sign_bit > 7 ? (uint32_t)bytes[1] << 8 : 0)) >> shift;
    float size = float_of((code & ((1U << sign_bit) - 1)) << (23 - mantissa_bits)) * float_of((254 - bias) << 23);
    return code >> sign_bit & 1 ? -size : size;
}

INLINE float read_block_scale(const croc_block_scales *scales, int64_t batch, int64_t line, int64_t depth) {
    uint64_t address = address_in(&scales->at, batch, line >> scales->line_shift, depth >> scales->depth_shift);
    if (!scales->is_exponent) {
        return *(GLOBAL const float *)address;
    }
    uint32_t exponent = *(GLOBAL const uint8_t *)address;
    return exponent == 255 ? __builtin_nanf("") : exponent == 0 ? 0x1p-127F : float_of(exponent << 23);
}

INLINE real read_input(const croc_input *input, int64_t batch, int64_t line, int64_t depth) {
    int64_t row = line;
    int64_t column = depth;
    if (input->swizzle) {
        int64_t in_panel = line & (CROC_SWIZZLE_LINES - 1);
        int64_t in_run = depth & (input->swizzle - 1);
        row = line - in_panel;
        column = (depth - in_run) * CROC_SWIZZLE_LINES + in_panel * input->swizzle + in_run;
    }
    const croc_operand *at = &input->view.at;
    uint64_t offset = offset_in(at, batch, row, column);
    real value = input->packing ? read_packed(at->base, (int64_t)offset, input->packing)
                                : read_number(at->base + offset, input->view.type);
    if (input->scales.at.base) {
        value *= read_block_scale(&input->scales, batch, line, depth);
    }
    if (input->rounding != input->view.type) {
        value = decode(encode(value, input->rounding, (dither){0}), input->rounding);
    }
    return value;
}

/* Whether neighbours along k lie closer than those of other lines. */
INLINE bool runs_across(const croc_operand *operand) {
    return magnitude_of(operand->column_stride) < magnitude_of(operand->row_stride);
}

#endif
