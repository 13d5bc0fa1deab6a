/* Streams and events. Work waits in its stream until the program could tell that it has not run.
 *
 * Each piece of work gets a ticket, from one rising count, and depends only on work with lower tickets. */
#ifndef SIM_STREAM_H
#define SIM_STREAM_H

#include "graph.h"

typedef enum { STREAM_DESTROYED, STREAM_CREATED, STREAM_NULL, STREAM_PER_THREAD } stream_role;

/* Never freed, only reused: waits, events and sleeping threads may point at a destroyed one. */
typedef struct stream {
    struct stream *next;
    stream_role role;
    device *device;
    pthread_t thread; /* that made it */
    unsigned flags;
    int priority;
    struct queued *head, *tail;
    size_t length;
    bool in_host_function;
    bool polled; /* a query has been told that it is not ready */
    struct capture *capture;
    node_set captured; /* what the next captured work depends on */
} stream;

typedef struct event {
    handle_kind kind;
    int references;
    unsigned flags;
    device *device;
    stream *stream; /* NULL until it is recorded */
    uint64_t ticket;
    double seconds;
    uint64_t capture_id; /* 0 unless it was last recorded in a capture */
    node_set captured;
} event;

extern stream *streams;

/* The stream that a program's handle stands for, or NULL. */
stream *stream_named(hipStream_t handle);

/* Adds work to the stream or to its capture. */
hipError_t stream_add(stream *target, work *item);
/* The same, for work that is only described so far. */
hipError_t stream_submit(stream *target, work value);

/* The ticket that the next piece of work will get. */
uint64_t queue_next_ticket(void);
hipError_t queue_push(stream *target, work *item);
bool queue_has_work(const stream *target, uint64_t ticket);
/* Runs the stream's work up to `ticket`, and what that depends on. */
void queue_run(stream *target, uint64_t ticket);
/* Runs all that a synchronisation of the stream waits for, and gives any fault. */
hipError_t queue_finish(stream *target);
/* Whether a synchronisation of the stream would wait for work up to `ticket`. */
bool queue_pending(const stream *target, uint64_t ticket);
void queue_run_device(const device *runner);
hipError_t take_fault(device *runner);
/* Whether the stream and its device's null stream wait for each other. */
bool stream_is_blocking(const stream *target);

hipError_t event_record(hipEvent_t recorded, stream *target);
void event_release(event *released);

#endif
