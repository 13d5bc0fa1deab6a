/* A Matrix Market file is refused, or else gives sorted CSR that survives the sliced format. */
#include "matrix_market.h"

#include "target.h"

#include <stdlib.h>
#include <string.h>

/* Far below the real limit, at which a file of a few bytes may rightly ask for gigabytes. */
enum { LIMIT = 1 << 16, SLICE_ROWS = 4, ALIGNMENT = 2 };

static void check(const croc_sparse *a) {
    promise(a->rows <= LIMIT && a->columns <= LIMIT && a->entries <= LIMIT, "the limit holds");
    promise(!croc_sparse_check(a) && a->starts[a->rows] == a->entries, "the matrix is sound");
    for (int32_t row = 0; row < a->rows; row++) {
        for (int32_t entry = a->starts[row] + 1; entry < a->starts[row + 1]; entry++) {
            promise(a->indices[entry - 1] < a->indices[entry], "a row's columns rise");
        }
    }
    croc_sparse sliced = {0};
    croc_sparse back = {0};
    promise(!croc_csr_to_sellp(a, SLICE_ROWS, ALIGNMENT, &sliced) && !croc_sparse_check(&sliced) &&
                !croc_sellp_to_csr(&sliced, &back) && back.rows == a->rows,
            "it can be sliced");
    /* A row that has only a zero in column 0 looks like padding. */
    for (int32_t row = 0; row < back.rows; row++) {
        size_t length = (size_t)(back.starts[row + 1] - back.starts[row]);
        size_t original = (size_t)(a->starts[row + 1] - a->starts[row]);
        promise((length == original || (original == 1 && a->indices[a->starts[row]] == 0)) &&
                    memcmp(back.indices + back.starts[row], a->indices + a->starts[row], length * sizeof(int32_t)) == 0,
                "slices keep the pattern");
    }
    croc_sparse_free(&sliced);
    croc_sparse_free(&back);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const croc_type types[] = {CROC_F32, CROC_C64};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        FILE *file = fopen(as_file(bytes, size), "rb");
        if (!file) {
            abort();
        }
        croc_matrix_market market = {0};
        if (!croc_matrix_market_read(file, "input", types[i], LIMIT, &market)) {
            check(&market.matrix);
        }
        croc_sparse_free(&market.matrix);
        fclose(file);
    }
    return 0;
}
