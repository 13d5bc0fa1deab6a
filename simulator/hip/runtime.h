/* State that the whole runtime shares. One lock guards it all: each entry point is `leave(enter() ? ... : ...)`. */
#ifndef SIM_RUNTIME_H
#define SIM_RUNTIME_H

#include "hip_api.h"
#include "settings.h"

#include <pthread.h>

/* The first member of each object whose address the program holds. */
typedef enum {
    HANDLE_NONE,
    HANDLE_EVENT,
    HANDLE_MODULE,
    HANDLE_FUNCTION,
    HANDLE_GRAPH,
    HANDLE_EXEC,
    HANDLE_NODE,
    HANDLE_POOL
} handle_kind;

enum { POOL_POLICY_COUNT = 5, LIMIT_COUNT = 3 };

typedef struct pool {
    handle_kind kind;
    struct device *device;
    uint64_t policies[POOL_POLICY_COUNT]; /* indexed by hipMemPoolAttr */
} pool;

typedef struct device {
    const sim_arch *arch;
    int id;
    unsigned flags;
    uint32_t peers; /* a bit for each device whose memory this one may touch */
    uint64_t used_bytes;
    size_t limits[LIMIT_COUNT];
    double clock;     /* seconds of work done: modelled under --profile and --estimate, else the host's */
    hipError_t fault; /* of work that has run, until a synchronisation reports it */
    pool default_pool, *current_pool;
} device;

typedef struct {
    int device;
    hipError_t last_error;  /* for hipGetLastError */
    hipError_t last_status; /* for hipExtGetLastError */
    hipStreamCaptureMode capture_mode;
} thread_state;

extern sim_settings settings;
extern device devices[MAX_DEVICES];
extern _Thread_local thread_state this_thread;
extern pthread_mutex_t runtime_lock;

/* 5, 6 or 7: the only thing in which the three libraries' shared code differs. */
extern const int hip_major;

/* Takes the lock, and says whether there is a device. */
bool enter(void);
/* Keeps `status` for hipGetLastError, and gives it back. */
hipError_t remember(hipError_t status);
/* Gives up the lock, and remembers `status`. */
hipError_t leave(hipError_t status);

device *current_device(void);
/* NULL if there is none. */
device *device_numbered(int id);
/* On RDNA, HIP counts pairs of compute units. */
int multiprocessors(const device *asked);

bool handle_add(void *object, handle_kind kind);
void handle_remove(void *object);
bool handle_is(const void *object, handle_kind kind);

/* Stores a result through a pointer that the program gave. */
hipError_t give(void *place, const void *value, size_t bytes);
hipError_t give_int(int *place, int value);

/* Counts one more call of its kind, and says whether --fail chose it. */
bool fault_due(fault_kind kind);

/* A line on stderr that explains a status. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
/* Makes gfxsim exit with a failure. */
void tally_finding(void);

#endif
