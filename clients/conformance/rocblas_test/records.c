/* Makes small data files for AMD's rocblas-test, which takes minutes and gigabytes to list all its cases, and for
 * hipblas-test and hipblaslt-test.
 *
 * `test-records FILE list CATEGORIES FUNCTIONS [SEED]` prints "OFFSET KIND" for each record whose category and function
 * each match one of their patterns, which commas or colons part. KIND is "run", "private", "unbuilt" or "large". A seed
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
enum { NAME_BYTES = 64, CATEGORY_OFFSET = 2 * NAME_BYTES, MOST_GROUPS = 32 };

typedef struct {
    const char *last_mark;
    size_t bytes, names_offset;
    size_t options_offset; /* of the letters transA, transB and side */
    size_t integers_offset, integer_bytes;
    const char *integers; /* the letters of `sizes`; X and Y are the increments, and # is the batch count */

    /* Only hipblaslt-test has these. Nearly all its records have one function, so the test's name stands for that. Each
     * of its integers is an array of MOST_GROUPS, but for the two counts, which are 32 bits wide. */
    size_t function_offset, batch_count_offset, group_count_offset;
} record_layout;

static const record_layout layouts[] = {
    {"ROCblas", 576, 0, 553, 344, 8, "MNK..abc.XY#", 0, 0, 0},                        /* 6.4 and 7.2 */
    {"ROCblas", 480, 0, 468, 344, 4, "MNK..abc.XY..#", 0, 0, 0},                      /* 5.5 */
    {"HIPblas", 544, 316, 256, 0, 8, "MNK....abc....XY..................#", 0, 0, 0}, /* 7.2 */
    {"HIPblaslT", 4072, 0, 3709, 1552, 8, "MNKabc", NAME_BYTES, 3600, 3696},          /* 7.2 */
};

/* Functions that cannot run at any size. The first call C++ helpers that are no part of rocBLAS's interface, and that
 * rocSOLVER does not need. The second crash in the program, which Debian builds with no generator of MX data. */
static const struct {
    const char *kind, *functions;
} exclusions[] = {{"private", "check_numerics_*,ostream_threadsafety"}, {"unbuilt", "matmul_mx_*"}};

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
    {"*bad_arg*,aux_*,rocroller_*,rotg*,rotmg*", "", {NULL}},
    {"gemmt*,syrk*,syr2k*,herk*,her2k*", "NNK", {"aN", "aK", "cN"}},
    {"gemm*,geam_ex*,matmul", "MNK", {"aA", "bB", "cN"}},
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
    bool is_chosen, is_batched, is_refusal;
    const char *exclusion; /* its kind, or NULL */
    size_t size_row;
} function_facts;

typedef struct {
    const record_layout *layout;
    const char *record;
    size_t group;
} problem;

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
        size_t mark_bytes = strlen(layout->last_mark) + 1;
        size_t header_bytes = layout->bytes + 2 * mark_bytes;
        if ((size_t)bytes >= header_bytes && ((size_t)bytes - header_bytes) % layout->bytes == 0 &&
            memcmp(start + header_bytes - mark_bytes, layout->last_mark, mark_bytes) == 0) {
            return (data_file){start, (size_t)bytes, header_bytes, layout};
        }
    }
    die("%s is not a whole data file of rocblas-test, hipblas-test or hipblaslt-test", path);
}

static bool name_matches(const char *name, const char *patterns) {
    char terminated[NAME_BYTES + 1] = {0};
    memcpy(terminated, name, NAME_BYTES);
    while (*patterns) {
        char pattern[4 * NAME_BYTES];
        size_t length = strcspn(patterns, ",:");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
        if (fnmatch(pattern, terminated, 0) == 0) {
            return true;
        }
        patterns += length + (patterns[length] != '\0');
    }
    return false;
}

static double read_integer(const char *start, size_t bytes) {
    int32_t narrow = 0;
    int64_t wide = 0;
    memcpy(bytes == sizeof wide ? (void *)&wide : (void *)&narrow, start, bytes);
    return (double)(wide + narrow);
}

static double integer_at(const problem *sized, char letter) {
    const record_layout *layout = sized->layout;
    size_t index = (size_t)(strchr(layout->integers, letter) - layout->integers);
    index = layout->group_count_offset ? index * MOST_GROUPS + sized->group : index;
    return read_integer(sized->record + layout->integers_offset + index * layout->integer_bytes, layout->integer_bytes);
}

static double value_of(const problem *sized, char letter) {
    const char *options = sized->record + sized->layout->options_offset;
    switch (letter) {
    case 'x':
        return fmax(fabs(integer_at(sized, 'X')), fabs(integer_at(sized, 'Y')));
    case 'L':
        return fmax(integer_at(sized, 'M'), integer_at(sized, 'N'));
    case 'A':
        return value_of(sized, options[0] == 'N' ? 'K' : 'M');
    case 'B':
        return value_of(sized, options[1] == 'N' ? 'N' : 'K');
    case 'S':
        return value_of(sized, options[2] == 'R' ? 'N' : 'M');
    default:
        return integer_at(sized, letter);
    }
}

static double product_of(const problem *sized, const char *letters) {
    double product = 1;
    for (; letters && *letters; letters++) {
        product *= fmax(0, value_of(sized, *letters));
    }
    return product;
}

/* Summed over the record's groups and batches. */
static double total_of(const record_layout *layout, const char *record, const function_facts *facts,
                       const char *letters) {
    problem sized = {layout, record, 0};
    if (!layout->group_count_offset) {
        return (facts->is_batched ? integer_at(&sized, '#') : 1) * product_of(&sized, letters);
    }
    double groups = fmin(fmax(1, read_integer(record + layout->group_count_offset, sizeof(int32_t))), MOST_GROUPS);
    double total = 0;
    for (; sized.group < (size_t)groups; sized.group++) {
        total += product_of(&sized, letters);
    }
    return total * read_integer(record + layout->batch_count_offset, sizeof(int32_t));
}

static function_facts facts_of(const record_layout *layout, const char *names, const char *chosen) {
    function_facts facts = {.is_chosen = name_matches(names + layout->function_offset, chosen),
                            .is_batched = name_matches(names, "*batched*"),
                            .is_refusal = name_matches(names, "*bad_arg*")};
    for (size_t i = 0; i < COUNT_OF(exclusions); i++) {
        if (name_matches(names + layout->function_offset, exclusions[i].functions)) {
            facts.exclusion = exclusions[i].kind;
        }
    }
    while (facts.is_chosen && !name_matches(names, sizes[facts.size_row].functions)) {
        facts.size_row++;
    }
    return facts;
}

static const char *kind_of(const record_layout *layout, const char *record, const function_facts *facts) {
    bool is_large = total_of(layout, record, facts, sizes[facts->size_row].products) > MAX_PRODUCTS;
    for (size_t i = 0; i < COUNT_OF(sizes->operands); i++) {
        is_large |= total_of(layout, record, facts, sizes[facts->size_row].operands[i]) > MAX_ELEMENTS;
    }
    return facts->exclusion ? facts->exclusion : is_large ? "large" : "run";
}

static int by_name(const void *left, const void *right) {
    return strncmp(((const known_function *)left)->name, ((const known_function *)right)->name, NAME_BYTES);
}

static known_function *function_of(const record_layout *layout, const char *names, const char *chosen) {
    static void *known;
    const char *name = names + layout->function_offset;
    known_function **slot = tfind(&(known_function){.name = name}, &known, by_name);
    if (!slot) {
        known_function *function = host_allocate(1, sizeof *function);
        *function = (known_function){.name = name, .facts = facts_of(layout, names, chosen)};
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

static void list(const data_file *file, const char *categories, const char *functions, const char *seed) {
    entry *entries = NULL;
    size_t count = 0;
    const char *category = NULL;
    bool is_chosen = false;
    for (size_t offset = file->header_bytes; offset < file->bytes; offset += file->layout->bytes) {
        const char *record = file->start + offset;
        const char *names = record + file->layout->names_offset;
        if (!category || strncmp(names + CATEGORY_OFFSET, category, NAME_BYTES) != 0) {
            category = names + CATEGORY_OFFSET;
            is_chosen = name_matches(category, categories);
        }
        if (!is_chosen) {
            continue;
        }
        known_function *function = function_of(file->layout, names, functions);
        if (function->facts.is_chosen) {
            entries = host_grow(entries, count, sizeof *entries);
            entries[count++] = (entry){
                .record = record, .kind = kind_of(file->layout, record, &function->facts), .function = function};
        }
    }
    if (count == 0) {
        die("no record of the category '%s' has a function that matches '%s'", categories, functions);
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
        die("usage: test-records FILE list CATEGORIES FUNCTIONS [SEED], or test-records FILE copy");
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
