/* sample-records RECORD_BYTES CATEGORY COUNT SEED FILE: prints a smaller data file for AMD's rocblas-test, which takes
 * minutes and gigabytes to list all its cases. The functions get equal shares, though a few have most of the records.
 */
#include "element.h"
#include "support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The header is a record between two 8-byte marks. A record starts with three names: function, test and category. */
enum { MARK_BYTES = 8, NAME_BYTES = 64, CATEGORY_OFFSET = 2 * NAME_BYTES, MAX_RECORD_BYTES = 4096 };

typedef struct {
    char function[NAME_BYTES];
    long offset;
    uint64_t lot;
    size_t rank; /* among its function's records */
} entry;

static int by_lot(const entry *a, const entry *b) {
    return (a->lot > b->lot) - (a->lot < b->lot);
}

static int by_function(const void *left, const void *right) {
    int order = strncmp(((const entry *)left)->function, ((const entry *)right)->function, NAME_BYTES);
    return order ? order : by_lot(left, right);
}

static int by_rank(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : by_lot(a, b);
}

static void copy_out(FILE *file, long offset, size_t bytes) {
    char block[MAX_RECORD_BYTES + 2 * MARK_BYTES];
    if (fseek(file, offset, SEEK_SET) != 0 || fread(block, bytes, 1, file) != 1 ||
        fwrite(block, bytes, 1, stdout) != 1) {
        die("cannot copy the record at byte %ld", offset);
    }
}

int main(int count, char **arguments) {
    size_t bytes = count == 6 ? strtoul(arguments[1], NULL, 10) : 0;
    if (bytes < CATEGORY_OFFSET + NAME_BYTES || bytes > MAX_RECORD_BYTES) {
        die("usage: sample-records RECORD_BYTES CATEGORY COUNT SEED FILE");
    }
    FILE *file = fopen(arguments[5], "rb");
    if (!file) {
        die("cannot open %s: %s", arguments[5], strerror(errno));
    }
    char record[MAX_RECORD_BYTES];
    size_t header_bytes = bytes + (size_t)2 * MARK_BYTES;
    if (fseek(file, (long)(header_bytes - MARK_BYTES), SEEK_SET) != 0 || fread(record, MARK_BYTES, 1, file) != 1 ||
        memcmp(record, "ROCblas", MARK_BYTES) != 0) {
        die("%s does not have records of %zu bytes", arguments[5], bytes);
    }
    uint64_t random = strtoull(arguments[4], NULL, 10);
    entry *entries = NULL;
    size_t found = 0;
    for (long offset = (long)header_bytes; fread(record, bytes, 1, file) == 1; offset += (long)bytes) {
        if (strncmp(record + CATEGORY_OFFSET, arguments[2], NAME_BYTES) == 0) {
            entries = host_grow(entries, found, sizeof *entries);
            entries[found] = (entry){.offset = offset, .lot = random_next(&random)};
            memcpy(entries[found++].function, record, NAME_BYTES);
        }
    }
    if (found == 0) {
        die("%s has no record of the category '%s'", arguments[5], arguments[2]);
    }
    qsort(entries, found, sizeof *entries, by_function);
    for (size_t i = 1; i < found; i++) {
        entries[i].rank =
            strncmp(entries[i].function, entries[i - 1].function, NAME_BYTES) != 0 ? 0 : entries[i - 1].rank + 1;
    }
    qsort(entries, found, sizeof *entries, by_rank);
    copy_out(file, 0, header_bytes);
    for (size_t i = 0, wanted = strtoul(arguments[3], NULL, 10); i < found && i < wanted; i++) {
        copy_out(file, entries[i].offset, bytes);
    }
    free(entries);
    fclose(file);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
