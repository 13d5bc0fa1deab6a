/* Reads a solution table, trusting nothing in it. */
#include "kernel_vector.h"
#include "seal.h"

#include <msgpack.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KERNELS = 4096, MAX_TILE = 4096, MAX_THREADS = 1024, MAX_CLUSTER = 16, MAX_RESIDENT = 128, MAX_BOX = 256 };
enum { MAX_SHARED_BYTES = 1 << 20 };

static const msgpack_object *find(const msgpack_object *map, const char *key, msgpack_object_type type) {
    size_t length = strlen(key);
    for (uint32_t i = 0; map && map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *pair = &map->via.map.ptr[i];
        if (pair->key.type == MSGPACK_OBJECT_STR && pair->key.via.str.size == length &&
            memcmp(pair->key.via.str.ptr, key, length) == 0) {
            return pair->val.type == type ? &pair->val : NULL;
        }
    }
    return NULL;
}

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static bool read_text(const msgpack_object *map, const char *key, const char *characters, char *word, size_t room) {
    const msgpack_object *text = find(map, key, MSGPACK_OBJECT_STR);
    if (!text || text->via.str.size == 0 || text->via.str.size >= room) {
        return false;
    }
    memcpy(word, text->via.str.ptr, text->via.str.size);
    word[text->via.str.size] = '\0';
    return strspn(word, characters) == text->via.str.size;
}

/* A word names a symbol or a file in the table's folder, and may be printed. */
static bool read_word(const msgpack_object *map, const char *key, char *word, size_t room) {
    return read_text(map, key, NAME_CHARACTERS "-.", word, room);
}

/* A compiler gets nothing from a table but definitions of macros, with a space between two. */
static bool defines_macros(const char *options) {
    while (strncmp(options, "-D", 2) == 0 && strspn(options + 2, NAME_CHARACTERS)) {
        options += 2 + strspn(options + 2, NAME_CHARACTERS "=");
        if (*options != ' ') {
            return *options == '\0';
        }
        options++;
    }
    return false;
}

static bool read_fields(const msgpack_object *map, const croc_field *fields, void *record) {
    for (const croc_field *field = fields; field->key; field++) {
        const msgpack_object *number = find(map, field->key, MSGPACK_OBJECT_POSITIVE_INTEGER);
        if (!number || number->via.u64 < field->least || number->via.u64 > UINT32_MAX) {
            return false;
        }
        *(uint32_t *)((char *)record + field->offset) = (uint32_t)number->via.u64;
    }
    return true;
}

static bool is_launchable(const croc_kernel_traits *traits) {
    bool boxes_agree = traits->box_a ? traits->box_b && traits->alignment >= 16 : !traits->box_b && !traits->box_d;
    return traits->tile_m <= MAX_TILE && traits->tile_n <= MAX_TILE && traits->tile_k <= MAX_TILE &&
           traits->threads <= MAX_THREADS && traits->dynamic_shared_bytes <= MAX_SHARED_BYTES &&
           traits->cluster <= MAX_CLUSTER && traits->reach_percent <= 100 && traits->resident <= MAX_RESIDENT &&
           traits->persistent <= 1 && traits->alignment <= CROC_MAX_ALIGNMENT &&
           __builtin_popcount(traits->alignment) == 1 && boxes_agree && traits->box_a <= MAX_BOX &&
           traits->box_b <= MAX_BOX && traits->box_d <= MAX_BOX;
}

static bool read_source(const msgpack_object *row, croc_kernel *kernel) {
    static const croc_field fields[] = {{CROC_KEY_SHARED_BYTES, offsetof(croc_kernel, shared_bytes), 0}, {NULL, 0, 0}};
    return read_text(row, CROC_KEY_OPTIONS, NAME_CHARACTERS "-= ", kernel->options, sizeof kernel->options) &&
           defines_macros(kernel->options) && read_fields(row, fields, kernel);
}

void croc_kernel_name_function(croc_kernel *kernel) {
    kernel->function = (croc_function){kernel->file, kernel->name, kernel->traits.threads,
                                       kernel->traits.dynamic_shared_bytes, .loaded = NULL};
    if (*kernel->options) {
        kernel->function.symbol = CROC_SOURCE_KERNEL;
        kernel->function.module = kernel->file;
        kernel->function.accumulator = croc_types[kernel->type].accumulator;
        kernel->function.options = kernel->options;
    }
}

static const char *read_kernel(const msgpack_object *row, bool is_opencl, croc_kernel *kernel) {
    char type[CROC_TARGET_BYTES];
    char layout[CROC_TARGET_BYTES];
    if (!read_word(row, CROC_KEY_NAME, kernel->name, sizeof kernel->name) ||
        !read_word(row, CROC_KEY_FILE, kernel->file, sizeof kernel->file) ||
        !read_word(row, CROC_KEY_TYPE, type, sizeof type) || !read_word(row, CROC_KEY_LAYOUT, layout, sizeof layout)) {
        return "a kernel's name, file, type or layout is missing or malformed";
    }
    kernel->type = croc_type_named(type);
    while (kernel->layout < CROC_LAYOUT_COUNT && strcmp(layout, croc_layout_names[kernel->layout]) != 0) {
        kernel->layout++;
    }
    if (kernel->type == CROC_TYPE_COUNT || kernel->layout == CROC_LAYOUT_COUNT) {
        return "a kernel's type or layout is unknown";
    }
    if (!read_fields(row, croc_kernel_fields, &kernel->traits) || !is_launchable(&kernel->traits)) {
        return "one of a kernel's numbers is missing or out of range";
    }
    if (is_opencl && !read_source(row, kernel)) {
        return "a kernel's options or shared_bytes are missing or malformed";
    }
    croc_kernel_name_function(kernel);
    return NULL;
}

static const char *read_weights(const msgpack_object *table, croc_catalog *catalog) {
    const msgpack_object *list = find(table, CROC_KEY_WEIGHTS, MSGPACK_OBJECT_ARRAY);
    if (!list || list->via.array.size > CROC_MOST_WEIGHTS) {
        return "it has no list of at most 131,072 weights";
    }
    catalog->weights = calloc(list->via.array.size + 1, sizeof *catalog->weights);
    if (!catalog->weights) {
        return "there is no host memory for it";
    }
    for (; catalog->weight_count < list->via.array.size; catalog->weight_count++) {
        const msgpack_object *weight = &list->via.array.ptr[catalog->weight_count];
        bool is_whole =
            weight->type == MSGPACK_OBJECT_POSITIVE_INTEGER || weight->type == MSGPACK_OBJECT_NEGATIVE_INTEGER;
        if (!is_whole || weight->via.i64 < -CROC_MOST_WEIGHT || weight->via.i64 > CROC_MOST_WEIGHT) {
            return "a weight is out of range";
        }
        catalog->weights[catalog->weight_count] = (float)weight->via.i64 / CROC_WEIGHT_UNIT;
    }
    return NULL;
}

static bool has_its_weights(const croc_kernel_traits *traits, size_t count) {
    return !traits->own_weights ||
           (traits->shared_weights && (size_t)traits->shared_weights - 1 + CROC_SHARED_WEIGHTS <= count &&
            (size_t)traits->own_weights - 1 + CROC_OWN_WEIGHTS <= count);
}

static const char *read_exact_rows(const msgpack_object *table, croc_catalog *catalog) {
    const msgpack_object *rows = find(table, CROC_KEY_EXACT, MSGPACK_OBJECT_ARRAY);
    if (!rows) {
        return "it has no list of exact rows";
    }
    catalog->tuned_room = rows->via.array.size + 1;
    catalog->tuned = calloc(catalog->tuned_room, sizeof *catalog->tuned);
    if (!catalog->tuned) {
        return "there is no host memory for it";
    }
    for (; catalog->tuned_count < rows->via.array.size; catalog->tuned_count++) {
        croc_tuned *row = &catalog->tuned[catalog->tuned_count];
        if (!read_fields(&rows->via.array.ptr[catalog->tuned_count], croc_tuned_fields, row) ||
            row->kernel > catalog->count || row->layout >= CROC_LAYOUT_COUNT || row->input >= CROC_TYPE_COUNT ||
            row->output >= CROC_TYPE_COUNT) {
            return "one of an exact row's numbers is missing or out of range";
        }
    }
    return NULL;
}

static const char *read_table(const msgpack_object *table, const char *target, uint64_t checksum, size_t spare,
                              croc_catalog **made) {
    const msgpack_object *version = find(table, CROC_KEY_VERSION, MSGPACK_OBJECT_POSITIVE_INTEGER);
    if (!version || version->via.u64 != CROC_TABLE_VERSION) {
        return "its version is not the one that this library reads";
    }
    char named[CROC_TABLE_TARGET_BYTES];
    if (!read_word(table, CROC_KEY_TARGET, named, sizeof named) || strcmp(named, target) != 0) {
        return "it is for another target";
    }
    const msgpack_object *rows = find(table, CROC_KEY_KERNELS, MSGPACK_OBJECT_ARRAY);
    if (!rows || rows->via.array.size > MAX_KERNELS) {
        return "it has no list of at most 4,096 kernels";
    }
    croc_catalog *catalog = calloc(1, sizeof *catalog + (rows->via.array.size + spare) * sizeof *catalog->kernels);
    *made = catalog;
    if (!catalog) {
        return "there is no host memory for it";
    }
    if (!read_fields(find(table, CROC_KEY_MACHINE, MSGPACK_OBJECT_MAP), croc_machine_fields, &catalog->machine)) {
        return "one of the machine's numbers is missing or out of range";
    }
    if (!read_word(table, CROC_KEY_SOURCE, catalog->source, sizeof catalog->source)) {
        return "it does not say where its costs come from";
    }
    const char *fault = read_weights(table, catalog);
    if (fault) {
        return fault;
    }
    memcpy(catalog->table, named, strlen(named) + 1);
    bool is_opencl = strncmp(named, CROC_OPENCL_TARGET, strlen(CROC_OPENCL_TARGET)) == 0;
    for (; catalog->count < rows->via.array.size; catalog->count++) {
        croc_kernel *kernel = &catalog->kernels[catalog->count];
        fault = read_kernel(&rows->via.array.ptr[catalog->count], is_opencl, kernel);
        if (fault || !has_its_weights(&kernel->traits, catalog->weight_count)) {
            return fault ? fault : "a kernel's weights are out of range";
        }
        kernel->function.table_checksum = checksum;
        catalog->layouts[kernel->type] |= 1U << kernel->layout;
        catalog->capabilities[kernel->type] |= kernel->traits.capabilities;
    }
    return read_exact_rows(table, catalog);
}

void croc_catalog_free(croc_catalog *catalog) {
    if (catalog) {
        croc_catalog_free_vectors(catalog);
        free(catalog->tuned);
        free(catalog->weights);
        free(catalog);
    }
}

/* msgpack-c refuses nesting deeper than 32. */
const char *croc_table_parse(const char *bytes, size_t size, const char *target, size_t spare, croc_catalog **catalog) {
    *catalog = NULL;
    if (size > CROC_TABLE_MAX_BYTES) {
        return "it is larger than 4 MiB";
    }
    if (!croc_table_is_whole(bytes, size)) {
        return "it is damaged, or from another build";
    }
    msgpack_unpacked table;
    msgpack_unpacked_init(&table);
    size_t used = 0;
    const char *fault = msgpack_unpack_next(&table, bytes, size, &used) == MSGPACK_UNPACK_SUCCESS && used == size
                            ? read_table(&table.data, target, croc_table_checksum(bytes, size), spare, catalog)
                            : "it is not one whole msgpack value";
    msgpack_unpacked_destroy(&table);
    if (fault) {
        croc_catalog_free(*catalog);
        *catalog = NULL;
    }
    return fault;
}
