#include "level_schedule.h"

#include <stdlib.h>

static int compare_indices(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

static bool is_inside(int32_t row, int32_t column, bool is_upper) {
    return is_upper ? column >= row : column <= row;
}

static croc_result take_triangle(const croc_sparse *a, bool is_upper, croc_sparse *triangle) {
    *triangle = (croc_sparse){a->type, a->rows, a->columns, .entries = 0};
    for (int32_t row = 0; row < a->rows; row++) {
        for (int32_t entry = a->starts[row]; entry < a->starts[row + 1]; entry++) {
            triangle->entries += is_inside(row, a->indices[entry], is_upper);
        }
    }
    if (croc_sparse_allocate(triangle)) {
        return CROC_NO_MEMORY;
    }
    for (int32_t row = 0; row < a->rows; row++) {
        int32_t *columns = triangle->indices + triangle->starts[row];
        int32_t taken = 0;
        for (int32_t entry = a->starts[row]; entry < a->starts[row + 1]; entry++) {
            if (is_inside(row, a->indices[entry], is_upper)) {
                columns[taken++] = a->indices[entry];
            }
        }
        qsort(columns, (size_t)taken, sizeof *columns, compare_indices);
        if (taken == 0 || columns[is_upper ? 0 : taken - 1] != row) {
            return croc_fail(CROC_UNSUITED, "ILU(0): row %d, counting from 0, has no diagonal entry.", row);
        }
        int32_t distinct = 1;
        for (int32_t i = 1; i < taken; i++) {
            if (columns[i] != columns[distinct - 1]) {
                columns[distinct++] = columns[i];
            }
        }
        triangle->starts[row + 1] = triangle->starts[row] + distinct;
    }
    triangle->entries = triangle->starts[a->rows];
    return CROC_OK;
}

croc_result croc_split_pattern(const croc_sparse *a, croc_sparse *lower, croc_sparse *upper) {
    *upper = (croc_sparse){0};
    croc_result result = take_triangle(a, false, lower);
    return result ? result : take_triangle(a, true, upper);
}

/* Returns the number of levels. */
static int32_t assign_levels(const croc_sparse *triangle, bool is_upper, int32_t level_of[]) {
    int32_t count = 0;
    for (int32_t i = 0; i < triangle->rows; i++) {
        int32_t row = is_upper ? triangle->rows - 1 - i : i;
        for (int32_t entry = triangle->starts[row]; entry < triangle->starts[row + 1]; entry++) {
            int32_t needed = triangle->indices[entry];
            if (needed != row && level_of[needed] >= level_of[row]) {
                level_of[row] = level_of[needed] + 1;
            }
        }
        count += level_of[row] == count;
    }
    return count;
}

croc_levels *croc_find_levels(const croc_sparse *triangle, bool is_upper) {
    int32_t rows = triangle->rows;
    int32_t *level_of = croc_sparse_calloc((size_t)rows, sizeof *level_of);
    if (!level_of) {
        return NULL;
    }
    int32_t count = assign_levels(triangle, is_upper, level_of);
    croc_levels *levels = croc_sparse_calloc(sizeof *levels + ((size_t)rows + (size_t)count + 1) * sizeof(int32_t), 1);
    if (levels) {
        levels->count = count;
        levels->bounds = levels->order + rows;
        for (int32_t row = 0; row < rows; row++) {
            levels->bounds[level_of[row]]++;
        }
        for (int32_t level = 0; level < count; level++) {
            levels->bounds[level + 1] += levels->bounds[level];
        }
        for (int32_t row = rows; row-- > 0;) {
            levels->order[--levels->bounds[level_of[row]]] = row;
        }
    }
    free(level_of);
    return levels;
}
