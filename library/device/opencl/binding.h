/* What the files of the OpenCL binding share. Each function that returns int gives a code of croc_opencl_note. */
#ifndef CROC_OPENCL_BINDING_H
#define CROC_OPENCL_BINDING_H

#include "calls.h"

enum { CROC_MOST_SITES = 64 }; /* that keep their kernels while no call uses them */

/* A device within a context. */
typedef struct croc_site {
    croc_device *device;
    cl_device_id id;
    cl_context context;        /* NULL once it is forgotten, and then another context may move in */
    cl_command_queue commands; /* only in a context of the library's own */
    size_t users;              /* who have yet to call croc_opencl_let_go */
    struct croc_site *next;    /* which was used less recently */

    /* The device's lock guards changes to these. */
    struct croc_program *programs;
    atomic_size_t program_count;
} croc_site;

typedef struct {
    cl_mem buffer;
    size_t bytes;
    const croc_site *site;
    cl_command_queue commands; /* whose work may still use it, so that no other may */
} croc_spare;

typedef struct {
    size_t buffers, queues;
} croc_spare_census;

/* sites.c */
int croc_site_count(void *library, int *device_count);
int croc_site_count_gpus(void); /* and other devices that are no processor */
int croc_site_locate(croc_place *place);
int croc_site_describe(croc_device *device);
int croc_site_enter(const croc_place *place, croc_place *previous);
int croc_site_leave(const croc_place *place, const croc_place *previous);

/* The command queue of a stream. Its next command will wait for all earlier ones, even if it runs them out of order. */
int croc_site_line_up(void *stream, cl_command_queue *commands);

/* events.c: where a launch puts its event, or NULL if none is wanted. */
cl_event *croc_next_event(void);

/* memory.c */
int croc_buffer_allocate(uint64_t *address, size_t bytes, void *site, void *stream);
int croc_buffer_release(uint64_t address, void *stream);
int croc_buffer_copy(const croc_copy *copy, void *stream);

/* spares.c. Taking gives the smallest that will do, or else what was wanted, without a buffer. */
croc_spare croc_spare_take(croc_spare wanted);
void croc_spare_keep(croc_spare spare);
croc_spare_census croc_spares_of(cl_context context);
void croc_spare_drop_all(cl_context context);

/* staging.c */
extern const struct croc_staging croc_opencl_staging;

/* program.c */
croc_result croc_program_load(croc_device *device, croc_function *function);
int croc_program_launch(const croc_function *function, uint32_t groups, void *stream, void *arguments, size_t bytes);
void croc_program_drop_all(croc_site *site);

#endif
