/* The scheduler. Where HIP leaves an order open it takes the latest work first, which exposes a missing wait. */
#include "stream.h"

#include <stdlib.h>
#include <unistd.h>

/* A hardware queue is finite too: when it is full, the host waits. */
enum { QUEUE_CAPACITY = 4096 };

typedef struct queued {
    struct queued *next;
    work *item;
    uint64_t ticket;
} queued;

stream *streams;

static uint64_t last_ticket;
static pid_t submitting_process;
static bool exiting;
static pthread_cond_t host_function_ended = PTHREAD_COND_INITIALIZER;
static _Thread_local bool inside_host_function;

bool stream_is_blocking(const stream *target) {
    return target->role != STREAM_NULL && !(target->flags & hipStreamNonBlocking);
}

bool queue_has_work(const stream *target, uint64_t ticket) {
    return target->head && target->head->ticket <= ticket;
}

static bool waits_implicitly(const stream *waiter, const stream *other) {
    return waiter->role == STREAM_NULL ? stream_is_blocking(other)
                                       : stream_is_blocking(waiter) && other->role == STREAM_NULL;
}

/* Of the device's streams that `waiter` waits for (all of them, if it is NULL), the one whose work came last. */
static stream *latest_stream(const device *runner, const stream *waiter, uint64_t ticket) {
    stream *latest = NULL;
    for (stream *other = streams; other; other = other->next) {
        if (other->device == runner && queue_has_work(other, ticket) && (!waiter || waits_implicitly(waiter, other)) &&
            (!latest || other->head->ticket > latest->head->ticket)) {
            latest = other;
        }
    }
    return latest;
}

/* The lock is given up, since the function may wait for a thread that is calling HIP. */
static void call_host(stream *target, const work *item) {
    hipError_t fault = target->device->fault;
    target->in_host_function = inside_host_function = true;
    pthread_mutex_unlock(&runtime_lock);
    if (item->host.function) {
        item->host.function(item->host.data);
    } else {
        item->host.callback(item->host.stream, fault, item->host.data);
    }
    pthread_mutex_lock(&runtime_lock);
    target->in_host_function = inside_host_function = false;
    pthread_cond_broadcast(&host_function_ended);
}

/* Does one thing that brings the stream's first work nearer to its end. */
static void step(stream *target) {
    for (;;) {
        const queued *first = target->head;
        stream *earlier = latest_stream(target->device, target, first->ticket);
        const work *item = first->item;
        if (!earlier && item->type == hipGraphNodeTypeWaitEvent &&
            queue_has_work(item->wait.stream, item->wait.ticket)) {
            earlier = item->wait.stream;
        }
        if (!earlier) {
            break;
        }
        target = earlier;
    }
    if (target->in_host_function) {
        pthread_cond_wait(&host_function_ended, &runtime_lock);
        return;
    }
    queued *first = target->head;
    if (first->item->type != hipGraphNodeTypeHost) {
        work_run(first->item, target->device, first->ticket);
    } else if (!exiting) {
        call_host(target, first->item);
    }
    target->head = first->next;
    target->length--;
    target->polled = false;
    work_release(first->item);
    free(first);
}

static bool may_wait(void) {
    if (inside_host_function) {
        note("deadlock: a host function on a stream waits for the device");
        tally_finding();
    }
    return !inside_host_function;
}

void queue_run(stream *target, uint64_t ticket) {
    while (queue_has_work(target, ticket) && may_wait()) {
        step(target);
    }
}

static void run_streams(const device *runner, const stream *waiter) {
    uint64_t ticket = last_ticket;
    for (stream *next = NULL; (next = latest_stream(runner, waiter, ticket)) != NULL && may_wait();) {
        queue_run(next, ticket);
    }
}

void queue_run_device(const device *runner) {
    run_streams(runner, NULL);
}

hipError_t take_fault(device *runner) {
    hipError_t fault = runner->fault;
    runner->fault = hipSuccess;
    return fault;
}

hipError_t queue_finish(stream *target) {
    queue_run(target, last_ticket);
    if (target->role == STREAM_NULL) {
        run_streams(target->device, target);
    }
    return take_fault(target->device);
}

bool queue_pending(const stream *target, uint64_t ticket) {
    return queue_has_work(target, ticket) ||
           (target->role == STREAM_NULL && latest_stream(target->device, target, ticket));
}

/* Work that nothing waited for still ran on a real device, so its findings count. Host functions are dropped,
 * because their data may be gone. A forked child leaves its parent's work alone. */
static void run_leftovers(void) {
    if (getpid() != submitting_process || inside_host_function) {
        return;
    }
    pthread_mutex_lock(&runtime_lock);
    exiting = true;
    for (int id = 0; id < settings.device_count; id++) {
        queue_run_device(&devices[id]);
    }
    exiting = false;
    pthread_mutex_unlock(&runtime_lock);
}

uint64_t queue_next_ticket(void) {
    return last_ticket + 1;
}

hipError_t queue_push(stream *target, work *item) {
    queued *entry = malloc(sizeof *entry);
    if (!entry || (!submitting_process && atexit(run_leftovers) != 0)) {
        free(entry);
        return hipErrorOutOfMemory;
    }
    submitting_process = getpid();
    *entry = (queued){NULL, work_hold(item), ++last_ticket};
    *(target->head ? &target->tail->next : &target->head) = entry;
    target->tail = entry;
    target->length++;
    if (!inside_host_function && (settings.eager || target->length > QUEUE_CAPACITY)) {
        queue_run(target, settings.eager ? last_ticket : target->head->ticket);
    }
    return hipSuccess;
}
