/* A file to which the tuner or the calibrator adds is left as it is, or is afterwards sound and keeps the row. */
#include "files.h"
#include "stored_rows.h"
#include "target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_text(const char *path, const void *text, size_t size, bool is_all) {
    file_bytes found = read_whole(path);
    bool has_it = (!is_all || found.size == size) && memmem(found.bytes, found.size, text, size);
    free(found.bytes);
    return has_it;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char path[] = P_tmpdir "/fuzz-stored-XXXXXX";
    int file = mkstemp(path);
    promise(file >= 0 && write(file, bytes, size) == (ssize_t)size && close(file) == 0, "a file to add to");
    const stored_file exact = {STORED_EXACT_ROWS, path, "gfx942", "measured"};
    const stored_file corrections = {STORED_CORRECTIONS, path, "gfx942", "measured"};
    const exact_row row = {{.m = 1, .n = 2, .k = 3, .batches = 1}, "a_new_kernel"};
    if (stored_file_is_fit(&exact)) {
        promise(store_exact_rows(&exact, &row, 1) && stored_file_is_fit(&exact), "a sound file takes a row");
        promise(has_text(path, row.kernel, strlen(row.kernel), false), "the row is there");
    } else if (stored_file_is_fit(&corrections)) {
        promise(store_corrections(&corrections, 0, "") && stored_file_is_fit(&corrections), "networks stay sound");
    } else {
        promise(!store_exact_rows(&exact, &row, 1) && has_text(path, bytes, size, true), "another file is left alone");
    }
    unlink(path);
    return 0;
}
