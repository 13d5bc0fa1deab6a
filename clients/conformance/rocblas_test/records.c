/* Makes small data files for AMD's rocblas-test, which takes minutes and gigabytes to list all its cases, and for
 * hipblas-test.
 *
 * `test-records FILE list CATEGORY FUNCTIONS [SEED]` prints "OFFSET KIND" for each record of the category whose
 * function matches one of the patterns, which commas or colons part. KIND is "run", "private" or "large". A seed
 * shuffles the list, so that in any first part of it the functions have equal shares, though a few have most of the
 * records. The tests of bad arguments run no kernel, and have one share between them.
 *
 * `test-records FILE copy` prints a data file with the records at the offsets on stdin.
 */
#include "element.h"
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The header is a record between two marks. A record has three names in a row: function, test and category. */
enum { MARK_BYTES = 8, NAME_BYTES = 64, CATEGORY_OFFSET = 2 * NAME_BYTES };

typedef struct {
    const char *last_mark;
    size_t bytes, names_offset;
    size_t options_offset; /* of the letters transA, transB and side */
    size_t integers_offset, integer_bytes;
    const char *integers; /* the letters of `sizes`; X and Y are the increments, and # is the batch count */
} record_layout;

static const record_layout layouts[] = {
    {"ROCblas", 576, 0, 553, 344, 8, "MNK..abc.XY#"},                        /* 6.4 and 7.2 */
    {"ROCblas", 480, 0, 468, 344, 4, "MNK..abc.XY..#"},                      /* 5.5 */
    {"HIPblas", 544, 316, 256, 0, 8, "MNK....abc....XY..................#"}, /* 7.2 */
};

/* These call C++ helpers that are no part of rocBLAS's interface, and that rocSOLVER does not need. */
static const char private_functions[] = "check_numerics_*,ostream_threadsafety";

#define MAX_PRODUCTS 0x1p32
#define MAX_ELEMENTS 0x1p28

/* A problem's multiply-adds, and the elements that each of its operands spans, as products of letters. The first row
 * that matches counts.
 * - M, N and K are the sizes, and S is M or N, as the side says.
 * - L is the larger of M and N, since versions differ in which is an order.
 * - a, b and c are the leading dimensions, and x is the larger increment.
 * - A and B are the columns of a GEMM's operands. */
static const struct {
    const char *functions, *products, *operands[3];
} sizes[] = {
    {"*bad_arg*,rotg*,rotmg*", "", {NULL}},
    {"gemmt*,syrk*,syr2k*,herk*,her2k*", "NNK", {"aN", "aK", "cN"}},
    {"gemm*,geam_ex*", "MNK", {"aA", "bB", "cN"}},
    {"symm*,hemm*,trmm*,trsm*", "MNS", {"aS", "bN", "cN"}},
    {"trtri*", "NNN", {"aN"}},
    {"g[eb]*,dgmm*", "", {"aN", "cN", "xL"}},
    {"[hs][bepy]mv*,t[bpr][ms]v*,her*,hpr*,syr*,spr*", "", {"LL", "aL", "xL"}},
    {"*", "", {"N", "xN"}},
};

typedef struct {
    const char *start;
    size_t bytes, header_bytes;
    const record_layout *layout;
} data_file;

typedef struct {
    bool is_chosen, is_private, is_batched, is_refusal;
    size_t size_row;
} function_facts;

/* Matching patterns is slow, and there are a million records of a few hundred functions. */
typedef struct {
    const char *name;
    function_facts facts;
    size_t drawn;
} known_function;

typedef struct {
    const char *record, *kind;
    known_function *function;
    uint64_t lot;
    size_t rank; /* among its function's records */
} entry;

static data_file open_data(const char *path) {
    int descriptor = open(path, O_RDONLY);
    off_t bytes = descriptor < 0 ? 0 : lseek(descriptor, 0, SEEK_END);
    const char *start = bytes <= 0 ? MAP_FAILED : mmap(NULL, (size_t)bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED) {
        die("cannot read %s: %s", path, errno ? strerror(errno) : "it is empty");
    }
    close(descriptor);
    for (const record_layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        size_t header_bytes = layout->bytes + (size_t)2 * MARK_BYTES;
        if ((size_t)bytes >= header_bytes && ((size_t)bytes - header_bytes) % layout->bytes == 0 &&
            memcmp(start + header_bytes - MARK_BYTES, layout->last_mark, MARK_BYTES) == 0) {
            return (data_file){start, (size_t)bytes, header_bytes, layout};
        }
    }
    die("%s is not a whole data file of rocblas-test or hipblas-test", path);
}

static bool function_matches(const char *name, const char *patterns) {
    char function[NAME_BYTES + 1] = {0};
    memcpy(function, name, NAME_BYTES);
    while (*patterns) {
        char pattern[4 * NAME_BYTES];
        size_t length = strcspn(patterns, ",:");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (fnmatch(pattern, function, 0) == 0) {
            return true;
        }
        patterns += length + (patterns[length] != '\0');
    }
    return false;
}

static double integer_at(const record_layout *layout, const char *record, char letter) {
    size_t index = (size_t)(strchr(layout->integers, letter) - layout->integers);
    int32_t narrow = 0;
    int64_t wide = 0;
    memcpy(layout->integer_bytes == sizeof wide ? (void *)&wide : (void *)&narrow,
           record + layout->integers_offset + index * layout->integer_bytes, layout->integer_bytes);
    return (double)(wide + narrow);
}

static double value_of(const record_layout *layout, const char *record, char letter) {
    const char *options = record + layout->options_offset;
    switch (letter) {
    case 'x':
        return fmax(fabs(integer_at(layout, record, 'X')), fabs(integer_at(layout, record, 'Y')));
    case 'L':
        return fmax(integer_at(layout, record, 'M'), integer_at(layout, record, 'N'));
    case 'A':
        return value_of(layout, record, options[0] == 'N' ? 'K' : 'M');
    case 'B':
        return value_of(layout, record, options[1] == 'N' ? 'N' : 'K');
    case 'S':
        return value_of(layout, record, options[2] == 'R' ? 'N' : 'M');
    default:
        return integer_at(layout, record, letter);
    }
}

static double product_of(const record_layout *layout, const char *record, const char *letters) {
    double product = 1;
    for (; letters && *letters; letters++) {
        product *= fmax(0, value_of(layout, record, *letters));
    }
    return product;
}

static function_facts facts_of(const char *name, const char *chosen) {
    function_facts facts = {.is_chosen = function_matches(name, chosen),
                            .is_private = function_matches(name, private_functions),
                            .is_batched = function_matches(name, "*batched*"),
                            .is_refusal = function_matches(name, "*bad_arg*")};
    while (facts.is_chosen && !function_matches(name, sizes[facts.size_row].functions)) {
        facts.size_row++;
    }
    return facts;
}

static const char *kind_of(const record_layout *layout, const char *record, const function_facts *facts) {
    double batch_count = facts->is_batched ? integer_at(layout, record, '#') : 1;
    bool is_large = batch_count * product_of(layout, record, sizes[facts->size_row].products) > MAX_PRODUCTS;
    for (size_t i = 0; i < COUNT_OF(sizes->operands); i++) {
        is_large |= batch_count * product_of(layout, record, sizes[facts->size_row].operands[i]) > MAX_ELEMENTS;
    }
    return facts->is_private ? "private" : is_large ? "large" : "run";
}

static int by_name(const void *left, const void *right) {
    return strncmp(((const known_function *)left)->name, ((const known_function *)right)->name, NAME_BYTES);
}

static known_function *function_of(const char *name, const char *chosen) {
    static void *known;
    known_function **slot = tfind(&(known_function){.name = name}, &known, by_name);
    if (!slot) {
        known_function *function = host_allocate(1, sizeof *function);
        *function = (known_function){.name = name, .facts = facts_of(name, chosen)};
        slot = tsearch(function, &known, by_name);
    }
    if (!slot) {
        die("out of host memory");
    }
    return *slot;
}

static int by_rank_and_lot(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : (a->lot > b->lot) - (a->lot < b->lot);
}

static void shuffle(entry *entries, size_t count, uint64_t seed) {
    size_t refusals = 0;
    for (size_t i = 0; i < count; i++) {
        entries[i].lot = random_next(&seed);
    }
    qsort(entries, count, sizeof *entries, by_rank_and_lot);
    for (size_t i = 0; i < count; i++) {
        known_function *function = entries[i].function;
        entries[i].rank = function->facts.is_refusal ? refusals++ : function->drawn++;
    }
    qsort(entries, count, sizeof *entries, by_rank_and_lot);
}

static void list(const data_file *file, const char *category, const char *functions, const char *seed) {
    entry *entries = NULL;
    size_t count = 0;
    for (size_t offset = file->header_bytes; offset < file->bytes; offset += file->layout->bytes) {
        const char *record = file->start + offset;
        const char *names = record + file->layout->names_offset;
        if (strncmp(names + CATEGORY_OFFSET, category, NAME_BYTES) != 0) {
            continue;
        }
        known_function *function = function_of(names, functions);
        if (function->facts.is_chosen) {
            entries = host_grow(entries, count, sizeof *entries);
            entries[count++] = (entry){
                .record = record, .kind = kind_of(file->layout, record, &function->facts), .function = function};
        }
    }
    if (count == 0) {
        die("no record of the category '%s' has a function that matches '%s'", category, functions);
    }
    if (seed) {
        shuffle(entries, count, strtoull(seed, NULL, 10));
    }
    for (size_t i = 0; i < count; i++) {
        printf("%td %s\n", entries[i].record - file->start, entries[i].kind);
    }
    free(entries);
}

static void copy(const data_file *file) {
    fwrite(file->start, file->header_bytes, 1, stdout);
    for (char line[NAME_BYTES]; fgets(line, sizeof line, stdin);) {
        size_t offset = strtoul(line, NULL, 10);
        if (offset < file->header_bytes || offset >= file->bytes ||
            (offset - file->header_bytes) % file->layout->bytes != 0) {
            die("no record starts at byte %zu", offset);
        }
        fwrite(file->start + offset, file->layout->bytes, 1, stdout);
    }
}

int main(int count, char **arguments) {
    bool lists = (count == 5 || count == 6) && strcmp(arguments[2], "list") == 0;
    if (!lists && (count != 3 || strcmp(arguments[2], "copy") != 0)) {
        die("usage: test-records FILE list CATEGORY FUNCTIONS [SEED], or test-records FILE copy");
    }
    data_file file = open_data(arguments[1]);
    if (lists) {
        list(&file, arguments[3], arguments[4], arguments[5]);
    } else {
        copy(&file);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        die("cannot write: %s", strerror(errno));
    }
    return EXIT_SUCCESS;
}
