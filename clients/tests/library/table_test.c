/* table_test TABLE TARGET: a damaged table is refused, or else is one that the selector can safely use. */
#include "check.h"
#include "kernel_vector.h"
#include "seal.h"
#include "select.h"

#include <stdlib.h>
#include <string.h>

enum { ROOM = 1 << 20, EXAMINED_BYTES = 1000 };

static char whole[ROOM];
static size_t size;
static const char *target;

static bool is_stamped; /* anew after the damage, which then reaches the checks behind the checksum */

/* Parses a copy of exact size, so that a sanitizer sees any overrun. */
static const char *fault_of(const char *bytes, size_t count) {
    char *copy = memcpy(malloc(count + !count), bytes, count);
    if (is_stamped && count >= sizeof(uint64_t)) {
        croc_table_stamp(copy, count);
    }
    croc_catalog *catalog = NULL;
    const char *fault = croc_table_parse(copy, count, target, 0, &catalog);
    free(copy);
    CHECK(!fault != !catalog && (!catalog || croc_catalog_vectorize(catalog)));
    for (uint32_t index = 1; catalog && index <= catalog->count && index <= 4; index++) {
        const croc_kernel *kernel = &catalog->kernels[index - 1];
        const croc_operand_shape operand = {4096, 16,    3,   (uint8_t)kernel->type, (uint8_t)kernel->type,
                                            true, false, true};
        const croc_shape shape = {{operand, operand}, 4096, ROOM, 100, 100, 5000, 1, index, .output_type = CROC_F32};
        croc_plan plan = croc_select(catalog, 100, &shape, NULL);
        CHECK(!plan.kernel || (uint64_t)plan.splits * plan.k_per_split >= shape.k);
    }
    croc_catalog_free(catalog);
    return fault;
}

/* The fault after the byte that lies `past` bytes beyond the first `key` is replaced. */
static bool is_refused(const char *key, size_t past, char value, const char *reason) {
    char *byte = (char *)memmem(whole, size, key, strlen(key)) + strlen(key) + past;
    char saved = *byte;
    *byte = value;
    const char *fault = fault_of(whole, size);
    *byte = saved;
    return fault && strstr(fault, reason);
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        return EXIT_FAILURE;
    }
    size = fread(whole, 1, ROOM - 1, file);
    fclose(file);
    target = argv[2];

    CHECK(fault_of(whole, size) == NULL);
    for (size_t i = 0; i < size; i += i < EXAMINED_BYTES || size - i < EXAMINED_BYTES ? 1 : 97) {
        whole[i] = (char)(whole[i] ^ 1 << i % 8);
        CHECK(fault_of(whole, size) != NULL);
        whole[i] = (char)(whole[i] ^ 1 << i % 8);
    }

    is_stamped = true;
    CHECK(fault_of(whole, size + 1) != NULL);
    for (size_t length = 0; length < size; length += length < EXAMINED_BYTES ? 1 : 97) {
        CHECK(fault_of(whole, length) != NULL);
    }
    CHECK(is_refused(CROC_KEY_VERSION, 0, CROC_TABLE_VERSION + 1, "version"));
    CHECK(is_refused(CROC_KEY_TARGET, 1, 'x', "another target"));
    CHECK(is_refused(CROC_KEY_FILE, 3, '/', "malformed"));
    CHECK(is_refused(CROC_KEY_NAME, 3, '\0', "malformed"));
    CHECK(is_refused(CROC_KEY_LAYOUT, 1, 'C', "unknown"));
    CHECK(is_refused("tile_k", 0, 0, "out of range"));
    CHECK(is_refused("alignment", 0, 3, "out of range"));
    CHECK(is_refused("cluster", 0, 17, "out of range"));
    /* The first suits a table with no weights, and the second one that has them. */
    CHECK(is_refused("own_weights", 0, 1, "weights are out of range") ||
          is_refused("shared_weights", 0, 0, "weights are out of range"));

    char nested[100];
    memset(nested, 0x91, sizeof nested);
    nested[sizeof nested - 1] = 0;
    CHECK(fault_of(nested, sizeof nested) != NULL);

    for (size_t i = 0; i < size && i < EXAMINED_BYTES; i++) {
        char saved = whole[i];
        whole[i] = (char)(saved ^ 1 << i % 8);
        fault_of(whole, size);
        whole[i] = saved;
    }
    return failures != 0;
}
