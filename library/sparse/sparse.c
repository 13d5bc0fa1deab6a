#include "sparse.h"

#include "minmax.h"

#include <stdlib.h>
#include <string.h>

void *croc_sparse_calloc(size_t count, size_t bytes) {
    void *memory = calloc(count ? count : 1, bytes);
    if (!memory) {
        croc_fail(CROC_NO_MEMORY, "cannot allocate %zu bytes of host memory.", count * bytes);
    }
    return memory;
}

croc_result croc_sparse_allocate(croc_sparse *a) {
    a->starts = croc_sparse_calloc((size_t)croc_sparse_lines(a) + 1, sizeof *a->starts);
    a->indices = a->starts ? croc_sparse_calloc((size_t)a->entries, sizeof *a->indices) : NULL;
    a->values = a->indices ? croc_sparse_calloc((size_t)a->entries, croc_types[a->type].bytes) : NULL;
    if (!a->values) {
        croc_sparse_free(a);
        return CROC_NO_MEMORY;
    }
    return CROC_OK;
}

void croc_sparse_free(croc_sparse *a) {
    free(a->starts);
    free(a->indices);
    free(a->values);
    a->values = a->starts = a->indices = NULL;
}

croc_result croc_sparse_check(const croc_sparse *a) {
    const char *line_name = a->slice_rows ? "slice" : "row";
    if (a->starts[0] != 0) {
        return croc_fail(CROC_UNSUITED, "the matrix's row pointers start at %d. They must start at 0.", a->starts[0]);
    }
    for (int32_t line = 0; line < croc_sparse_lines(a); line++) {
        int32_t start = a->starts[line];
        int32_t end = a->starts[line + 1];
        if (end < start || end > a->entries || (a->slice_rows && end % a->slice_rows)) {
            return croc_fail(CROC_UNSUITED, "%s %d of the matrix cannot run from entry %d to entry %d, of %d.",
                             line_name, line, start, end, a->entries);
        }
        for (int32_t entry = start; entry < end; entry++) {
            if (a->indices[entry] < 0 || a->indices[entry] >= a->columns) {
                return croc_fail(CROC_UNSUITED, "%s %d of the matrix has column %d. Its columns are 0 to %d.",
                                 line_name, line, a->indices[entry], a->columns - 1);
            }
        }
    }
    return CROC_OK;
}

static int32_t longest_line(const croc_sparse *a, int64_t first, int64_t count) {
    int32_t longest = 0;
    for (int64_t line = first; line < first + count && line < croc_sparse_lines(a); line++) {
        int32_t length = a->starts[line + 1] - a->starts[line];
        longest = length > longest ? length : longest;
    }
    return longest;
}

int32_t croc_sparse_width(const croc_sparse *a) {
    return longest_line(a, 0, a->rows) / (a->slice_rows ? a->slice_rows : 1);
}

static int64_t sliced_entry(const croc_sparse *sliced, int32_t row, int64_t place) {
    return sliced->starts[row / sliced->slice_rows] + row % sliced->slice_rows + place * sliced->slice_rows;
}

static void copy_entry(const croc_sparse *to, int64_t target, const croc_sparse *from, int64_t source) {
    int64_t bytes = croc_types[to->type].bytes;
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it overlooks that the entries were counted first */
    to->indices[target] = from->indices[source];
    memcpy((char *)to->values + target * bytes, (const char *)from->values + source * bytes, (size_t)bytes);
}

static bool is_padding(const croc_sparse *sliced, int64_t entry) {
    static const char zero[2 * sizeof(double)];
    int64_t bytes = croc_types[sliced->type].bytes;
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it overlooks that the starts rise from 0 */
    return !sliced->indices[entry] && memcmp((const char *)sliced->values + entry * bytes, zero, (size_t)bytes) == 0;
}

/* A stored zero becomes -0 where it would be taken for padding. */
static void keep_from_padding(const croc_sparse *sliced, int64_t entry) {
    static const float single_negative_zero = -0.0F;
    static const double negative_zero = -0.0;
    if (is_padding(sliced, entry)) {
        memcpy((char *)sliced->values + entry * croc_types[sliced->type].bytes,
               croc_is_single(sliced->type) ? (const void *)&single_negative_zero : &negative_zero,
               croc_is_single(sliced->type) ? sizeof single_negative_zero : sizeof negative_zero);
    }
}

static int64_t slice_entries(const croc_sparse *a, int64_t slice, int64_t slice_rows, int64_t alignment) {
    return croc_round_up(longest_line(a, slice * slice_rows, slice_rows), alignment) * slice_rows;
}

croc_result croc_csr_to_sellp(const croc_sparse *a, int32_t slice_rows, int32_t alignment, croc_sparse *sliced) {
    *sliced = (croc_sparse){a->type, a->rows, a->columns, .slice_rows = slice_rows};
    int32_t slices = croc_sparse_lines(sliced);
    for (int32_t slice = 0; slice < slices; slice++) {
        int64_t entries = sliced->entries + slice_entries(a, slice, slice_rows, alignment);
        if (entries > CROC_SPARSE_LIMIT) {
            return croc_fail(CROC_UNSUITED, "slices of %d rows would hold more than %d entries. Keep to CSR.",
                             slice_rows, CROC_SPARSE_LIMIT);
        }
        sliced->entries = (int32_t)entries;
    }
    if (croc_sparse_allocate(sliced)) {
        return CROC_NO_MEMORY;
    }
    for (int32_t slice = 0; slice < slices; slice++) {
        sliced->starts[slice + 1] = sliced->starts[slice] + (int32_t)slice_entries(a, slice, slice_rows, alignment);
    }
    for (int32_t row = 0; row < a->rows; row++) {
        for (int32_t entry = a->starts[row]; entry < a->starts[row + 1]; entry++) {
            copy_entry(sliced, sliced_entry(sliced, row, entry - a->starts[row]), a, entry);
        }
        if (a->starts[row + 1] > a->starts[row]) {
            keep_from_padding(sliced, sliced_entry(sliced, row, a->starts[row + 1] - a->starts[row] - 1));
        }
    }
    return CROC_OK;
}

static int32_t unpadded_length(const croc_sparse *sliced, int32_t row) {
    int32_t length = longest_line(sliced, row / sliced->slice_rows, 1) / sliced->slice_rows;
    while (length > 0 && is_padding(sliced, sliced_entry(sliced, row, length - 1))) {
        length--;
    }
    return length;
}

croc_result croc_sellp_to_csr(const croc_sparse *sliced, croc_sparse *a) {
    *a = (croc_sparse){sliced->type, sliced->rows, sliced->columns, .entries = 0};
    for (int32_t row = 0; row < a->rows; row++) {
        a->entries += unpadded_length(sliced, row);
    }
    if (croc_sparse_allocate(a)) {
        return CROC_NO_MEMORY;
    }
    for (int32_t row = 0; row < a->rows; row++) {
        a->starts[row + 1] = a->starts[row] + unpadded_length(sliced, row);
        for (int32_t entry = a->starts[row]; entry < a->starts[row + 1]; entry++) {
            copy_entry(a, entry, sliced, sliced_entry(sliced, row, entry - a->starts[row]));
        }
    }
    return CROC_OK;
}

croc_result croc_sparse_convert(croc_sparse *a, int32_t slice_rows, int32_t alignment) {
    croc_result result = CROC_OK;
    if (a->slice_rows) {
        croc_sparse old = *a;
        result = croc_sellp_to_csr(&old, a);
        croc_sparse_free(&old);
    }
    if (slice_rows && !result) {
        croc_sparse old = *a;
        result = croc_csr_to_sellp(&old, slice_rows, alignment, a);
        croc_sparse_free(&old);
    }
    return result;
}
