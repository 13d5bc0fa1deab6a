/* Staging for a process's one device. OpenCL does not let two queues change one buffer at once, so every stream is the
 * context's own queue: the host's copies overlap the device's work, but the bus's do not. */
#include "staging.h"
#include "binding.h"

#include <dlfcn.h>
#include <stdlib.h>

/* Pinned memory is a mapped buffer, whose first page says which. */
enum { HEADER_BYTES = 4096 };

static const croc_cl_context *entry;

bool croc_opencl_has_gpu(void) {
    return dlopen(croc_opencl_libraries[0], RTLD_LAZY) && !croc_opencl_bind() && croc_cl_context_count_gpus() > 0;
}

static const char *bind(void) {
    return NULL;
}

/* Ranks must not share out a GPU and a CPU as equals. */
static int count_devices(int *count) {
    *count = croc_cl_context_count_gpus();
    return *count ? 0 : croc_cl_context_count_devices(NULL, count);
}

static int find_place(int ordinal, croc_place *place) {
    cl_command_queue commands = NULL;
    int error = croc_opencl_select(ordinal, &commands) ? CL_INVALID_DEVICE : croc_cl_context_locate(place);
    entry = place->context;
    return error;
}

/* OpenCL does not say what is free. */
static int measure_memory(size_t *free_bytes, size_t *total_bytes) {
    cl_ulong bytes = 0;
    cl_int error = croc_cl.get_device_info(entry->id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    *free_bytes = *total_bytes = (size_t)bytes;
    return croc_opencl_note(error);
}

static int allocate(uint64_t *address, size_t bytes) {
    cl_int error = CL_SUCCESS;
    cl_mem buffer = croc_cl.create_buffer(entry->context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    if (!error && croc_opencl_lend(buffer, address)) {
        croc_cl.release_buffer(buffer);
        error = CL_OUT_OF_HOST_MEMORY;
    }
    return croc_opencl_note(error);
}

static int release(uint64_t address) {
    int64_t distance = 0;
    cl_mem buffer = croc_opencl_buffer_at(address, &distance);
    croc_opencl_revoke(address);
    return croc_opencl_note(croc_cl.release_buffer(buffer));
}

static int pin(void **memory, size_t bytes, unsigned flags) {
    (void)flags;
    cl_int error = CL_SUCCESS;
    cl_mem buffer = croc_cl.create_buffer(entry->context, CL_MEM_ALLOC_HOST_PTR, HEADER_BYTES + bytes, NULL, &error);
    if (error) {
        return croc_opencl_note(error);
    }
    cl_mem *header = croc_cl.map(entry->commands, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, HEADER_BYTES + bytes,
                                 0, NULL, NULL, &error);
    if (error) {
        croc_cl.release_buffer(buffer);
        return croc_opencl_note(error);
    }
    *header = buffer;
    *memory = (char *)header + HEADER_BYTES;
    return 0;
}

static int unpin(void *memory) {
    void *header = (char *)memory - HEADER_BYTES;
    cl_mem buffer = *(cl_mem *)header;
    cl_int error = croc_cl.unmap(entry->commands, buffer, header, 0, NULL, NULL);
    return croc_opencl_note(error ? error : croc_cl.release_buffer(buffer));
}

static int create_stream(void **stream, unsigned flags) {
    (void)flags;
    *stream = entry->commands;
    return 0;
}

static int upload(uint64_t address, const void *from, size_t bytes, void *stream) {
    int64_t distance = 0;
    cl_mem buffer = croc_opencl_buffer_at(address, &distance);
    return croc_opencl_note(croc_cl.write_line(stream, buffer, CL_FALSE, (size_t)distance, bytes, from, 0, NULL, NULL));
}

/* OpenCL's events are used once, so ours holds the latest. */
static int create_event(void **event, unsigned flags) {
    (void)flags;
    *event = calloc(1, sizeof(cl_event));
    return *event ? 0 : DRIVER_OUT_OF_MEMORY;
}

static int record_event(void *event, void *stream) {
    cl_event *latest = event;
    if (*latest) {
        croc_cl.release_event(*latest);
        *latest = NULL;
    }
    cl_int error = croc_cl.marker(stream, 0, NULL, latest);
    return croc_opencl_note(error ? error : croc_cl.flush(stream));
}

/* The one queue runs in order. */
static int stream_wait_event(void *stream, void *event, unsigned flags) {
    (void)stream;
    (void)event;
    (void)flags;
    return 0;
}

static int synchronize_event(void *event) {
    const cl_event *latest = event;
    return *latest ? croc_opencl_note(croc_cl.await(1, latest)) : 0;
}

const croc_staging croc_opencl_staging = {
    .bind = bind,
    .count_devices = count_devices,
    .find_place = find_place,
    .measure_memory = measure_memory,
    .allocate = allocate,
    .release = release,
    .pin = pin,
    .unpin = unpin,
    .create_stream = create_stream,
    .upload = upload,
    .create_event = create_event,
    .record_event = record_event,
    .stream_wait_event = stream_wait_event,
    .synchronize_event = synchronize_event,
};
