#include "fusion.h"

#include "problem.h"

#include <math.h>

/* A scalar costs the kernel nothing for each element, so those places fill first. */
static bool place_scale(const croc_broadcast *scale, croc_broadcast *vector, croc_fusion *fusion) {
    if (!scale->address || scale->type != CROC_F32) {
        return !scale->address;
    }
    if (!scale->increment && !scale->batch_stride && !fusion->scalars[1]) {
        fusion->scalars[fusion->scalars[0] != 0] = scale->address;
        return true;
    }
    bool is_vacant = !vector->address;
    *vector = *scale;
    return is_vacant;
}

bool croc_fusion_of(const croc_fused_problem *problem, bool is_transposed, croc_fusion *fusion) {
    const croc_epilogue *parts = &problem->epilogue;
    *fusion = (croc_fusion){.bias = parts->bias,
                            .limits = {parts->limits[0], parts->limits[parts->limits[1] > parts->limits[0]]},
                            .activation = parts->activation};
    if (parts->activation == CROC_RELU) {
        *fusion = (croc_fusion){.bias = parts->bias, .limits = {0, INFINITY}, .activation = CROC_CLAMP};
    }
    uint32_t bias_type = parts->bias.type;
    bool takes_bias = !parts->bias.address ||
                      (!is_transposed && (bias_type == CROC_F32 || bias_type == CROC_F16 || bias_type == CROC_BF16));
    bool has_more = parts->aux.base || parts->sums == CROC_SUMS_OF_D;
    croc_broadcast *of_rows = is_transposed ? &fusion->column_scale : &fusion->row_scale;
    croc_broadcast *of_columns = is_transposed ? &fusion->row_scale : &fusion->column_scale;
    return takes_bias && !has_more && place_scale(&parts->row_scales[0], of_rows, fusion) &&
           place_scale(&parts->row_scales[1], of_rows, fusion) && place_scale(&parts->column_scale, of_columns, fusion);
}

bool croc_quantization_of(const croc_fused_problem *problem, croc_quantization *quantization) {
    const croc_epilogue *parts = &problem->epilogue;
    bool reads_c = !croc_value_is_zero(&problem->beta, problem->accumulator);
    *quantization = (croc_quantization){reads_c ? parts->c_scale.address : 0, parts->d_scale.address, parts->amax};
    return quantization->c_scale || quantization->d_scale || quantization->amax || croc_is_fp8(problem->d.type);
}
