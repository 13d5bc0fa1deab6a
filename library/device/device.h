/* A GPU, its kernels, and a queue of work on it. Devices are shared by all threads; a queue belongs to one. */
#ifndef CROC_DEVICE_H
#define CROC_DEVICE_H

#include "allocator.h"
#include "bundle.h"
#include "result.h"
#include "tensor_map.h"
#include "types.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum { CROC_NAME_BYTES = 256, CROC_TARGET_BYTES = 32, CROC_WORKSPACE_ALIGNMENT = 256, CROC_MAX_EXTENT = 1 << 30 };

/* The most that one call takes, unless the caller sets a size. */
#define CROC_DEFAULT_WORKSPACE_BYTES ((size_t)1 << 30)

/* Where a runtime's calls go: a HIP device, or a CUDA or OpenCL context. */
typedef struct {
    uint64_t id; /* never reused for another place */
    int ordinal;
    void *context; /* unused by HIP */
} croc_place;

/* Lasts as long as the process. */
typedef struct croc_device {
    char name[CROC_NAME_BYTES];
    char target[CROC_TARGET_BYTES];
    uint32_t units;   /* compute units, or SMs */
    bool lacks_warps; /* kernels that exchange values in a warp, or wait for other workgroups, cannot run */
    bool has_cooperative_launch;

    /* Only OpenCL sets these. */
    const char *vendor;                 /* of a GPU, in lower case, or empty */
    uint32_t max_threads, shared_bytes; /* of a workgroup */
    bool has_f16, has_f64, is_cpu;

    const char *folder;        /* of the catalog */
    const char *module_suffix; /* of the portable kernels' files */

    /* What is cut into pieces beyond these sizes: a matrix's extent, the work items that one argument block can
     * number, and the workgroups of a launch. */
    uint32_t max_extent, max_items, max_groups;

    atomic_bool has_warned;
    _Atomic(void *) user_data;                                                    /* for the layer above */
    _Atomic(struct croc_portable_function *) portable_functions[CROC_TYPE_COUNT]; /* those launched so far */

    const struct croc_driver *driver;
    croc_place place;
    struct croc_device *next;
    pthread_mutex_t lock; /* guards changes to what follows */
    struct croc_module *modules;
    atomic_size_t open_queues;
    void *pool; /* only OpenCL has one of the library's own */
    croc_allocator allocator;
} croc_device;

/* A kernel in a file of the catalog, loaded on first use. */
typedef struct {
    const char *file, *symbol; /* with no symbol, only the file is loaded */
    uint32_t threads, dynamic_shared_bytes;
    uint64_t table_checksum;    /* for a generated kernel */
    const char *module;         /* for a portable one: its source file's name, less ".c" */
    croc_type accumulator;      /* and the type that that is compiled for */
    const croc_bundle *bundles; /* and where its source is, as in croc_portable */
    const char *options;        /* for OpenCL's compiler, or NULL */
    bool is_dependent_launch;   /* programmatic dependent launch: it waits for the kernel before it by itself */
    bool starts_late;           /* never so, even if it could */
    bool is_cooperative;        /* its workgroups wait for one another, so all must run at once */
    _Atomic(void *) loaded;
} croc_function;

typedef croc_result croc_visitor(croc_device *device, croc_function *function, void *state);

typedef struct {
    const char *path;
    int version;
} croc_runtime;

typedef struct {
    croc_device *device;
    void *stream;
    uint64_t workspace;     /* the caller's memory, or 0 for the library's own */
    size_t workspace_bytes; /* its size, or else the most to take */
    size_t taken_bytes;
    bool uses_pool; /* the library's own comes from the runtime's stream-ordered pool */
    bool is_dry; /* a dry run for a size query: nothing is launched or allocated, and workspace has the default limit */
    size_t peak_bytes;
} croc_queue;

typedef struct {
    uint64_t address;
    size_t bytes; /* of the workspace */
    bool is_pooled;
    croc_allocation *block; /* or else, if it is not the caller's memory */
} croc_scratch;

/* A 2D copy: `height` lines of `width` bytes. */
typedef struct {
    void *to;
    const void *from;
    size_t to_pitch, from_pitch, width, height;
    bool is_upload;
    bool is_device_to_device; /* whatever `is_upload` says. Not on OpenCL */
} croc_copy;

/* What a TMA tensor map describes: extents in elements, the contiguous one first; strides in bytes. */
typedef struct {
    uint64_t address;
    croc_type type;
    uint64_t extents[4], strides[3];
    uint32_t box_lines;
    bool fetches_ahead; /* L2 promotion of 256 bytes, not 128 */
} croc_tensor;

/* For a library that does not lie beside librocblas: the path from its folder to that one, ending in a slash. The
 * catalog is found from there. Call it at load time. */
void croc_set_way_to_libraries(const char *way);

/* The calling thread's device. The first call binds the runtime. */
croc_result croc_device_current(croc_device **device);

/* Whether it has arithmetic in that accumulator type. */
bool croc_device_can_accumulate(const croc_device *device, croc_type accumulator);

/* Everything below needs its device to be current: these make it so, and put back what was. */
croc_result croc_device_enter(const croc_device *device, croc_place *previous);
void croc_device_leave(const croc_device *device, const croc_place *previous);

/* A portable kernel whose file is lost is compiled. A generated one gives CROC_DAMAGED, with no message but the
 * warning. */
croc_result croc_device_load(croc_device *device, croc_function *function);

/* NULL if the function's file is whole, or else why it is lost. */
const char *croc_device_check(const croc_device *device, const croc_function *function);

/* Judges why a file of the catalog could not be used, from errno, which the caller has cleared before trying.
 * CROC_NO_MEMORY is a shortage that may pass. CROC_DAMAGED is a lost file, and the device's first gets a warning. */
croc_result croc_device_judge_fault(croc_device *device, const char *file, const char *fault);

croc_runtime croc_device_runtime(const croc_device *device);
croc_result croc_device_map(const croc_device *device, const croc_tensor *tensor, croc_tensor_map *map);

/* Whether kernels can use this very address. */
bool croc_device_reaches(const croc_device *device, const void *pointer);

/* The device gives its workspace back when its last queue closes. */
void croc_queue_open(croc_queue *queue, croc_device *device);
void croc_queue_close(croc_queue *queue);

/* A cooperative launch that the runtime refuses gives CROC_UNSUITED, with no message. */
croc_result croc_queue_launch(const croc_queue *queue, croc_function *function, uint32_t groups, void *arguments,
                              size_t argument_bytes);
croc_result croc_queue_copy(const croc_queue *queue, const croc_copy *copy);
croc_result croc_queue_record(const croc_queue *queue, void *event);
croc_result croc_queue_wait(const croc_queue *queue);
bool croc_queue_is_capturing(const croc_queue *queue);

/* Workspace is a stack. Failing to take some is no error, and prints nothing: every routine can do without. */
size_t croc_workspace_room(const croc_queue *queue);
bool croc_workspace_take(croc_queue *queue, size_t bytes, croc_scratch *scratch);

/* For the few bytes that a routine cannot do without: what does not fit is allocated all the same. */
croc_result croc_workspace_insist(croc_queue *queue, size_t bytes, croc_scratch *scratch);

/* For workspace that is held across calls, after the stream has changed or may have begun a capture. */
croc_result croc_workspace_follow(const croc_queue *queue, const croc_scratch *scratch);

croc_result croc_workspace_return(croc_queue *queue, const croc_scratch *scratch);

/* The same, and gives the first failure. */
croc_result croc_return_after(croc_queue *queue, const croc_scratch *scratch, croc_result result);

#endif
