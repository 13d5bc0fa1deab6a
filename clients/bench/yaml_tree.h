/* YAML documents as trees. libyaml's own loader takes ten times the memory, has no limits, refuses an anchor that is
 * defined again, and knows no anchors but the document's. */
#ifndef BENCH_YAML_TREE_H
#define BENCH_YAML_TREE_H

#include "source.h"

#include <yaml.h>

/* A node's number. 0 is none. */
typedef uint32_t node_id;

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAPPING, NODE_ALIAS } node_kind;

/* A mapping's children are its keys and values in turns. */
typedef struct {
    uint32_t line;
    uint32_t content; /* the first child, the alias's target, or where the scalar's text is */
    node_id next;     /* of the same parent */
    uint8_t kind;
    bool has_anchor; /* on it, or within it */
    bool is_whole;
    bool is_checked; /* for the reader, which warns of a node once */
} tree_node;

typedef struct {
    const source *source;
    yaml_parser_t parser;
    tree_node *nodes;
    size_t node_count;
    char *texts;
    size_t text_size, text_room;
    void *anchors; /* the root for tsearch */
} yaml_tree;

void tree_open(yaml_tree *self, const source *text);
void tree_close(yaml_tree *self);

/* Reads the next document and returns its root, or 0 after the last. Ends the program on a fault. */
node_id tree_next_document(yaml_tree *self);

/* These see through an alias. */
node_id tree_resolve(const yaml_tree *self, node_id node);
node_kind tree_kind(const yaml_tree *self, node_id node);
node_id tree_first(const yaml_tree *self, node_id node);
const char *tree_text(const yaml_tree *self, node_id node);

node_id tree_next(const yaml_tree *self, node_id node);
origin tree_origin(const yaml_tree *self, node_id node);

#endif
