/* A grouped GEMM whose records, hipBLASLt's UserArguments, lie on the device. */
#include "product.h"

#include <string.h>

enum { CODE_COUNT = 16, CODE_BITS = 4 };

typedef struct {
    uint32_t code, meaning;
} translation;

/* Tensile's DataType and ActivationType, as of ROCm 7.2. Code 8 is GELU's gradient. */
static const translation bias_types[] = {{0, CROC_F32}, {1, CROC_F64},  {4, CROC_F16},
                                         {6, CROC_I32}, {7, CROC_BF16}, {8, CROC_I8}};
static const translation activations[] = {{0, CROC_IDENTITY}, {3, CROC_GELU},   {5, CROC_RELU},  {6, CROC_SIGMOID},
                                          {8, CROC_GELU},     {10, CROC_SWISH}, {12, CROC_CLAMP}};

enum {
    BIAS_TYPE_COUNT = sizeof bias_types / sizeof *bias_types,
    ACTIVATION_COUNT = sizeof activations / sizeof *activations,
    GELU_GRADIENT = 8
};

/* CODE_COUNT if it has none. */
static uint32_t code_of(const translation *table, size_t count, uint32_t meaning) {
    for (size_t i = 0; i < count; i++) {
        if (table[i].meaning == meaning) {
            return table[i].code;
        }
    }
    return CODE_COUNT;
}

/* Any other code stands for the problem's own. */
static uint64_t meanings_of(const translation *table, size_t count, uint64_t own) {
    uint64_t meanings = own * UINT64_C(0x1111111111111111);
    for (size_t i = 0; i < count; i++) {
        meanings ^= (own ^ table[i].meaning) << (table[i].code * CODE_BITS);
    }
    return meanings;
}

static bool is_plain(const croc_input *input) {
    return !input->packing && !input->swizzle && !input->scales.at.base;
}

/* NULL, or what a record has no place for. */
static const char *obstacle_of(const lt_product *product) {
    const croc_fused_problem *problem = &product->problem;
    const croc_epilogue *parts = &problem->epilogue;
    if (!is_plain(&problem->a) || !is_plain(&problem->b)) {
        return "FP4, FP6, a swizzled order, or scales that apply before the product";
    }
    if (parts->sums || parts->amax || parts->aux_scale.address) {
        return "a bias gradient, amax or a scale of aux";
    }
    if (parts->bias.address &&
        (parts->bias.batch_stride || code_of(bias_types, BIAS_TYPE_COUNT, parts->bias.type) == CODE_COUNT)) {
        return "a bias in FP8, or with a batch stride";
    }
    return problem->alpha.is_address ? "alpha and beta on the device" : NULL;
}

static bool have_one_form(const lt_product *one, const lt_product *other) {
    for (size_t i = 0; i < LT_OPERAND_COUNT; i++) {
        if (one->call.layouts[i].type != other->call.layouts[i].type ||
            lt_is_column_major(&one->call, i) != lt_is_column_major(&other->call, i)) {
            return false;
        }
    }
    const croc_fused_problem *a = &one->problem;
    const croc_fused_problem *b = &other->problem;
    return one->call.matmul.compute == other->call.matmul.compute && a->a.rounding == b->a.rounding &&
           a->b.rounding == b->b.rounding;
}

/* Gives the model a part that it lacks. Returns false if it has the part in another form. */
static bool merge_vector(croc_broadcast *model, const croc_broadcast *part) {
    *model = model->address ? *model : *part;
    return !part->address || model->increment == part->increment;
}

static bool merge_epilogue(croc_epilogue *model, const croc_epilogue *parts) {
    model->bias = model->bias.address ? model->bias : parts->bias;
    if (!model->aux.base) {
        model->aux = parts->aux;
        model->aux_type = parts->aux_type;
        model->is_gradient = parts->is_gradient;
    }
    bool has_same_aux =
        !parts->aux.base || (model->aux_type == parts->aux_type && model->is_gradient == parts->is_gradient);
    return has_same_aux && merge_vector(&model->row_scales[0], &parts->row_scales[0]) &&
           merge_vector(&model->row_scales[1], &parts->row_scales[1]) &&
           merge_vector(&model->column_scale, &parts->column_scale) && merge_vector(&model->c_scale, &parts->c_scale) &&
           merge_vector(&model->d_scale, &parts->d_scale);
}

static void clear_leading_dimension(croc_operand *operand, bool is_column_major) {
    *(is_column_major ? &operand->column_stride : &operand->row_stride) = 0;
}

const char *lt_model_of(const lt_group *group, croc_fused_problem *model, croc_groups *groups) {
    const lt_product *first = group->products;
    *model = first->problem;
    for (const lt_product *product = first; product < first + group->count; product++) {
        const char *obstacle = obstacle_of(product);
        if (!obstacle &&
            !(have_one_form(first, product) && merge_epilogue(&model->epilogue, &product->problem.epilogue))) {
            obstacle = "groups that differ in types, transposes, orders or scale modes";
        }
        if (obstacle) {
            return obstacle;
        }
    }
    clear_leading_dimension(&model->a.view.at, lt_is_column_major(&first->call, LT_A));
    clear_leading_dimension(&model->b.view.at, !lt_is_column_major(&first->call, LT_B));
    clear_leading_dimension(&model->c.at, lt_is_column_major(&first->call, LT_C));
    clear_leading_dimension(&model->d.at, lt_is_column_major(&first->call, LT_D));
    clear_leading_dimension(&model->epilogue.aux, lt_is_column_major(&first->call, LT_D));
    *groups = (croc_groups){
        .count = (uint32_t)group->count,
        .bias_types = meanings_of(bias_types, BIAS_TYPE_COUNT, model->epilogue.bias.type),
        .activations = meanings_of(activations, ACTIVATION_COUNT, model->epilogue.activation),
    };
    return NULL;
}

static uint32_t narrow(int64_t value, bool *fits) {
    *fits = *fits && value <= UINT32_MAX;
    return (uint32_t)value;
}

/* Returns false if a size or a stride needs more than 32 bits. */
static bool fill_record(const lt_product *product, croc_group *record) {
    const croc_fused_problem *problem = &product->problem;
    const croc_epilogue *parts = &problem->epilogue;
    const lt_layout *layouts = product->call.layouts;
    const lt_layout aux = parts->aux.base ? lt_aux_layout(&product->call) : (lt_layout){0};
    const lt_layout *const all[] = {&layouts[LT_A], &layouts[LT_B], &layouts[LT_C], &layouts[LT_D], &aux};
    uint32_t strides[sizeof all / sizeof *all][2];
    bool fits = true;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        strides[i][0] = narrow(all[i]->ld, &fits);
        strides[i][1] = problem->batches > 1 ? narrow(all[i]->batch_stride, &fits) : (uint32_t)all[i]->batch_stride;
    }
    bool is_gelu_gradient = parts->is_gradient && parts->activation == CROC_GELU;
    *record = (croc_group){
        .batches = (uint32_t)problem->batches,
        .a = problem->a.view.at.base,
        .b = problem->b.view.at.base,
        .c = problem->c.at.base,
        .d = problem->d.at.base,
        .a_strides = {strides[LT_A][0], strides[LT_A][1]},
        .b_strides = {strides[LT_B][0], strides[LT_B][1]},
        .c_strides = {strides[LT_C][0], strides[LT_C][1]},
        .d_strides = {strides[LT_D][0], strides[LT_D][1]},
        .a_scale = parts->row_scales[0].address,
        .b_scale = parts->column_scale.address,
        .c_scale = parts->c_scale.address,
        .d_scale = parts->d_scale.address,
        .alpha_scale = parts->row_scales[1].address ? (uintptr_t)product->call.alpha : 0,
        .bias = parts->bias.address ? (uintptr_t)product->call.matmul.bias : 0,
        .bias_type = parts->bias.address ? code_of(bias_types, BIAS_TYPE_COUNT, parts->bias.type) : 0,
        .aux = parts->aux.base ? (uintptr_t)product->call.matmul.aux : 0,
        .aux_strides = {strides[LT_OPERAND_COUNT][0], strides[LT_OPERAND_COUNT][1]},
        .limits = {parts->limits[0], parts->limits[1]},
        .activation = is_gelu_gradient ? GELU_GRADIENT : code_of(activations, ACTIVATION_COUNT, parts->activation),
    };
    record->m = narrow(problem->m, &fits);
    record->n = narrow(problem->n, &fits);
    record->k = narrow(problem->k, &fits);
    memcpy(record->alpha, &problem->alpha.bits, sizeof record->alpha);
    memcpy(record->beta, &problem->beta.bits, sizeof record->beta);
    return fits;
}

size_t lt_fill_records(const lt_group *group, void *records) {
    size_t filled = 0;
    for (croc_group record; filled < group->count && fill_record(&group->products[filled], &record); filled++) {
        memcpy((char *)records + (filled * sizeof record), &record, sizeof record);
    }
    return filled;
}
