#include "correction_format.h"
#include "logic_parser.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_KEYS = 32, MAX_SET_ITEMS = 64, MAX_TILE_EXTENT = 4096 };

static const backend *const backends[] = {&gfx_backend, &opencl_backend, &ptx_backend};

static const croc_field overruled_fields[] = {
    {"band_height", offsetof(croc_kernel_traits, band_height), 1},
    {"step_cycles", offsetof(croc_kernel_traits, step_cycles), 1},
    {"latency_cycles", offsetof(croc_kernel_traits, latency_cycles), 1},
    {"tile_cycles", offsetof(croc_kernel_traits, tile_cycles), 1},
    {NULL, 0, 0},
};

static const croc_field retired_kernel_fields[] = {
    {"start_cycles", offsetof(retired_kernel_costs, start_cycles), 1},
    {"wide_cycles", offsetof(retired_kernel_costs, wide_cycles), 1},
    {"load_cycles", offsetof(retired_kernel_costs, load_cycles), 1},
    {"store_cycles", offsetof(retired_kernel_costs, store_cycles), 1},
    {"unaligned_cycles", offsetof(retired_kernel_costs, unaligned_cycles), 1},
    {"tail_percent", offsetof(retired_kernel_costs, tail_percent), 1},
    {"reread_percent", offsetof(retired_kernel_costs, reread_percent), 1},
    {"uneven_percent", offsetof(retired_kernel_costs, uneven_percent), 1},
    {"traffic_percent", offsetof(retired_kernel_costs, traffic_percent), 1},
    {"exposed_percent", offsetof(retired_kernel_costs, exposed_percent), 1},
    {NULL, 0, 0},
};

static const croc_field retired_machine_fields[] = {
    {"sum_cycles", offsetof(retired_machine_costs, sum_cycles), 0},
    {"exposed_percent", offsetof(retired_machine_costs, exposed_percent), 0},
    {"repeat_percent", offsetof(retired_machine_costs, repeat_percent), 0},
    {NULL, 0, 0},
};

static size_t append_field_keys(const char **keys, size_t count, const croc_field *fields) {
    for (; fields->key; fields++) {
        keys[count++] = fields->key;
    }
    return count;
}

static bool read_fields(reader *in, const yaml_node_t *mapping, const croc_field *fields, bool required, void *record) {
    for (const croc_field *field = fields; field->key; field++) {
        const yaml_node_t *value = (required ? reader_require : reader_find)(in, mapping, field->key);
        uint32_t *member = (uint32_t *)((char *)record + field->offset);
        if (value ? !reader_number(in, value, field->key, field->least, INT32_MAX, member) : required) {
            return false;
        }
    }
    return true;
}

static bool read_retired(logic_parser *parser, const yaml_node_t *mapping, const croc_field *fields, void *record) {
    for (const croc_field *field = fields; field->key && !parser->out->retired_key; field++) {
        if (reader_find(&parser->in, mapping, field->key)) {
            parser->out->retired_key = field->key;
            parser->out->retired_line = mapping->start_mark.line + 1;
        }
    }
    return read_fields(&parser->in, mapping, fields, false, record);
}

/* Reads "128x256x64" or "2x2". */
static bool read_extents(reader *in, const yaml_node_t *row, const char *key, const char *example,
                         uint32_t *const *extents) {
    const yaml_node_t *node = reader_require(in, row, key);
    if (!node) {
        return false;
    }
    const char *text = reader_text(node);
    for (; *extents; extents++) {
        char *end = NULL;
        unsigned long value = strtoul(text, &end, 10);
        if (!isdigit((unsigned char)*text) || value < 1 || value > MAX_TILE_EXTENT ||
            tolower((unsigned char)*end) != (extents[1] ? 'x' : '\0')) {
            return reader_fail(in, node, "%s must look like %s, with numbers from 1 to %d; not '%s'", key, example,
                               MAX_TILE_EXTENT, reader_text(node));
        }
        **extents = (uint32_t)value;
        text = end + 1;
    }
    return true;
}

/* Sets a bit for each of `words` that the list names. An absent key names them all. */
static bool read_set(reader *in, const yaml_node_t *row, const char *key, const char *const *words, uint64_t *set) {
    if (!reader_find(in, row, key)) {
        *set = UINT64_MAX;
        return true;
    }
    const yaml_node_t *list = reader_require(in, row, key);
    *set = 0;
    for (size_t i = 0; list && reader_item(in, list, i); i++) {
        if (i == MAX_SET_ITEMS) {
            return reader_fail(in, list, "'%s' may list at most %d names", key, MAX_SET_ITEMS);
        }
        uint32_t index = 0;
        if (!reader_word(in, reader_item(in, list, i), key, words, &index)) {
            return false;
        }
        *set |= UINT64_C(1) << index;
    }
    return list != NULL;
}

static bool read_options(reader *in, const yaml_node_t *row, const spec_option *options, uint32_t *values) {
    for (const spec_option *option = options; option->key; option++, values++) {
        const yaml_node_t *node = reader_find(in, row, option->key);
        *values = option->preset;
        if (node && !(option->words ? reader_word(in, node, option->key, option->words, values)
                                    : reader_number(in, node, option->key, 0, option->most, values))) {
            return false;
        }
    }
    return true;
}

/* A name lists every choice, so that it means the same kernel in any later catalog. */
static bool name_kernel(kernel_spec *spec, const spec_option *options) {
    size_t length = (size_t)snprintf(spec->name, sizeof spec->name, "gemm_%s_%s_%ux%ux%u_w%ux%u",
                                     croc_types[spec->type].name, croc_layout_names[spec->layout], spec->tile_m,
                                     spec->tile_n, spec->tile_k, spec->waves_m, spec->waves_n);
    for (size_t i = 0; options[i].key && length < sizeof spec->name; i++) {
        uint32_t value = spec->options[i];
        if (value == options[i].preset || options[i].is_hint) {
            continue;
        }
        char *end = spec->name + length;
        size_t room = sizeof spec->name - length;
        length += (size_t)(options[i].words ? snprintf(end, room, "_%s", options[i].words[value])
                                            : snprintf(end, room, "_%s%u", options[i].key, value));
    }
    return length < sizeof spec->name;
}

static bool add_kernel(logic_parser *parser, const yaml_node_t *row, logic_kernel *kernel) {
    logic *out = parser->out;
    if (!name_kernel(&kernel->spec, out->backend->options)) {
        return reader_fail(&parser->in, row, "the kernel's name passes %d characters", SPEC_NAME_BYTES - 1);
    }
    for (size_t i = 0; i < out->kernel_count; i++) {
        if (strcmp(out->kernels[i].spec.name, kernel->spec.name) == 0) {
            return reader_fail(&parser->in, row, "line %zu already makes %s", out->kernels[i].line, kernel->spec.name);
        }
    }
    if (out->kernel_count == LOGIC_MAX_KERNELS) {
        return reader_fail(&parser->in, row, "a target has at most %d kernels", LOGIC_MAX_KERNELS);
    }
    out->kernels[out->kernel_count++] = *kernel;
    return true;
}

static bool check_row_keys(reader *in, const yaml_node_t *row, const spec_option *options) {
    const char *keys[MAX_KEYS] = {"types", "layouts", "only", "tile", "waves"};
    size_t count = append_field_keys(keys, append_field_keys(keys, 5, overruled_fields), retired_kernel_fields);
    for (; options->key; options++) {
        keys[count++] = options->key;
    }
    return reader_mapping(in, row, "a row of 'kernels'", keys);
}

/* The words that name types and layouts, each list ended by NULL. */
typedef struct {
    const char *types[CROC_TYPE_COUNT + 1], *layouts[CROC_LAYOUT_COUNT + 1];
} vocabulary;

static vocabulary vocabulary_of(void) {
    vocabulary names = {{NULL}, {NULL}};
    for (size_t type = 0; type < CROC_TYPE_COUNT; type++) {
        names.types[type] = croc_types[type].name;
    }
    memcpy((void *)names.layouts, (const void *)croc_layout_names, sizeof croc_layout_names);
    return names;
}

bool logic_parse_types(reader *in, const yaml_node_t *row, uint64_t *types) {
    const vocabulary names = vocabulary_of();
    return reader_require(in, row, "types") && read_set(in, row, "types", names.types, types);
}

static bool read_row(logic_parser *parser, const yaml_node_t *row) {
    const vocabulary names = vocabulary_of();
    reader *in = &parser->in;
    const spec_option *options = parser->out->backend->options;
    logic_kernel kernel = {.line = row->start_mark.line + 1};
    kernel_spec *spec = &kernel.spec;
    uint64_t types = 0;
    uint64_t layouts = 0;
    uint64_t targets = 0;
    bool valid = check_row_keys(in, row, options) && logic_parse_types(in, row, &types) &&
                 read_set(in, row, "layouts", names.layouts, &layouts) &&
                 read_set(in, row, "only", parser->targets, &targets) &&
                 read_extents(in, row, "tile", "128x256x32",
                              (uint32_t *[]){&spec->tile_m, &spec->tile_n, &spec->tile_k, NULL}) &&
                 read_extents(in, row, "waves", "2x2", (uint32_t *[]){&spec->waves_m, &spec->waves_n, NULL}) &&
                 read_options(in, row, options, spec->options) &&
                 read_fields(in, row, overruled_fields, false, &kernel.stated) &&
                 read_retired(parser, row, retired_kernel_fields, &kernel.retired);
    if (!valid || !(targets >> parser->target_index & 1)) {
        return valid;
    }
    for (spec->type = CROC_F16; spec->type < CROC_TYPE_COUNT; spec->type++) {
        for (spec->layout = CROC_NN; spec->layout < CROC_LAYOUT_COUNT; spec->layout++) {
            if ((types >> spec->type & layouts >> spec->layout & 1) && !add_kernel(parser, row, &kernel)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_version(logic_parser *parser, const yaml_node_t *root, uint32_t newest) {
    reader *in = &parser->in;
    if (root->type != YAML_MAPPING_NODE) {
        return reader_fail(in, root, "a logic file must be a mapping of keys to values");
    }
    const yaml_node_t *node = reader_require(in, root, "version");
    if (!node || !reader_number(in, node, "version", 1, INT32_MAX, &parser->version)) {
        return false;
    }
    return parser->version <= newest ||
           reader_fail(in, node, "version %u needs a newer kernelgen; this one reads up to %u", parser->version,
                       newest);
}

static bool read_targets(logic_parser *parser, const yaml_node_t *root) {
    reader *in = &parser->in;
    logic *out = parser->out;
    const yaml_node_t *list = reader_require(in, root, "targets");
    if (!list) {
        return false;
    }
    bool listed = false;
    for (uint32_t i = 0; reader_item(in, list, i); i++) {
        if (i == LOGIC_MAX_TARGETS) {
            return reader_fail(in, list, "a file has at most %d targets", LOGIC_MAX_TARGETS);
        }
        parser->targets[i] = reader_text(reader_item(in, list, i));
        /* The tuner knows every OpenCL device by one target, so its rows may join any OpenCL table. */
        bool is_joined = out->backend == &opencl_backend && strcasecmp(parser->targets[i], CROC_OPENCL_TARGET) == 0;
        if (!listed && (is_joined || strcasecmp(parser->targets[i], out->target) == 0)) {
            parser->target_index = i;
            listed = true;
        }
    }
    if (!listed) {
        return reader_fail(in, list, "'targets' does not list %s", out->target);
    }
    if (!out->path) {
        return true;
    }
    for (size_t i = 0; i < sizeof backends / sizeof backends[0]; i++) {
        if (backends[i]->serves(out->target)) {
            out->backend = backends[i];
            return true;
        }
    }
    return reader_fail(in, list, "kernelgen does not know the architecture %s", out->target);
}

static bool read_source(reader *in, const yaml_node_t *root, const char **source) {
    static const char *const sources[] = {"measured", "modelled", NULL};
    const yaml_node_t *node = reader_require(in, root, "source");
    uint32_t index = 0;
    bool valid = node && reader_word(in, node, "source", sources, &index);
    *source = sources[index];
    return valid;
}

static bool read_machine(logic_parser *parser, const yaml_node_t *root) {
    reader *in = &parser->in;
    const char *keys[MAX_KEYS] = {NULL};
    append_field_keys(keys, append_field_keys(keys, 0, croc_machine_fields), retired_machine_fields);
    const yaml_node_t *node = reader_require(in, root, "machine");
    parser->out->retired.exposed_percent = RETIRED_EXPOSED_PERCENT;
    return node && reader_mapping(in, node, "'machine'", keys) &&
           read_fields(in, node, croc_machine_fields, true, &parser->out->machine) &&
           read_retired(parser, node, retired_machine_fields, &parser->out->retired);
}

const yaml_node_t *logic_parse_head(logic_parser *parser, const char *what, uint32_t newest_version,
                                    const char *const *keys, const char **source) {
    reader *in = &parser->in;
    const yaml_node_t *root = yaml_document_get_root_node(&in->document);
    /* The version comes first, since a newer file may have keys that are unknown here. */
    bool is_valid = read_version(parser, root, newest_version) && reader_mapping(in, root, what, keys) &&
                    read_targets(parser, root) && read_source(in, root, source);
    return is_valid ? root : NULL;
}

static bool read_root(logic_parser *parser) {
    static const char *const keys[] = {"version", "targets", "source", "machine", "kernels", NULL};
    reader *in = &parser->in;
    const yaml_node_t *root = logic_parse_head(parser, "a logic file", LOGIC_VERSION, keys, &parser->out->source);
    if (!root || !read_machine(parser, root)) {
        return false;
    }
    const yaml_node_t *rows = reader_require(in, root, "kernels");
    for (size_t i = 0; rows && reader_item(in, rows, i); i++) {
        if (!read_row(parser, reader_item(in, rows, i))) {
            return false;
        }
    }
    return rows != NULL;
}

static bool read_one(reader *in, const yaml_node_t *row, const char *key, const char *const *words, uint32_t *index) {
    const yaml_node_t *node = reader_require(in, row, key);
    return node && reader_word(in, node, key, words, index);
}

static bool read_b_input(reader *in, const yaml_node_t *row, const char *const *types, croc_tuned *exact) {
    uint32_t type = 0;
    return read_one(in, row, "b_input", types, &type) &&
           (croc_tuned_take_b_input(exact, (croc_type)type) ||
            reader_fail(in, row, "'b_input' must be 'input', or the other 8-bit float"));
}

const char *logic_parse_exact_row(reader *in, const yaml_node_t *row, croc_tuned *exact) {
    static const croc_field extents[] = {{"m", offsetof(croc_tuned, m), 1},
                                         {"n", offsetof(croc_tuned, n), 1},
                                         {"k", offsetof(croc_tuned, k), 1},
                                         {NULL, 0, 0}};
    static const croc_field options[] = {{"batches", offsetof(croc_tuned, batches), 1},
                                         {"lda", offsetof(croc_tuned, lda), 0},
                                         {"ldb", offsetof(croc_tuned, ldb), 0},
                                         {"splits", offsetof(croc_tuned, splits), 0},
                                         {NULL, 0, 0}};
    const char *keys[MAX_KEYS] = {"input", "output", "layout", "kernel", "b_input", "mode"};
    append_field_keys(keys, append_field_keys(keys, 6, extents), options);
    const vocabulary names = vocabulary_of();
    *exact = (croc_tuned){.batches = 1};
    bool is_valid = reader_mapping(in, row, "a row of 'exact'", keys) && read_fields(in, row, extents, true, exact) &&
                    read_fields(in, row, options, false, exact) &&
                    read_one(in, row, "input", names.types, &exact->input) &&
                    read_one(in, row, "output", names.types, &exact->output) &&
                    read_one(in, row, "layout", names.layouts, &exact->layout) &&
                    (!reader_find(in, row, "mode") || read_one(in, row, "mode", croc_tuned_mode_names, &exact->mode)) &&
                    (!reader_find(in, row, "b_input") || read_b_input(in, row, names.types, exact));
    return is_valid ? reader_name(in, row, "kernel") : NULL;
}

static bool read_exact_row(reader *in, const yaml_node_t *row, logic *out) {
    croc_tuned exact;
    const char *name = logic_parse_exact_row(in, row, &exact);
    if (!name) {
        return false;
    }
    for (uint32_t i = 0; i < out->kernel_count; i++) {
        exact.kernel = strcasecmp(out->kernels[i].spec.name, name) == 0 ? i + 1 : exact.kernel;
    }
    if (out->path && !exact.kernel) {
        reader_fail(in, row, "ignoring this row, since %s makes no kernel '%s'. Tune it again.", out->path, name);
    } else if (out->exact_count == LOGIC_MAX_EXACT_ROWS) {
        return reader_fail(in, row, "a target has at most %d exact rows", LOGIC_MAX_EXACT_ROWS);
    } else if (!out->path) {
        out->exact_count++;
    } else {
        out->exact[out->exact_count++] = exact;
    }
    return true;
}

bool logic_parse_exact(logic_parser *parser) {
    static const char *const keys[] = {"version", "targets", "source", "exact", NULL};
    reader *in = &parser->in;
    const char *source = NULL;
    const yaml_node_t *root = logic_parse_head(parser, "a file of exact rows", LOGIC_VERSION, keys, &source);
    if (!root) {
        return false;
    }
    const yaml_node_t *rows = reader_find(in, root, "exact");
    for (size_t i = 0; rows && reader_item(in, rows, i); i++) {
        if (!read_exact_row(in, reader_item(in, rows, i), parser->out)) {
            return false;
        }
    }
    return true;
}

bool logic_parse_file(const char *path, size_t max_bytes, logic *out, bool (*read)(logic_parser *parser)) {
    logic_parser parser = {.out = out};
    if (!reader_open(&parser.in, path, max_bytes)) {
        return false;
    }
    bool valid = read(&parser);
    reader_close(&parser.in);
    return valid;
}

bool logic_read_exact(const char *path, logic *out) {
    return logic_parse_file(path, LOGIC_MAX_EXACT_BYTES, out, logic_parse_exact);
}

bool logic_read(const char *path, const char *target, logic *out) {
    *out = (logic){.path = path,
                   .target = target,
                   .kernels = calloc(LOGIC_MAX_KERNELS, sizeof(logic_kernel)),
                   .exact = calloc(LOGIC_MAX_EXACT_ROWS, sizeof(croc_tuned)),
                   .weights = calloc(CROC_MOST_WEIGHTS, sizeof(int16_t))};
    bool has_room = out->kernels && out->exact && out->weights;
    if (!has_room) {
        perror(path);
    }
    bool valid = has_room && logic_parse_file(path, LOGIC_MAX_BYTES, out, read_root);
    if (!valid) {
        logic_free(out);
    }
    return valid;
}

void logic_free(logic *file) {
    free(file->kernels);
    free(file->exact);
    free(file->weights);
    *file = (logic){.path = file->path};
}

void logic_overrule(const logic_kernel *kernel, croc_kernel_traits *traits) {
    traits->shared_weights = kernel->shared_weights;
    traits->own_weights = kernel->own_weights;
    for (const croc_field *field = overruled_fields; field->key; field++) {
        uint32_t stated = *(const uint32_t *)((const char *)&kernel->stated + field->offset);
        if (stated) {
            *(uint32_t *)((char *)traits + field->offset) = stated;
        }
    }
}
