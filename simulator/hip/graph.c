#include "graph.h"

#include <stdlib.h>

bool node_set_has(const node_set *set, const node *member) {
    for (size_t index = 0; index < set->count; index++) {
        if (set->members[index] == member) {
            return true;
        }
    }
    return false;
}

bool node_set_add(node_set *set, node *member) {
    if ((set->count & (set->count - 1)) == 0) {
        node **grown = (node **)reallocarray((void *)set->members, set->count ? 2 * set->count : 1, sizeof(node *));
        if (!grown) {
            return false;
        }
        set->members = grown;
    }
    set->members[set->count++] = member;
    return true;
}

bool node_set_merge(node_set *set, const node_set *others) {
    for (size_t index = 0; index < others->count; index++) {
        if (!node_set_has(set, others->members[index]) && !node_set_add(set, others->members[index])) {
            return false;
        }
    }
    return true;
}

void node_set_clear(node_set *set) {
    free((void *)set->members);
    *set = (node_set){0};
}

graph *graph_new(handle_kind kind) {
    graph *made = calloc(1, sizeof *made);
    if (made && !handle_add(made, kind)) {
        free(made);
        return NULL;
    }
    return made;
}

static void node_free(node *freed) {
    handle_remove(freed);
    work_release(freed->item);
    node_set_clear(&freed->needs);
    free(freed);
}

void graph_free(graph *freed) {
    for (size_t index = 0; index < freed->nodes.count; index++) {
        node_free(freed->nodes.members[index]);
    }
    node_set_clear(&freed->nodes);
    handle_remove(freed);
    free(freed);
}

node *graph_add(graph *parent, work *item, const node_set *needs) {
    node *added = malloc(sizeof *added);
    if (!added) {
        return NULL;
    }
    *added = (node){.graph = parent, .item = work_hold(item), .number = parent->nodes.count};
    if (!handle_add(added, HANDLE_NODE) || !node_set_merge(&added->needs, needs) ||
        !node_set_add(&parent->nodes, added)) {
        node_free(added);
        return NULL;
    }
    return added;
}

static void unmark(graph *parent) {
    for (size_t index = 0; index < parent->nodes.count; index++) {
        parent->nodes.members[index]->marked = false;
    }
}

/* Says whether that marked anything new. */
static bool mark(const node_set *set) {
    bool changed = false;
    for (size_t index = 0; index < set->count; index++) {
        changed |= !set->members[index]->marked;
        set->members[index]->marked = true;
    }
    return changed;
}

void graph_mark_ancestors(graph *parent, const node_set *ends) {
    unmark(parent);
    for (bool changed = mark(ends); changed;) {
        changed = false;
        for (size_t index = parent->nodes.count; index-- > 0;) {
            const node *member = parent->nodes.members[index];
            changed |= member->marked && mark(&member->needs);
        }
    }
}

/* Orders the nodes so that each is as late as its dependants allow, the older of two coming last. */
static hipError_t schedule(node_set *nodes) {
    size_t count = nodes->count;
    size_t *dependants = calloc(count + 1, sizeof *dependants);
    node **order = (node **)calloc(count + 1, sizeof(node *));
    size_t ready = count;
    for (size_t index = 0; dependants && index < count; index++) {
        const node_set *needs = &nodes->members[index]->needs;
        for (size_t need = 0; need < needs->count; need++) {
            dependants[needs->members[need]->number]++;
        }
    }
    hipError_t status = dependants && order ? hipSuccess : hipErrorOutOfMemory;
    for (size_t index = 0; !status && index < count; index++) {
        if (dependants[index] == 0) {
            order[--ready] = nodes->members[index];
        }
    }
    for (size_t placed = count; !status && placed > ready;) {
        const node_set *needs = &order[--placed]->needs;
        for (size_t need = 0; need < needs->count; need++) {
            if (--dependants[needs->members[need]->number] == 0) {
                order[--ready] = needs->members[need];
            }
        }
    }
    status = !status && ready > 0 ? hipErrorInvalidValue : status;
    for (size_t index = 0; !status && index < count; index++) {
        nodes->members[index] = order[index];
    }
    free(dependants);
    free((void *)order);
    return status;
}

static hipError_t copy_nodes(const node_set *nodes, graph *target) {
    for (size_t index = 0; index < nodes->count; index++) {
        node *original = nodes->members[index];
        original->copy = graph_add(target, original->item, &(node_set){0});
        if (!original->copy) {
            return hipErrorOutOfMemory;
        }
        original->copy->from = original;
    }
    for (size_t index = 0; index < nodes->count; index++) {
        const node *original = nodes->members[index];
        for (size_t need = 0; need < original->needs.count; need++) {
            if (!node_set_add(&original->copy->needs, original->needs.members[need]->copy)) {
                return hipErrorOutOfMemory;
            }
        }
    }
    return hipSuccess;
}

hipError_t graph_copy(graph *source, handle_kind kind, graph **result) {
    graph *made = graph_new(kind);
    if (!made) {
        return hipErrorOutOfMemory;
    }
    hipError_t status = copy_nodes(&source->nodes, made);
    status = !status && kind == HANDLE_EXEC ? schedule(&made->nodes) : status;
    if (status) {
        graph_free(made);
        return status;
    }
    *result = made;
    return hipSuccess;
}
