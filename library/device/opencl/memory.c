/* OpenCL 1.2 gives a buffer no address, so each that is in use gets a made-up range of its own. The layers above then
 * reckon as they do on any GPU, and a launch or a copy turns an address back into a buffer and a distance. */
#include "binding.h"

#include <stdlib.h>
#include <string.h>

/* A range has 2^41 bytes, with the buffer's start in the middle, since a view's base may lie before it. No real pointer
 * is as high as the first range. */
enum { RANGE_BITS = 41, FIRST_RANGE = 1 << 21, MOST_RANGES = 1 << 20, FIRST_ROOM = 64 };

typedef struct {
    cl_mem buffer;
    croc_cl_context *owner; /* of workspace */
    size_t bytes;           /* likewise */
} mapping;

static pthread_mutex_t loans_lock = PTHREAD_MUTEX_INITIALIZER;
static mapping *mappings;
static size_t loan_room;

static uint64_t start_of(uint64_t range) {
    return (FIRST_RANGE + range) << RANGE_BITS;
}

static uint64_t range_of(uint64_t address) {
    return ((address + ((uint64_t)1 << (RANGE_BITS - 1))) >> RANGE_BITS) - FIRST_RANGE;
}

static bool make_room(void) {
    size_t room = loan_room ? 2 * loan_room : FIRST_ROOM;
    mapping *larger = room <= MOST_RANGES ? realloc(mappings, room * sizeof *mappings) : NULL;
    if (larger) {
        memset(larger + loan_room, 0, (room - loan_room) * sizeof *mappings);
        mappings = larger;
        loan_room = room;
    }
    return larger;
}

static int lend(mapping lent, uint64_t *address) {
    pthread_mutex_lock(&loans_lock);
    size_t range = 0;
    while (range < loan_room && mappings[range].buffer) {
        range++;
    }
    bool has_room = range < loan_room || make_room();
    if (has_room) {
        mappings[range] = lent;
        *address = start_of(range);
    }
    pthread_mutex_unlock(&loans_lock);
    return croc_opencl_note(has_room ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
}

static mapping look_up(uint64_t address, bool ends) {
    uint64_t range = range_of(address);
    mapping found = {0};
    pthread_mutex_lock(&loans_lock);
    if (range < loan_room) {
        found = mappings[range];
        mappings[range].buffer = ends ? NULL : found.buffer;
    }
    pthread_mutex_unlock(&loans_lock);
    return found;
}

bool croc_opencl_size(const croc_queue *queue, cl_mem buffer, size_t *bytes) {
    const croc_cl_context *entry = queue->device->place.context;
    cl_context context = NULL;
    cl_mem_object_type type = 0;
    return buffer && !croc_cl.get_buffer_info(buffer, CL_MEM_CONTEXT, sizeof(cl_context), (void *)&context, NULL) &&
           !croc_cl.get_buffer_info(buffer, CL_MEM_TYPE, sizeof type, &type, NULL) &&
           !croc_cl.get_buffer_info(buffer, CL_MEM_SIZE, sizeof *bytes, bytes, NULL) && context == entry->context &&
           type == CL_MEM_OBJECT_BUFFER;
}

croc_result croc_opencl_lend(cl_mem buffer, uint64_t *address) {
    int error = buffer ? lend((mapping){.buffer = buffer}, address) : croc_opencl_note(CL_INVALID_MEM_OBJECT);
    return croc_driver_check(&croc_opencl_driver, error, "take the buffer");
}

void croc_opencl_revoke(uint64_t address) {
    look_up(address, true);
}

cl_mem croc_opencl_buffer_at(uint64_t address, int64_t *distance) {
    *distance = (int64_t)(address - start_of(range_of(address)));
    return look_up(address, false).buffer;
}

int croc_buffer_allocate(uint64_t *address, size_t bytes, void *entry, void *stream) {
    croc_cl_context *owner = entry;
    croc_cached_buffer cached =
        croc_buffer_cache_take((croc_cached_buffer){NULL, bytes, owner, stream ? stream : owner->commands});
    cl_int error = CL_SUCCESS;
    if (!cached.buffer) {
        cached.buffer = croc_cl.create_buffer(owner->context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    }
    int failure = error ? croc_opencl_note(error) : lend((mapping){cached.buffer, owner, cached.bytes}, address);
    if (failure && cached.buffer) {
        croc_cl.release_buffer(cached.buffer);
    }
    return failure;
}

int croc_buffer_release(uint64_t address, void *stream) {
    const mapping ended = look_up(address, true);
    croc_cl_context *entry = ended.owner;
    if (!ended.buffer || !entry) {
        return croc_opencl_note(CL_INVALID_MEM_OBJECT);
    }
    croc_buffer_cache_put((croc_cached_buffer){ended.buffer, ended.bytes, entry, stream ? stream : entry->commands});
    return 0;
}

/* The bytes go through a buffer of their own, so that the host's memory is free at once and nothing waits. */
static cl_int upload(const croc_copy *copy, cl_command_queue commands, cl_mem buffer, size_t offset) {
    cl_context context = NULL;
    cl_int error = croc_cl.get_buffer_info(buffer, CL_MEM_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    cl_mem line = error ? NULL
                        : croc_cl.create_buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, copy->width,
                                                (void *)copy->from, &error);
    if (!error) {
        error = croc_cl.copy_line(commands, line, buffer, 0, offset, copy->width, 0, NULL, NULL);
        croc_cl.release_buffer(line);
    }
    return error;
}

/* One line. OpenCL's copies of rectangles would not do for more: NVIDIA's refuse some that lie within the buffer. */
int croc_buffer_copy(const croc_copy *copy, void *stream) {
    int64_t distance = 0;
    cl_mem buffer = croc_opencl_buffer_at((uintptr_t)(copy->is_upload ? copy->to : copy->from), &distance);
    cl_command_queue commands = NULL;
    int error = buffer ? croc_in_order_queue(stream, &commands) : croc_opencl_note(CL_INVALID_MEM_OBJECT);
    if (error || !copy->width) {
        return error;
    }
    size_t offset = (size_t)distance;
    return croc_opencl_note(
        copy->is_upload ? upload(copy, commands, buffer, offset)
                        : croc_cl.read_line(commands, buffer, CL_FALSE, offset, copy->width, copy->to, 0, NULL, NULL));
}
