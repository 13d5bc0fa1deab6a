/* Makes a problem of a grouped GEMM's model and one group's record. */
#ifndef CROC_GROUP_H
#define CROC_GROUP_H

#include "fused_args.h"
#include "number.h"

INLINE void place_operand(croc_operand *operand, uint32_t type, uint64_t address, uint32_t leading_dimension,
                          uint32_t batch_stride) {
    int64_t bytes = number_bytes(type);
    operand->base = address;
    operand->row_stride = operand->row_stride ? operand->row_stride : leading_dimension * bytes;
    operand->column_stride = operand->column_stride ? operand->column_stride : leading_dimension * bytes;
    operand->batch_stride = batch_stride * bytes;
}

INLINE void place_vector(croc_broadcast *vector, uint64_t address) {
    vector->address = vector->address ? address : 0;
}

INLINE void set_scalar(croc_value *value, uint32_t low, uint32_t high) {
    value->bits.words[0] = (uint64_t)high << 32 | low;
    value->is_address = false;
}

INLINE uint32_t translate(uint64_t table, uint32_t code) {
    return (uint32_t)(table >> (code % 16 * 4)) % 16;
}

INLINE void apply_record(const croc_groups *groups, GLOBAL const croc_group *record, croc_fused_problem *problem) {
    problem->m = record->m;
    problem->n = record->n;
    problem->k = record->k;
    problem->batches = record->batches;
    place_operand(&problem->a.view.at, problem->a.view.type, record->a, record->a_strides[0], record->a_strides[1]);
    place_operand(&problem->b.view.at, problem->b.view.type, record->b, record->b_strides[0], record->b_strides[1]);
    place_operand(&problem->c.at, problem->c.type, record->c, record->c_strides[0], record->c_strides[1]);
    place_operand(&problem->d.at, problem->d.type, record->d, record->d_strides[0], record->d_strides[1]);
    set_scalar(&problem->alpha, record->alpha[0], record->alpha[1]);
    set_scalar(&problem->beta, record->beta[0], record->beta[1]);

    croc_epilogue *parts = &problem->epilogue;
    place_vector(&parts->row_scales[0], record->a_scale);
    place_vector(&parts->row_scales[1], record->alpha_scale);
    place_vector(&parts->column_scale, record->b_scale);
    place_vector(&parts->c_scale, record->c_scale);
    place_vector(&parts->d_scale, record->d_scale);
    place_vector(&parts->bias, record->bias);
    parts->bias.type = translate(groups->bias_types, record->bias_type);
    parts->bias.increment = number_bytes(parts->bias.type);
    place_operand(&parts->aux, parts->aux_type, parts->aux.base ? record->aux : 0, record->aux_strides[0],
                  record->aux_strides[1]);
    parts->activation = translate(groups->activations, record->activation);
    parts->is_gradient = parts->is_gradient && parts->aux.base && parts->activation != CROC_IDENTITY;
    parts->limits[0] = record->limits[0];
    parts->limits[1] = record->limits[1];
}

#endif
