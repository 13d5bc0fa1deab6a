/* What a caller with operands on the host needs beyond device.h: a choice of device, and memory, streams and events of
 * its own. The runtime's functions for these are bound on first use, so no other caller depends on them. */
#ifndef CROC_STAGING_H
#define CROC_STAGING_H

#include "driver.h"

/* HIP copied these flags from CUDA too. */
enum { DRIVER_STREAM_NON_BLOCKING = 1, DRIVER_EVENT_DISABLE_TIMING = 2, DRIVER_PIN_PORTABLE = 1 };

/* Each function that returns int gives the runtime's own error code. */
typedef struct croc_staging {
    const char *(*bind)(void); /* returns NULL, or the first name that the runtime lacks */
    int (*count_devices)(int *count);
    int (*find_place)(int ordinal, croc_place *place);
    int (*measure_memory)(size_t *free_bytes, size_t *total_bytes);
    int (*allocate)(uint64_t *address, size_t bytes);
    int (*release)(uint64_t address);
    int (*pin)(void **memory, size_t bytes, unsigned flags);
    int (*unpin)(void *memory);
    int (*create_stream)(void **stream, unsigned flags);
    int (*upload)(uint64_t address, const void *from, size_t bytes, void *stream); /* NULL where copy_line is as fast */
    int (*create_event)(void **event, unsigned flags);
    int (*record_event)(void *event, void *stream);
    int (*stream_wait_event)(void *stream, void *event, unsigned flags);
    int (*synchronize_event)(void *event);

    /* NULL on OpenCL. */
    int (*destroy_stream)(void *stream);
    int (*destroy_event)(void *event);
    int (*fill)(void *memory, unsigned char value, size_t bytes, void *stream);
} croc_staging;

/* Binds the above for the process's driver, on the first call, and gives the number of devices. */
croc_result croc_staging_bind(const croc_driver *driver, int *device_count);

/* Makes a device the calling thread's own, as hipSetDevice does. */
croc_result croc_staging_select(const croc_driver *driver, int ordinal);

/* The device that is `rank` places on, counting round and round. The calling thread's own device stays as it is. */
croc_result croc_staging_choose(uint32_t rank, croc_device **device);

typedef struct {
    croc_place place;
    int capture_mode;
} croc_visit;

/* All that follows must lie between these two. */
croc_result croc_staging_enter(const croc_device *device, croc_visit *visit);
void croc_staging_leave(const croc_device *device, const croc_visit *visit);

croc_result croc_staging_measure(const croc_device *device, size_t *free_bytes, size_t *total_bytes);

/* Failing to get memory prints nothing, since the caller may do with less. No queued work may use what is given back.
 */
bool croc_staging_allocate(const croc_device *device, size_t bytes, uint64_t *address);
croc_result croc_staging_release(const croc_device *device, uint64_t address);
bool croc_staging_pin(const croc_device *device, size_t bytes, void **memory);
bool croc_staging_pin_portable(const croc_device *device, size_t bytes, void **memory); /* for all devices */
croc_result croc_staging_unpin(const croc_device *device, void *memory);

/* Opens a queue on a new stream; under OpenCL, all share one. */
croc_result croc_staging_open_queue(croc_device *device, croc_queue *queue);

/* Gives an open queue a new stream. With no flags, that is ordered with the null stream. */
croc_result croc_staging_create_stream(croc_queue *queue, unsigned flags);

croc_result croc_staging_create_event(const croc_device *device, unsigned flags, void **event);

/* These three are not for OpenCL. Closing enters the device itself, and reports no failure, since programs destroy
 * queues at exit, after the runtime has shut down. */
void croc_staging_close_queue(croc_queue *queue, bool destroys_stream);
croc_result croc_staging_destroy_event(const croc_device *device, void *event);
croc_result croc_staging_memset(const croc_queue *queue, void *memory, unsigned char value, size_t bytes);

/* Queues a copy. The host's memory is in use until that is complete. */
croc_result croc_staging_copy(const croc_queue *queue, void *host, uint64_t address, size_t bytes, bool is_upload);

/* Makes the event complete with all that is queued. A null one is created first. */
croc_result croc_staging_record(const croc_queue *queue, void **event);

/* The queue's later work, or else the host, waits for what the event stands for now. */
croc_result croc_staging_follow(const croc_queue *queue, void *event);
croc_result croc_staging_await(const croc_device *device, void *event);

#endif
