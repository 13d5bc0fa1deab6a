#include "yaml_tree.h"

#include "common_anchors.h"
#include "support.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The nodes are enough for a profile of the most problems. */
enum { MAX_NESTING = 16, MAX_ANCHORS = 1024, MAX_TEXT_BYTES = 1024, MAX_NODES = 50 * MAX_JOBS };

typedef struct {
    const char *name;
    node_id node;
} anchor;

typedef struct {
    yaml_tree *tree;
    yaml_parser_t *parser;
    long line; /* of the alias that a common anchor is read for, or 0 */
    int *anchor_count;
} loader;

node_id tree_resolve(const yaml_tree *self, node_id node) {
    return self->nodes[node].kind == NODE_ALIAS ? self->nodes[node].content : node;
}

node_kind tree_kind(const yaml_tree *self, node_id node) {
    return (node_kind)self->nodes[tree_resolve(self, node)].kind;
}

node_id tree_first(const yaml_tree *self, node_id node) {
    return tree_kind(self, node) == NODE_SCALAR ? 0 : self->nodes[tree_resolve(self, node)].content;
}

const char *tree_text(const yaml_tree *self, node_id node) {
    return tree_kind(self, node) == NODE_SCALAR ? self->texts + self->nodes[tree_resolve(self, node)].content : "";
}

node_id tree_next(const yaml_tree *self, node_id node) {
    return self->nodes[node].next;
}

origin tree_origin(const yaml_tree *self, node_id node) {
    return source_origin(self->source, self->nodes[node].line);
}

static yaml_event_t next_event(const loader *self) {
    yaml_event_t event;
    const yaml_parser_t *parser = self->parser;
    if (yaml_parser_parse(self->parser, &event)) {
        return event;
    }
    const source *text = self->tree->source;
    if (parser->error == YAML_READER_ERROR) {
        long line = 1;
        const char *fault = text->text + parser->problem_offset;
        for (char *at = text->text; (at = line_after(at, fault)) < fault;) {
            line++;
        }
        die_at(source_origin(text, line), "%s; save the file as UTF-8", parser->problem);
    }
    die_at(source_origin(text, (long)parser->problem_mark.line + 1), "%s %s",
           parser->problem ? parser->problem : "no memory", parser->context ? parser->context : "");
}

static node_id add_node(yaml_tree *self, node_kind kind, long line) {
    if (self->node_count == MAX_NODES) {
        die_at(source_origin(self->source, line), "a document may have at most %d keys and values", MAX_NODES);
    }
    self->nodes = host_grow(self->nodes, self->node_count, sizeof *self->nodes);
    self->nodes[self->node_count] = (tree_node){(uint32_t)line, .kind = (uint8_t)kind};
    return (node_id)self->node_count++;
}

static uint32_t add_text(yaml_tree *self, const yaml_char_t *text, size_t length) {
    if (self->text_size + length >= self->text_room) {
        self->text_room = 2 * (self->text_size + length + 1);
        self->texts = host_resize(self->texts, self->text_room, 1);
    }
    memcpy(self->texts + self->text_size, text, length + 1);
    self->text_size += length + 1;
    return (uint32_t)(self->text_size - length - 1);
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const anchor *)left)->name, ((const anchor *)right)->name);
}

static void define_anchor(yaml_tree *self, const char *name, node_id node) {
    size_t bytes = strlen(name) + 1;
    anchor *fresh = host_allocate(sizeof *fresh + bytes, 1);
    *fresh = (anchor){memcpy(fresh + 1, name, bytes), node};
    anchor **found = (anchor **)tsearch(fresh, &self->anchors, by_name);
    if (!found) {
        die("out of host memory for the anchors");
    }
    if (*found != fresh) {
        (*found)->node = node;
        free(fresh);
    }
}

static node_id load_document(const loader *self);

static node_id find_anchor(const loader *self, const char *name, origin where, long line) {
    anchor *const *found = (anchor *const *)tfind(&(anchor){name, 0}, &self->tree->anchors, by_name);
    if (found && !self->tree->nodes[(*found)->node].is_whole) {
        die_at(where, "'%s' may not contain itself", name);
    }
    if (found) {
        return (*found)->node;
    }
    const anchor_text common = common_anchor(name);
    if (!*common.text) {
        die_at(where, "no anchor '%s' is defined before this line", name);
    }
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)common.text, strlen(common.text));
    node_id node = load_document(&(loader){self->tree, &parser, line, self->anchor_count});
    yaml_parser_delete(&parser);
    define_anchor(self->tree, name, node);
    return node;
}

static node_id load_node(const loader *self, const yaml_event_t *event, int depth);

static void load_children(const loader *self, node_id parent, int depth) {
    yaml_tree *tree = self->tree;
    if (depth > MAX_NESTING) {
        die_at(tree_origin(tree, parent), "nesting may be at most %d deep", MAX_NESTING);
    }
    node_id last = 0;
    for (long count = 0;; count++) {
        yaml_event_t event = next_event(self);
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT) {
            return;
        }
        node_id child = load_node(self, &event, depth);
        yaml_event_delete(&event);
        if (count == MAX_JOBS) {
            die_at(tree_origin(tree, child), "a list or a mapping may have at most %d items", MAX_JOBS);
        }
        *(last ? &tree->nodes[last].next : &tree->nodes[parent].content) = child;
        tree->nodes[parent].has_anchor |= tree->nodes[child].has_anchor;
        last = child;
    }
}

static node_id load_node(const loader *self, const yaml_event_t *event, int depth) {
    yaml_tree *tree = self->tree;
    long line = self->line ? self->line : (long)event->start_mark.line + 1;
    if (event->type == YAML_ALIAS_EVENT) {
        node_id alias = add_node(tree, NODE_ALIAS, line);
        node_id target = find_anchor(self, (const char *)event->data.alias.anchor, tree_origin(tree, alias), line);
        tree->nodes[alias].content = target;
        return alias;
    }
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    node_id node = add_node(tree, is_scalar ? NODE_SCALAR : is_list ? NODE_LIST : NODE_MAPPING, line);
    const yaml_char_t *name = is_scalar ? event->data.scalar.anchor
                              : is_list ? event->data.sequence_start.anchor
                                        : event->data.mapping_start.anchor;
    if (name && ++*self->anchor_count > MAX_ANCHORS) {
        die_at(tree_origin(tree, node), "a document may have at most %d anchors", MAX_ANCHORS);
    }
    if (name) {
        define_anchor(tree, (const char *)name, node);
        tree->nodes[node].has_anchor = true;
    }
    if (!is_scalar) {
        load_children(self, node, depth + 1);
    } else if (depth > 0 && event->data.scalar.length > MAX_TEXT_BYTES) {
        die_at(tree_origin(tree, node), "a key or a value may have at most %d bytes", MAX_TEXT_BYTES);
    } else if (strlen((const char *)event->data.scalar.value) == event->data.scalar.length) {
        tree->nodes[node].content = add_text(tree, event->data.scalar.value, event->data.scalar.length);
    } else {
        die_at(tree_origin(tree, node), "a text may not hold a zero byte");
    }
    tree->nodes[node].is_whole = true;
    return node;
}

static node_id load_document(const loader *self) {
    for (;;) {
        yaml_event_t event = next_event(self);
        if (event.type == YAML_STREAM_END_EVENT || event.type == YAML_NO_EVENT) {
            return 0;
        }
        bool is_node = event.type != YAML_STREAM_START_EVENT && event.type != YAML_DOCUMENT_START_EVENT &&
                       event.type != YAML_DOCUMENT_END_EVENT;
        node_id root = is_node ? load_node(self, &event, 0) : 0;
        yaml_event_delete(&event);
        if (root) {
            return root;
        }
    }
}

node_id tree_next_document(yaml_tree *self) {
    tdestroy(self->anchors, free);
    self->anchors = NULL;
    self->node_count = self->text_size = 0;
    add_node(self, NODE_LIST, 1);
    return load_document(&(loader){self, &self->parser, 0, &(int){0}});
}

void tree_open(yaml_tree *self, const source *text) {
    *self = (yaml_tree){.source = text};
    yaml_parser_initialize(&self->parser);
    yaml_parser_set_input_string(&self->parser, (const unsigned char *)text->text, text->size);
}

void tree_close(yaml_tree *self) {
    tdestroy(self->anchors, free);
    yaml_parser_delete(&self->parser);
    free(self->nodes);
    free(self->texts);
}
