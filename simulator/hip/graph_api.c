/* Entry points that build, inspect and launch graphs. */
#include "module.h"
#include "stream.h"

#include <stdlib.h>

static hipError_t create(hipGraph_t *result) {
    *result = graph_new(HANDLE_GRAPH);
    return *result ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipGraphCreate(hipGraph_t *result, unsigned flags) {
    return leave(!enter() ? hipErrorNoDevice : result && !flags ? create(result) : hipErrorInvalidValue);
}

static hipError_t destroy(graph *freed, handle_kind kind) {
    if (!handle_is(freed, kind) || freed->capturing) {
        return hipErrorInvalidValue;
    }
    graph_free(freed);
    return hipSuccess;
}

hipError_t hipGraphDestroy(hipGraph_t freed) {
    return leave(enter() ? destroy(freed, HANDLE_GRAPH) : hipErrorNoDevice);
}

hipError_t hipGraphExecDestroy(hipGraphExec_t freed) {
    return leave(enter() ? destroy(freed, HANDLE_EXEC) : hipErrorNoDevice);
}

static hipError_t copy(graph **result, hipGraph_t source, handle_kind kind) {
    return result && handle_is(source, HANDLE_GRAPH) ? graph_copy(source, kind, result) : hipErrorInvalidValue;
}

hipError_t hipGraphClone(hipGraph_t *result, hipGraph_t source) {
    return leave(enter() ? copy(result, source, HANDLE_GRAPH) : hipErrorNoDevice);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *result, hipGraph_t source, unsigned long long flags) {
    (void)flags;
    return leave(enter() ? copy(result, source, HANDLE_EXEC) : hipErrorNoDevice);
}

hipError_t hipGraphInstantiate(hipGraphExec_t *result, hipGraph_t source, hipGraphNode_t *culprit, char *log,
                               size_t log_bytes) {
    give(culprit, &(hipGraphNode_t){NULL}, sizeof(hipGraphNode_t));
    give(log, "", log_bytes > 0);
    return hipGraphInstantiateWithFlags(result, source, 0);
}

static hipError_t launch(hipGraphExec_t launched, stream *target) {
    if (!handle_is(launched, HANDLE_EXEC) || !target) {
        return target ? hipErrorInvalidValue : hipErrorContextIsDestroyed;
    }
    hipError_t status = hipSuccess;
    for (size_t index = 0; !status && index < launched->nodes.count; index++) {
        status = stream_add(target, launched->nodes.members[index]->item);
    }
    return status;
}

hipError_t hipGraphLaunch(hipGraphExec_t launched, hipStream_t target) {
    return leave(enter() ? launch(launched, stream_named(target)) : hipErrorNoDevice);
}

hipError_t hipGraphUpload(hipGraphExec_t uploaded, hipStream_t target) {
    return leave(enter() && handle_is(uploaded, HANDLE_EXEC) && stream_named(target) ? hipSuccess
                                                                                     : hipErrorInvalidValue);
}

static bool is_node_of(const node *member, const graph *parent) {
    return handle_is(member, HANDLE_NODE) && member->graph == parent;
}

/* `described` is the status of making `value`. */
static hipError_t add(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count,
                      hipError_t described, const work *value) {
    if (described) {
        return described;
    }
    work *item = work_new(*value);
    if (!item) {
        return hipErrorOutOfMemory;
    }
    bool valid = result && handle_is(parent, HANDLE_GRAPH) && (needs || count == 0);
    for (size_t index = 0; valid && index < count; index++) {
        valid = is_node_of(needs[index], parent);
    }
    node *added = valid ? graph_add(parent, item, &(node_set){(node **)needs, count}) : NULL;
    work_release(item);
    if (!added) {
        return valid ? hipErrorOutOfMemory : hipErrorInvalidValue;
    }
    added->added_by_hand = true;
    *result = added;
    return hipSuccess;
}

hipError_t hipGraphAddEmptyNode(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count) {
    hipError_t status = enter() ? hipSuccess : hipErrorNoDevice;
    return leave(add(result, parent, needs, count, status, &(work){.type = hipGraphNodeTypeEmpty}));
}

hipError_t hipGraphAddKernelNode(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count,
                                 const hipKernelNodeParams *kernel) {
    work item;
    hipError_t status = enter() ? describe_kernel_node(kernel, false, &item) : hipErrorNoDevice;
    return leave(add(result, parent, needs, count, status, &item));
}

hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count,
                                   void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
    work item;
    hipError_t status =
        enter() ? describe_copy(region_of(to, bytes), region_of(from, bytes), kind, &item) : hipErrorNoDevice;
    return leave(add(result, parent, needs, count, status, &item));
}

static hipError_t describe_fill_node(const hipMemsetParams *fill, work *item) {
    if (!fill || (fill->elementSize != 1 && fill->elementSize != 2 && fill->elementSize != 4)) {
        return hipErrorInvalidValue;
    }
    region to = region_of_elements(fill->dst, fill->width, fill->elementSize);
    to.pitch = fill->height > 1 ? fill->pitch : to.pitch;
    to.height = fill->height;
    return describe_fill(to, fill->value, fill->elementSize, item);
}

hipError_t hipGraphAddMemsetNode(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count,
                                 const hipMemsetParams *fill) {
    work item;
    hipError_t status = enter() ? describe_fill_node(fill, &item) : hipErrorNoDevice;
    return leave(add(result, parent, needs, count, status, &item));
}

hipError_t hipGraphAddHostNode(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count,
                               const hipHostNodeParams *host) {
    if (!enter() || !host || !host->fn) {
        return leave(hipErrorInvalidValue);
    }
    work item = {hipGraphNodeTypeHost, .host = {.function = host->fn, .data = host->userData}};
    return leave(add(result, parent, needs, count, hipSuccess, &item));
}

hipError_t hipGraphAddDependencies(hipGraph_t parent, const hipGraphNode_t *from, const hipGraphNode_t *to,
                                   size_t count) {
    hipError_t status =
        enter() && handle_is(parent, HANDLE_GRAPH) && (count == 0 || (from && to)) ? hipSuccess : hipErrorInvalidValue;
    for (size_t index = 0; !status && index < count; index++) {
        if (!is_node_of(from[index], parent) || !is_node_of(to[index], parent) || from[index] == to[index] ||
            node_set_has(&to[index]->needs, from[index])) {
            status = hipErrorInvalidValue;
        } else if (!node_set_add(&to[index]->needs, from[index])) {
            status = hipErrorOutOfMemory;
        }
    }
    return leave(status);
}

/* With no list, gives only the count. */
static hipError_t list_nodes(const node_set *set, hipGraphNode_t *list, size_t *count) {
    if (!set || !count) {
        return hipErrorInvalidValue;
    }
    for (size_t index = 0; list && index < *count; index++) {
        list[index] = index < set->count ? set->members[index] : NULL;
    }
    *count = list && *count < set->count ? *count : set->count;
    return hipSuccess;
}

hipError_t hipGraphGetNodes(hipGraph_t parent, hipGraphNode_t *list, size_t *count) {
    return leave(list_nodes(enter() && handle_is(parent, HANDLE_GRAPH) ? &parent->nodes : NULL, list, count));
}

hipError_t hipGraphNodeGetDependencies(hipGraphNode_t member, hipGraphNode_t *list, size_t *count) {
    return leave(list_nodes(enter() && handle_is(member, HANDLE_NODE) ? &member->needs : NULL, list, count));
}

hipError_t hipGraphNodeGetType(hipGraphNode_t member, hipGraphNodeType *type) {
    return leave(enter() && handle_is(member, HANDLE_NODE) ? give(type, &member->item->type, sizeof *type)
                                                           : hipErrorInvalidValue);
}

static hipError_t set_kernel(node *member, const hipKernelNodeParams *kernel) {
    work value;
    bool valid = member && handle_is(member, HANDLE_NODE) && member->item->type == hipGraphNodeTypeKernel;
    hipError_t status =
        valid ? describe_kernel_node(kernel, member->item->kernel.launch.is_cooperative, &value) : hipErrorInvalidValue;
    work *item = status ? NULL : work_new(value);
    if (!item) {
        return status ? status : hipErrorOutOfMemory;
    }
    work_release(member->item);
    member->item = item;
    return hipSuccess;
}

hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t member, const hipKernelNodeParams *kernel) {
    return leave(enter() ? set_kernel(member, kernel) : hipErrorNoDevice);
}

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t parent, hipGraphNode_t original,
                                           const hipKernelNodeParams *kernel) {
    node *member = NULL;
    size_t count = enter() && handle_is(parent, HANDLE_EXEC) ? parent->nodes.count : 0;
    for (size_t index = 0; index < count; index++) {
        member = parent->nodes.members[index]->from == original ? parent->nodes.members[index] : member;
    }
    return leave(set_kernel(member, kernel));
}

static hipGraphExecUpdateResult compare_nodes(const node *old, const node *fresh) {
    bool same = old->needs.count == fresh->needs.count;
    for (size_t need = 0; same && need < old->needs.count; need++) {
        same = old->needs.members[need]->number == fresh->needs.members[need]->number;
    }
    return !same                                  ? hipGraphExecUpdateErrorTopologyChanged
           : old->item->type != fresh->item->type ? hipGraphExecUpdateErrorNodeTypeChanged
                                                  : hipGraphExecUpdateSuccess;
}

hipError_t hipGraphExecUpdate(hipGraphExec_t updated, hipGraph_t source, hipGraphNode_t *culprit,
                              hipGraphExecUpdateResult *result) {
    if (!enter() || !handle_is(updated, HANDLE_EXEC) || !handle_is(source, HANDLE_GRAPH) || !culprit || !result) {
        return leave(hipErrorInvalidValue);
    }
    const node_set *nodes = &updated->nodes;
    *culprit = NULL;
    *result = nodes->count == source->nodes.count ? hipGraphExecUpdateSuccess : hipGraphExecUpdateErrorTopologyChanged;
    for (size_t index = 0; !*result && index < nodes->count; index++) {
        node *fresh = source->nodes.members[nodes->members[index]->number];
        *result = compare_nodes(nodes->members[index], fresh);
        *culprit = *result ? fresh : NULL;
    }
    for (size_t index = 0; !*result && index < nodes->count; index++) {
        node *old = nodes->members[index];
        work *item = work_hold(source->nodes.members[old->number]->item);
        work_release(old->item);
        old->item = item;
    }
    return leave(*result ? hipErrorGraphExecUpdateFailure : hipSuccess);
}
