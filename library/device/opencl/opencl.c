/* OpenCL 1.2 or newer, as a driver. A stream is a command queue. There are no graphs, and an event cannot be recorded.
 */
#include "binding.h"

#include <string.h>

enum { VERSION = 120 };

static int get_version(int *version) {
    *version = VERSION;
    return 0;
}

static int exchange_capture_mode(int *mode) {
    *mode = DRIVER_CAPTURE_RELAXED;
    return 0;
}

static int is_capturing(void *stream, int *status) {
    (void)stream;
    *status = 0;
    return 0;
}

static int synchronize(void *stream) {
    cl_command_queue commands = NULL;
    int error = croc_in_order_queue(stream, &commands);
    return error ? error : croc_opencl_note(croc_cl.finish(commands));
}

static int record_event(void *event, void *stream) {
    (void)event;
    (void)stream;
    return DRIVER_NOT_SUPPORTED;
}

static int get_pointer_attribute(void *value, int attribute, const void *pointer) {
    (void)attribute;
    int64_t distance = 0;
    const void *on_device = croc_opencl_buffer_at((uintptr_t)pointer, &distance) ? pointer : NULL;
    memcpy(value, (const void *)&on_device, sizeof on_device);
    return 0;
}

/* The loader may be in use through croc_opencl_bind, so its symbols are bound only there. */
static int start(void *library, int *device_count) {
    return croc_opencl_bind() ? DRIVER_NOT_SUPPORTED : croc_cl_context_count_devices(library, device_count);
}

/* A failure that the library gets over is not the caller's to see. */
static int forget_error(void) {
    return croc_opencl_take_error();
}

croc_driver croc_opencl_driver = {
    .libraries = croc_opencl_libraries,
    .symbols = (const croc_symbol[]){{.name = NULL}},
    .staging = &croc_opencl_staging,
    .start = start,
    .explain = croc_opencl_explain,
    .locate = croc_cl_context_locate,
    .describe = croc_cl_context_describe,
    .enter = croc_cl_context_enter,
    .leave = croc_cl_context_leave,
    .build = croc_program_load,
    .launch = croc_program_launch,
    .copy_line = croc_buffer_copy,
    .get_version = get_version,
    .exchange_capture_mode = exchange_capture_mode,
    .is_capturing = is_capturing,
    .synchronize = synchronize,
    .record_event = record_event,
    .get_pointer_attribute = get_pointer_attribute,
    .allocate = croc_buffer_allocate,
    .release = croc_buffer_release,
    .forget_error = forget_error,
};
