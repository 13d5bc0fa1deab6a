#include "widen.h"

#include "block_product.h"
#include "matrices.h"

croc_result croc_widen(croc_context *context, const croc_matrix *narrow, croc_matrix *wide, croc_scratch *scratch) {
    croc_type sum = croc_types[narrow->view.type].sum;
    const croc_copy_in_workspace copy = croc_plan_copy(narrow, sum, 1);
    bool is_packed = narrow->column_curve != 0;
    size_t bytes = is_packed ? (size_t)(narrow->rows * (narrow->rows + 1) / 2) * croc_types[sum].bytes : copy.bytes;
    croc_result result = croc_workspace_insist(&context->queue, bytes, scratch);
    *wide = croc_copy_at(&copy, scratch->address);
    if (narrow->below == 0 || narrow->above == 0) {
        *wide = (is_packed ? croc_matrix_packed : croc_matrix_triangle)(*wide, croc_is_lower(narrow) ? CROC_LOWER
                                                                                                     : CROC_UPPER);
    }
    return result ? result : croc_assign(context, 1, croc_value_one(sum), narrow, wide);
}
