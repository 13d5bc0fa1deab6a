/* Reads YAML files of problems, by the rules of AMD's clients. A list or a range as a value gives one problem for each
 * of its items. A mapping as a value gives its own settings, whatever its key, and they replace the entry's. */
#include "jobs.h"

#include "support.h"
#include "yaml_tree.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Aliases can multiply a file's settings without end, so the work on them is bounded too. */
enum { MAX_SETTINGS = 256, MAX_GROUPS = 32, MAX_DEPTH = 128, MAX_STEPS = 100 * MAX_JOBS };

/* The keys that hold lists of settings in AMD's files, in the order in which AMD's clients apply them. */
static const char *const amd_groups[] = {"arguments",   "transA_transB", "alpha_beta", "alphai_betai",   "incx_incy",
                                         "matrix_size", "precision",     "function",   "threads_streams"};

/* Keys beside Tests that describe AMD's own test program, or hold what aliases refer to. */
static const char *const amd_sections[] = {"Definitions",
                                           "Datatypes",
                                           "Functions",
                                           "Arguments",
                                           "Known bugs",
                                           "Lists to not expand",
                                           "Dictionary lists to expand"};

/* Defaults of AMD's common files that mean "not given", or that AMD's bench overrules. */
static const char *const idle_defaults[][2] = {{"N", "128"},
                                               {"incx", "0"},
                                               {"incy", "0"},
                                               {"unit_check", "1"},
                                               {"norm_check", "0"},
                                               {"user_allocated_workspace", "0"},
                                               {"workspace_size", "0"},
                                               {"flush_batch_count", "1"}};

/* Those that differ from the bench's own, for where that file is absent. */
static const char *const common_defaults[][2] = {
    {"KL", "128"}, {"KU", "128"}, {"initialization", "rand_int"}, {"name", "rocblas-bench"}};

typedef struct {
    yaml_tree tree;
    job_list *jobs;
    long steps;
} reader;

typedef struct {
    const char *key;
    node_id value;
} group;

/* A problem in the making: what is settled, and the values that are still to be applied. */
typedef struct {
    bench_job job;
    node_id values[MAX_OPTIONS];
    group groups[MAX_GROUPS];
    size_t group_count;
    bool is_common; /* the Defaults of rocblas_common.yaml are being read */
    char fault[FAULT_BYTES];
} draft;

typedef struct {
    bench_options *options;
    int option;
    const char *text;
    origin where;
} setting;

static void count_step(reader *r, node_id node, int depth) {
    if (++r->steps > MAX_STEPS || depth > MAX_DEPTH) {
        die_at(tree_origin(&r->tree, node),
               "with its aliases and lists, a file may come to at most %d settings, %d deep", MAX_STEPS, MAX_DEPTH);
    }
}

static const char *key_text(const reader *r, node_id key) {
    if (tree_kind(&r->tree, key) != NODE_SCALAR) {
        die_at(tree_origin(&r->tree, key), "a key must be a plain name");
    }
    return tree_text(&r->tree, key);
}

static node_id next_key(const reader *r, node_id key) {
    return tree_next(&r->tree, tree_next(&r->tree, key));
}

static size_t place_among(const char *const names[], size_t count, const char *key) {
    size_t place = 0;
    while (place < count && strcasecmp(names[place], key) != 0) {
        place++;
    }
    return place;
}

static bool is_null(const reader *r, node_id node) {
    return tree_kind(&r->tree, node) == NODE_SCALAR && !*tree_text(&r->tree, node);
}

static bool holds_settings(const reader *r, node_id value) {
    for (int depth = 0; depth < MAX_DEPTH && value && tree_kind(&r->tree, value) == NODE_LIST; depth++) {
        value = tree_first(&r->tree, value);
    }
    return value && tree_kind(&r->tree, value) == NODE_MAPPING;
}

static void drop_group(draft *self, size_t place) {
    self->group_count--;
    memmove(&self->groups[place], &self->groups[place + 1], (self->group_count - place) * sizeof(group));
}

/* Replaces what the key had. */
static void put(const reader *r, draft *self, const char *key, node_id value) {
    for (size_t i = 0; i < self->group_count; i++) {
        if (strcasecmp(self->groups[i].key, key) == 0) {
            drop_group(self, i);
        }
    }
    int option = option_named(key);
    bool is_group = holds_settings(r, value);
    if (option >= 0) {
        self->values[option] = is_group ? 0 : value;
    } else if (!is_group) {
        die_at(tree_origin(&r->tree, value), "there is no setting '%s'%s", key,
               strcasecmp(key, "include") == 0 ? " here; an include must start its line" : "");
    }
    if (is_group && self->group_count >= MAX_GROUPS) {
        die_at(tree_origin(&r->tree, value), "an entry may have at most %d keys that hold settings", MAX_GROUPS);
    }
    if (is_group) {
        self->groups[self->group_count++] = (group){key, value};
    }
}

/* The later value would replace the earlier, as when an entry has lost its dash. AMD's own files have such keys. */
static void check_keys(reader *r, const draft *self, node_id mapping) {
    const char *keys[MAX_SETTINGS];
    size_t count = 0;
    for (node_id key = tree_first(&r->tree, mapping); key; key = next_key(r, key), count++) {
        if (count == MAX_SETTINGS) {
            die_at(tree_origin(&r->tree, key), "an entry may have at most %d settings", MAX_SETTINGS);
        }
        keys[count] = key_text(r, key);
        if (place_among(keys, count, keys[count]) < count && strcmp(keys[count], "<<") != 0) {
            bool is_amds = self->job.options.includes_common;
            (is_amds ? warn_at : die_at)(tree_origin(&r->tree, key), "'%s' is given twice; %s", keys[count],
                                         is_amds ? "the later counts" : "start each problem with a dash");
        }
    }
}

static void put_all(reader *r, draft *self, node_id mapping, int depth);

/* In a list under "<<", the earlier mappings override the later ones, and so are applied after them. */
static void merge(reader *r, draft *self, node_id value, bool is_item, int depth) {
    count_step(r, value, depth);
    if (is_item && tree_next(&r->tree, value)) {
        merge(r, self, tree_next(&r->tree, value), true, depth + 1);
    }
    if (tree_kind(&r->tree, value) == NODE_MAPPING) {
        put_all(r, self, value, depth + 1);
    } else if (!is_item && tree_first(&r->tree, value)) {
        merge(r, self, tree_first(&r->tree, value), true, depth + 1);
    } else {
        die_at(tree_origin(&r->tree, value), "'<<' takes a mapping, or a list of mappings");
    }
}

static bool is_idle_default(const reader *r, const draft *self, const char *key, node_id value) {
    for (size_t i = 0; i < COUNT_OF(idle_defaults); i++) {
        if (strcmp(key, idle_defaults[i][0]) == 0 && strcmp(tree_text(&r->tree, value), idle_defaults[i][1]) == 0) {
            return true;
        }
    }
    return option_was_typed(&self->job.options, option_named(key));
}

/* Merges come first, so that the mapping's own settings override theirs. */
static void put_all(reader *r, draft *self, node_id mapping, int depth) {
    tree_node *own = &r->tree.nodes[tree_resolve(&r->tree, mapping)];
    if (!own->is_checked) {
        check_keys(r, self, mapping);
        own->is_checked = true;
    }
    for (int pass = 0; pass < 2; pass++) {
        for (node_id key = tree_first(&r->tree, mapping); key; key = next_key(r, key)) {
            const char *name = tree_text(&r->tree, key);
            node_id value = tree_next(&r->tree, key);
            bool is_merge = strcmp(name, "<<") == 0;
            if (is_merge && pass == 0) {
                merge(r, self, value, false, depth);
            } else if (!is_merge && pass == 1 && !(self->is_common && is_idle_default(r, self, name, value))) {
                count_step(r, key, depth);
                put(r, self, name, value);
            }
        }
    }
}

static void set_option(void *argument) {
    const setting *self = argument;
    option_set(self->options, self->option, self->text, self->where);
}

/* What a wrong value costs depends on settings that may come after it. */
static void apply(reader *r, draft *self, int option, const char *text, node_id node) {
    const origin where = tree_origin(&r->tree, node);
    const char *fault = fault_of(set_option, &(setting){&self->job.options, option, text, where});
    if (fault && !*self->fault) {
        snprintf(self->fault, sizeof self->fault, "%s", fault);
        self->job.where = where;
    }
}

/* Reads FIRST..LAST or FIRST..LAST..STEP. */
static bool read_range(const char *text, int64_t range[3]) {
    range[2] = 1;
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        range[i] = strtoimax(text, &end, 10);
        if (end == text || range[i] > INT64_C(1) << 61 || range[i] < -(INT64_C(1) << 61)) {
            return false;
        }
        text = end + strspn(end, " ");
        if (strncmp(text, "..", 2) != 0) {
            return i > 0 && !*text && range[2] > 0;
        }
        text += 2;
    }
    return false;
}

static bool is_single(const reader *r, int option, node_id value) {
    int64_t range[3];
    return tree_kind(&r->tree, value) == NODE_SCALAR &&
           !(option_is_number(option) && read_range(tree_text(&r->tree, value), range));
}

/* Applies the single values. Returns the option whose list comes first by name, or -1. */
static int settle(reader *r, draft *self) {
    int first = -1;
    for (int option = 0; option < MAX_OPTIONS; option++) {
        node_id value = self->values[option];
        if (value && is_single(r, option, value)) {
            apply(r, self, option, tree_text(&r->tree, value), value);
            self->values[option] = 0;
        } else if (value && (first < 0 || strcmp(option_key(option), option_key(first)) < 0)) {
            first = option;
        }
    }
    return first;
}

static void expand(reader *r, draft *self, int depth);

static void expand_range(reader *r, const draft *self, int option, node_id value, int depth) {
    int64_t range[3] = {0, 0, 1};
    read_range(tree_text(&r->tree, value), range);
    tree_node *own = &r->tree.nodes[tree_resolve(&r->tree, value)];
    if (range[0] > range[1] && !own->is_checked) {
        warn_at(tree_origin(&r->tree, value), "the range %s is empty, and gives no problem",
                tree_text(&r->tree, value));
        own->is_checked = true;
    }
    for (int64_t each = range[0]; each <= range[1]; each += range[2]) {
        char text[sizeof "-9223372036854775808"];
        snprintf(text, sizeof text, "%" PRId64, each);
        draft next = *self;
        apply(r, &next, option, text, value);
        count_step(r, value, depth);
        expand(r, &next, depth + 1);
    }
}

/* Under "function", a mapping gives each routine its own precisions. */
static void expand_functions(reader *r, const draft *self, node_id mapping, int depth) {
    for (node_id key = tree_first(&r->tree, mapping); key; key = next_key(r, key)) {
        draft next = *self;
        count_step(r, key, depth);
        put(r, &next, "function", key);
        put(r, &next, "precision", tree_next(&r->tree, key));
        expand(r, &next, depth + 1);
    }
}

static void expand_value(reader *r, draft *self, const char *key, node_id value, int depth) {
    count_step(r, value, depth);
    if (tree_kind(&r->tree, value) == NODE_MAPPING && strcasecmp(key, "function") == 0) {
        expand_functions(r, self, value, depth);
    } else if (tree_kind(&r->tree, value) == NODE_MAPPING) {
        put_all(r, self, value, depth);
        expand(r, self, depth + 1);
    } else if (tree_kind(&r->tree, value) == NODE_SCALAR) {
        expand_range(r, self, option_named(key), value, depth);
    } else if (!tree_first(&r->tree, value)) {
        die_at(tree_origin(&r->tree, value), "the list of '%s' is empty", key);
    }
    for (node_id item = tree_kind(&r->tree, value) == NODE_LIST ? tree_first(&r->tree, value) : 0; item;
         item = tree_next(&r->tree, item)) {
        draft next = *self;
        count_step(r, item, depth);
        put(r, &next, key, item);
        expand(r, &next, depth + 1);
    }
}

/* Adds a problem at the end of each path through the groups and the lists. */
static void expand(reader *r, draft *self, int depth) {
    if (self->group_count) {
        size_t first = 0;
        for (size_t i = 1; i < self->group_count; i++) {
            size_t place = place_among(amd_groups, COUNT_OF(amd_groups), self->groups[i].key);
            first = place < place_among(amd_groups, COUNT_OF(amd_groups), self->groups[first].key) ? i : first;
        }
        const group taken = self->groups[first];
        drop_group(self, first);
        expand_value(r, self, taken.key, taken.value, depth);
        return;
    }
    int option = settle(r, self);
    if (option < 0) {
        jobs_add(r->jobs, &self->job.options, self->job.where, *self->fault ? self->fault : NULL);
        return;
    }
    node_id value = self->values[option];
    self->values[option] = 0;
    expand_value(r, self, option_key(option), value, depth);
}

static void read_entries(reader *r, const draft *defaults, node_id node, int depth) {
    count_step(r, node, depth);
    if (tree_kind(&r->tree, node) == NODE_MAPPING) {
        draft entry = *defaults;
        entry.job.where = tree_origin(&r->tree, node);
        put_all(r, &entry, node, depth);
        expand(r, &entry, depth);
        return;
    }
    if (tree_kind(&r->tree, node) == NODE_SCALAR && !is_null(r, node)) {
        die_at(tree_origin(&r->tree, node), "expected a list of problems, such as '- {function: gemm, M: 64}'");
    }
    for (node_id item = tree_first(&r->tree, node); item; item = tree_next(&r->tree, item)) {
        read_entries(r, defaults, item, depth + 1);
    }
}

static void read_defaults(reader *r, draft *defaults, node_id value) {
    const origin where = tree_origin(&r->tree, value);
    if (tree_kind(&r->tree, value) != NODE_MAPPING && !is_null(r, value)) {
        die_at(where, "'Defaults' takes a mapping of settings");
    }
    defaults->is_common = is_common_file(where.file);
    put_all(r, defaults, value, 0);
    defaults->is_common = false;
    settle(r, defaults);
    if (*defaults->fault) {
        die_at(defaults->job.where, "%s", defaults->fault);
    }
}

/* Otherwise the mapping is one problem. */
static bool has_sections(const reader *r, node_id root) {
    static const char *const sections[] = {"Tests", "Defaults", "Definitions"};
    for (node_id key = tree_kind(&r->tree, root) == NODE_MAPPING ? tree_first(&r->tree, root) : 0; key;
         key = next_key(r, key)) {
        if (place_among(sections, COUNT_OF(sections), key_text(r, key)) < COUNT_OF(sections)) {
            return true;
        }
    }
    return false;
}

/* Included files may each bring their own sections. */
static void read_sections(reader *r, draft *defaults, node_id root) {
    const char *file_of_tests = NULL;
    for (node_id key = tree_first(&r->tree, root); key; key = next_key(r, key)) {
        const char *name = key_text(r, key);
        node_id value = tree_next(&r->tree, key);
        const origin where = tree_origin(&r->tree, key);
        bool is_definition = r->tree.nodes[value].has_anchor && option_named(name) < 0;
        if (strcasecmp(name, "Defaults") == 0) {
            read_defaults(r, defaults, value);
        } else if (strcasecmp(name, "Tests") == 0) {
            if (where.file == file_of_tests) {
                die_at(where, "'Tests' is given twice; put a line '---' between two documents");
            }
            file_of_tests = where.file;
        } else if (!is_definition &&
                   place_among(amd_sections, COUNT_OF(amd_sections), name) == COUNT_OF(amd_sections)) {
            die_at(where, "'%s' cannot stand beside 'Tests'. Settings for every problem go under 'Defaults'", name);
        }
    }
    for (node_id key = tree_first(&r->tree, root); key; key = next_key(r, key)) {
        if (strcasecmp(tree_text(&r->tree, key), "Tests") == 0) {
            read_entries(r, defaults, tree_next(&r->tree, key), 0);
        }
    }
}

void jobs_read_yaml(job_list *jobs, const source *text, const bench_options *defaults) {
    bench_options options = *defaults;
    options.includes_common = text->includes_common;
    for (size_t i = 0; text->includes_common && i < COUNT_OF(common_defaults); i++) {
        int option = option_named(common_defaults[i][0]);
        if (!option_was_typed(&options, option)) {
            option_set(&options, option, common_defaults[i][1], source_origin(text, 1));
        }
    }
    reader r = {.jobs = jobs};
    tree_open(&r.tree, text);
    long documents = 0;
    for (node_id root; (root = tree_next_document(&r.tree));) {
        if (++documents > MAX_JOBS) {
            die_at(tree_origin(&r.tree, root), "a file may have at most %d documents", MAX_JOBS);
        }
        draft document = {.job.options = options};
        if (has_sections(&r, root)) {
            read_sections(&r, &document, root);
        } else {
            read_entries(&r, &document, root, 0);
        }
    }
    tree_close(&r.tree);
}
