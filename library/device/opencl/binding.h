/* What the files of the OpenCL binding share. Each function that returns int gives a code of croc_opencl_note. */
#ifndef CROC_OPENCL_BINDING_H
#define CROC_OPENCL_BINDING_H

#include "calls.h"

enum { CROC_MOST_CONTEXTS = 64 }; /* that keep their kernels while no call uses them */

/* A device within a context. */
typedef struct croc_cl_context {
    croc_device *device;
    cl_device_id id;
    cl_context context;           /* NULL once it is forgotten, and then another context may move in */
    cl_command_queue commands;    /* only in a context of the library's own */
    size_t users;                 /* who have yet to call croc_opencl_let_go */
    struct croc_cl_context *next; /* which was used less recently */

    /* The device's lock guards changes to these. */
    struct croc_program *programs;
    atomic_size_t program_count;
} croc_cl_context;

typedef struct {
    cl_mem buffer;
    size_t bytes;
    const croc_cl_context *entry;
    cl_command_queue commands; /* whose work may still use it, so that no other may */
} croc_cached_buffer;

typedef struct {
    size_t buffers, queues;
} croc_cache_census;

/* contexts.c */
int croc_cl_context_count_devices(void *library, int *device_count);
int croc_cl_context_count_gpus(void); /* and other devices that are no CPU */
int croc_cl_context_locate(croc_place *place);
int croc_cl_context_describe(croc_device *device);
int croc_cl_context_enter(const croc_place *place, croc_place *previous);
int croc_cl_context_leave(const croc_place *place, const croc_place *previous);

/* The command queue of a stream. Its next command will wait for all earlier ones, even if it runs them out of order. */
int croc_in_order_queue(void *stream, cl_command_queue *commands);

/* events.c: where a launch puts its event, or NULL if none is wanted. */
cl_event *croc_next_event(void);

/* memory.c */
int croc_buffer_allocate(uint64_t *address, size_t bytes, void *entry, void *stream);
int croc_buffer_release(uint64_t address, void *stream);
int croc_buffer_copy(const croc_copy *copy, void *stream);

/* buffer_cache.c. Taking gives the smallest that will do, or else what was wanted, without a buffer. */
croc_cached_buffer croc_buffer_cache_take(croc_cached_buffer wanted);
void croc_buffer_cache_put(croc_cached_buffer cached);
croc_cache_census croc_buffer_cache_count(cl_context context);
void croc_buffer_cache_drop(cl_context context);

/* staging.c */
extern const struct croc_staging croc_opencl_staging;

/* program.c */
croc_result croc_program_load(croc_device *device, croc_function *function);
int croc_program_launch(const croc_function *function, uint32_t groups, void *stream, void *arguments, size_t bytes);
void croc_program_drop_all(croc_cl_context *entry);

#endif
