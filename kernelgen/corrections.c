/* Reads the weights that crocblas-calibrate has fitted, and gives each kernel the places of its own. */
#include "correction_format.h"
#include "logic_parser.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* By the file's version. */
static const struct {
    size_t shared, own;
} weight_counts[CROC_CORRECTIONS_VERSION + 1] = {
    [1] = {sizeof(version1_shared_weights) / sizeof(int16_t), sizeof(version1_own_weights) / sizeof(int16_t)},
    [2] = {CROC_SHARED_WEIGHTS, CROC_OWN_WEIGHTS},
};

/* Returns where they start, counting from 1; or 0. */
static uint32_t read_weights(reader *in, const yaml_node_t *row, const char *key, size_t count, logic *out) {
    const yaml_node_t *list = reader_require(in, row, key);
    if (!list) {
        return 0;
    }
    if (!reader_item(in, list, count - 1) || reader_item(in, list, count)) {
        return reader_fail(in, list, "'%s' must list %zu numbers", key, count);
    }
    if (out->weight_count + count > CROC_MOST_WEIGHTS) {
        return reader_fail(in, list, "a target has at most %d weights", CROC_MOST_WEIGHTS);
    }
    for (size_t i = 0; i < count; i++) {
        const char *text = reader_text(reader_item(in, list, i));
        char *end = NULL;
        long value = strtol(text, &end, 10);
        if (end == text || *end || value < -CROC_MOST_WEIGHT || value > CROC_MOST_WEIGHT) {
            return reader_fail(in, reader_item(in, list, i), "a weight must be a whole number within %d of 0, not '%s'",
                               CROC_MOST_WEIGHT, text);
        }
        out->weights[out->weight_count + i] = (int16_t)value;
    }
    out->weight_count += count;
    return (uint32_t)(out->weight_count - count + 1);
}

static bool read_kernel(reader *in, const yaml_node_t *row, uint64_t types, uint32_t shared, logic *out) {
    static const char *const keys[] = {"name", "weights", NULL};
    const char *name = reader_mapping(in, row, "a row of 'kernels'", keys) ? reader_name(in, row, "name") : NULL;
    uint32_t own = name ? read_weights(in, row, "weights", weight_counts[out->corrections_version].own, out) : 0;
    if (!own) {
        return false;
    }
    bool is_known = false;
    for (size_t i = 0; i < out->kernel_count; i++) {
        logic_kernel *kernel = &out->kernels[i];
        if ((types >> kernel->spec.type & 1) && strcasecmp(croc_choices_in(kernel->spec.name), name) == 0) {
            kernel->shared_weights = shared;
            kernel->own_weights = own;
            is_known = true;
        }
    }
    if (out->path && !is_known) {
        reader_fail(in, row, "ignoring this row, since %s makes no kernel '%s'. Fit the corrections again.", out->path,
                    name);
    }
    return true;
}

static bool read_network(reader *in, const yaml_node_t *row, logic *out) {
    static const char *const keys[] = {"types", "shared", "kernels", NULL};
    uint64_t types = 0;
    if (!reader_mapping(in, row, "a row of 'corrections'", keys) || !logic_parse_types(in, row, &types)) {
        return false;
    }
    uint32_t shared = read_weights(in, row, "shared", weight_counts[out->corrections_version].shared, out);
    const yaml_node_t *kernels = shared ? reader_require(in, row, "kernels") : NULL;
    for (size_t i = 0; kernels && reader_item(in, kernels, i); i++) {
        if (!read_kernel(in, reader_item(in, kernels, i), types, shared, out)) {
            return false;
        }
    }
    return kernels != NULL;
}

bool logic_parse_corrections(logic_parser *parser) {
    static const char *const keys[] = {"version", "targets", "source", "corrections", NULL};
    reader *in = &parser->in;
    const char *source = NULL;
    const yaml_node_t *root =
        logic_parse_head(parser, "a file of corrections", CROC_CORRECTIONS_VERSION, keys, &source);
    parser->out->corrections_version = parser->version;
    const yaml_node_t *rows = root ? reader_require(in, root, "corrections") : NULL;
    for (size_t i = 0; rows && reader_item(in, rows, i); i++) {
        if (!read_network(in, reader_item(in, rows, i), parser->out)) {
            return false;
        }
    }
    return rows != NULL;
}

bool logic_read_corrections(const char *path, logic *out) {
    return logic_parse_file(path, LOGIC_MAX_EXACT_BYTES, out, logic_parse_corrections);
}

void logic_drop_unmigrated(logic *file, const char *corrections_path) {
    if (file->corrections_version == 1) {
        fprintf(stderr,
                "%s: corrections of version 1 count again after 'crocblas-calibrate --migrate'; see docs/tuning.md.\n",
                corrections_path);
        file->weight_count = 0;
        for (size_t i = 0; i < file->kernel_count; i++) {
            file->kernels[i].shared_weights = file->kernels[i].own_weights = 0;
        }
    } else if (file->retired_key && !file->corrections_version) {
        fprintf(stderr,
                "%s:%zu: '%s' and keys like it count again once 'crocblas-calibrate --migrate' has made corrections of "
                "them; see docs/tuning.md.\n",
                file->path, file->retired_line, file->retired_key);
    }
}
