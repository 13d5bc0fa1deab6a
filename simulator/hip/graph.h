/* Graphs of work. An executable graph is a copy whose nodes are in the order that they will run in. */
#ifndef SIM_GRAPH_H
#define SIM_GRAPH_H

#include "work.h"

typedef struct {
    struct node **members;
    size_t count;
} node_set;

typedef struct node {
    handle_kind kind;
    struct graph *graph;
    work *item;
    node_set needs;
    size_t number;           /* its place in the graph that the program built */
    const struct node *from; /* in a copy, the node that it was made from; only ever compared */
    struct node *copy;       /* while its graph is being copied */
    bool marked;
    bool added_by_hand;
} node;

typedef struct graph {
    handle_kind kind;
    node_set nodes;
    bool capturing;
} graph;

bool node_set_has(const node_set *set, const node *member);
/* `member` must not be in the set. */
bool node_set_add(node_set *set, node *member);
bool node_set_merge(node_set *set, const node_set *others);
void node_set_clear(node_set *set);

graph *graph_new(handle_kind kind);
void graph_free(graph *freed);
/* NULL if memory is out. */
node *graph_add(graph *parent, work *item, const node_set *needs);
/* Marks `ends` and all that they depend on, and no other node. */
void graph_mark_ancestors(graph *parent, const node_set *ends);
/* Fails with hipErrorInvalidValue if an executable graph would have a cycle. */
hipError_t graph_copy(graph *source, handle_kind kind, graph **result);

#endif
