/* Reads a YAML file of problems: a list of mappings, alone or under the key Tests. A list as a value gives one
 * problem for each of its items, and a mapping as a value gives its own settings, whatever its key. */
#include "options.h"

#include "support.h"
#include "yaml_limits.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

/* An entry's settings and lists together, with aliases expanded, may come to MAX_STEPS. That also ends a cycle. */
enum { MAX_FILE_BYTES = 32 << 20, BLOCK_BYTES = 1 << 16, MAX_STEPS = 256 };

typedef struct {
    yaml_document_t document;
    const char *path;
    job_list *jobs;
} reader;

/* A mapping that is partly applied, and the one to go on with after it. */
typedef struct pending {
    const yaml_node_t *mapping;
    ptrdiff_t turn;
    const struct pending *outer;
    bool is_merged; /* into the outer one */
} pending;

static origin origin_of(const reader *r, const yaml_node_t *node) {
    return (origin){r->path, (long)node->start_mark.line + 1};
}

static const char *key_text(reader *r, const yaml_node_pair_t *pair) {
    const yaml_node_t *key = yaml_document_get_node(&r->document, pair->key);
    if (key->type != YAML_SCALAR_NODE) {
        die_at(origin_of(r, key), "a key must be a plain name");
    }
    return (const char *)key->data.scalar.value;
}

static bool is_merge(const char *key) {
    return strcmp(key, "<<") == 0;
}

/* Whether the key is among the pairs before `end`. Any number of merges may be. */
static bool has_key(reader *r, const yaml_node_t *mapping, const yaml_node_pair_t *end, const char *key) {
    const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
    while (pair < end && strcasecmp(key_text(r, pair), key) != 0) {
        pair++;
    }
    return pair < end && !is_merge(key);
}

/* The later value would silently replace the earlier, as when an entry has lost its dash. A longer mapping is no entry.
 */
static void refuse_repeated_keys(reader *r) {
    for (const yaml_node_t *node = r->document.nodes.start; node < r->document.nodes.top; node++) {
        if (node->type != YAML_MAPPING_NODE) {
            continue;
        }
        const yaml_node_pair_t *pairs = node->data.mapping.pairs.start;
        for (const yaml_node_pair_t *pair = pairs; pair < node->data.mapping.pairs.top && pair - pairs < MAX_STEPS;
             pair++) {
            if (has_key(r, node, pair, key_text(r, pair))) {
                die_at(origin_of(r, yaml_document_get_node(&r->document, pair->key)),
                       "'%s' is given twice; start each problem with a dash", key_text(r, pair));
            }
        }
    }
}

/* A merged list that is replaced must not multiply the problems. A plain value is simply set again. */
static bool is_replaced(reader *r, const pending *work, const yaml_node_pair_t *pair) {
    if (yaml_document_get_node(&r->document, pair->value)->type == YAML_SCALAR_NODE) {
        return false;
    }
    for (; work->is_merged; work = work->outer) {
        const yaml_node_t *outer = work->outer->mapping;
        if (has_key(r, outer, outer->data.mapping.pairs.top, key_text(r, pair))) {
            return true;
        }
    }
    return false;
}

/* Takes the next pair. A mapping is walked twice, merge keys first, so that its own settings override theirs. */
static const yaml_node_pair_t *next_pair(reader *r, pending *work) {
    for (;;) {
        const yaml_node_pair_t *pairs = work->mapping->data.mapping.pairs.start;
        ptrdiff_t count = work->mapping->data.mapping.pairs.top - pairs;
        while (work->turn < 2 * count) {
            bool wants_merge = work->turn < count;
            const yaml_node_pair_t *pair = &pairs[work->turn++ - (wants_merge ? 0 : count)];
            if (is_merge(key_text(r, pair)) == wants_merge && !is_replaced(r, work, pair)) {
                return pair;
            }
        }
        if (!work->outer) {
            return NULL;
        }
        *work = *work->outer;
    }
}

static void expand(reader *r, const char *key, const yaml_node_t *value, const pending *rest, bench_job job, int steps);

static void limit_steps(const yaml_node_t *node, origin where, int steps) {
    bool is_mapping = node->type == YAML_MAPPING_NODE;
    if (steps + (is_mapping ? node->data.mapping.pairs.top - node->data.mapping.pairs.start : 0) >= MAX_STEPS) {
        die_at(where, "an entry may have at most %d settings, and may not contain itself", MAX_STEPS);
    }
}

/* A list under "<<" is one problem. Its earlier mappings override the later ones, and so are applied after them. */
static void merge_all(reader *r, const yaml_node_item_t *item, const yaml_node_item_t *end, const pending *rest,
                      const bench_job *job, int steps) {
    const yaml_node_t *mapping = yaml_document_get_node(&r->document, *item);
    if (mapping->type != YAML_MAPPING_NODE) {
        die_at(origin_of(r, mapping), "'<<' takes a mapping, or a list of mappings");
    }
    limit_steps(mapping, job->where, steps);
    if (item + 1 == end) {
        expand(r, "<<", mapping, rest, *job, steps);
    } else {
        merge_all(r, item + 1, end, &(pending){mapping, 0, rest, true}, job, steps + 1);
    }
}

/* Applies `value`, then all that is pending, and adds a job at the end of each path through the lists. */
static void expand(reader *r, const char *key, const yaml_node_t *value, const pending *rest, bench_job job,
                   int steps) {
    limit_steps(value, job.where, steps);
    if (value->type == YAML_SEQUENCE_NODE) {
        const yaml_node_item_t *item = value->data.sequence.items.start;
        if (item == value->data.sequence.items.top) {
            die_at(origin_of(r, value), "the list of '%s' is empty", key);
        }
        if (is_merge(key)) {
            merge_all(r, item, value->data.sequence.items.top, rest, &job, steps + 1);
            return;
        }
        for (; item < value->data.sequence.items.top; item++) {
            expand(r, key, yaml_document_get_node(&r->document, *item), rest, job, steps + 1);
        }
        return;
    }
    pending work = {value, 0, rest, is_merge(key)};
    if (value->type == YAML_SCALAR_NODE) {
        if (!rest) {
            die_at(origin_of(r, value), "expected a list of problems, such as '- {function: gemm, M: 64}'");
        }
        options_set(&job.options, key, (const char *)value->data.scalar.value, origin_of(r, value));
        work = *rest;
    } else if (!rest) {
        job.where = origin_of(r, value);
    }
    const yaml_node_pair_t *pair = next_pair(r, &work);
    if (pair) {
        expand(r, key_text(r, pair), yaml_document_get_node(&r->document, pair->value), &work, job, steps + 1);
    } else {
        jobs_add(r->jobs, &job.options, job.where);
    }
}

static const yaml_node_t *find_problems(reader *r, const yaml_node_t *root) {
    if (root->type != YAML_MAPPING_NODE) {
        return root;
    }
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start; pair < root->data.mapping.pairs.top; pair++) {
        if (strcasecmp(key_text(r, pair), "Tests") == 0) {
            return yaml_document_get_node(&r->document, pair->value);
        }
    }
    return root;
}

__attribute__((noreturn)) static void die_of_syntax(const yaml_parser_t *parser, const char *path) {
    if (parser->error == YAML_READER_ERROR) {
        die("%s: byte %zu: %s; save the file as UTF-8", path, parser->problem_offset, parser->problem);
    }
    die_at((origin){path, (long)parser->problem_mark.line + 1}, "%s %s",
           parser->problem ? parser->problem : "no memory", parser->context ? parser->context : "");
}

static size_t read_file(const char *path, unsigned char **text) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file) {
        die("cannot open %s: %s", path, strerror(errno));
    }
    size_t size = 0;
    for (size_t blocks = 0; size == blocks * BLOCK_BYTES && size <= MAX_FILE_BYTES; blocks++) {
        *text = host_grow(*text, blocks, BLOCK_BYTES);
        size += fread(*text + size, 1, BLOCK_BYTES, file);
    }
    if (ferror(file)) {
        die("cannot read %s: %s", path, strerror(errno));
    }
    if (size > MAX_FILE_BYTES) {
        die("%s is larger than the limit of %d MiB", path, MAX_FILE_BYTES >> 20);
    }
    fclose(file);
    return size;
}

void jobs_read_yaml(job_list *jobs, const char *path, const bench_options *defaults) {
    unsigned char *text = NULL;
    size_t size = read_file(path, &text);
    size_t line = 0;
    const char *excess = croc_yaml_excess(text, size, &line);
    if (excess) {
        die_at((origin){path, (long)line}, "%s", excess);
    }
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, text, size);
    for (bool has_more = true; has_more;) {
        reader r = {.path = path, .jobs = jobs};
        if (!yaml_parser_load(&parser, &r.document)) {
            die_of_syntax(&parser, path);
        }
        const yaml_node_t *root = yaml_document_get_root_node(&r.document);
        has_more = root != NULL;
        refuse_repeated_keys(&r);
        if (root && !(root->type == YAML_SCALAR_NODE && root->data.scalar.length == 0)) {
            expand(&r, "Tests", find_problems(&r, root), NULL, (bench_job){*defaults, origin_of(&r, root)}, 0);
        }
        yaml_document_delete(&r.document);
    }
    yaml_parser_delete(&parser);
    free(text);
}
