#include "runtime.h"

#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

sim_settings settings;
device devices[MAX_DEVICES];
_Thread_local thread_state this_thread;
pthread_mutex_t runtime_lock = PTHREAD_MUTEX_INITIALIZER;

static void *handles;

void note(const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "gfxsim: %s\n", line);
}

void tally_finding(void) {
    /* Opened each time, since programs close descriptors that they do not know. */
    int file = settings.tally ? open(settings.tally, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (settings.tally && (file < 0 || write(file, "!", 1) != 1)) {
        note("cannot write to %s, so the exit status will not show that finding", settings.tally);
    }
    if (file >= 0) {
        close(file);
    }
    if (settings.stop) {
        fflush(NULL);
        _exit(EXIT_FINDINGS);
    }
}

bool fault_due(fault_kind kind) {
    static uint64_t calls[FAULT_KIND_COUNT];
    uint64_t call = ++calls[kind];
    bool due = call >= settings.faults[kind].first && call <= settings.faults[kind].last;
    if (due) {
        note("injected a failure into %s %" PRIu64, fault_names[kind], call);
    }
    return due;
}

static void lock(void) {
    pthread_mutex_lock(&runtime_lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&runtime_lock);
}

static void start(void) {
    sim_error error;
    if (!settings_read(&settings, &error)) {
        note("%s", error.text);
    }
    pthread_atfork(lock, unlock, unlock);
    for (int id = 0; id < settings.device_count; id++) {
        device *added = &devices[id];
        *added = (device){.arch = &settings.archs[id],
                          .id = id,
                          .limits = {1024, 1 << 20, 8 << 20},
                          .default_pool = {.device = added},
                          .current_pool = &added->default_pool};
        if (!handle_add(&added->default_pool, HANDLE_POOL)) {
            settings.device_count = id;
        }
    }
}

bool enter(void) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start);
    lock();
    return settings.device_count > 0;
}

hipError_t remember(hipError_t status) {
    this_thread.last_status = status;
    /* Before HIP 7, a call that succeeds hides the error of the one before it. */
    if (hip_major < 7 || (status != hipSuccess && status != hipErrorNotReady)) {
        this_thread.last_error = status;
    }
    return status;
}

hipError_t leave(hipError_t status) {
    unlock();
    return remember(status);
}

device *current_device(void) {
    return &devices[this_thread.device];
}

device *device_numbered(int id) {
    return id >= 0 && id < settings.device_count ? &devices[id] : NULL;
}

static int compare_addresses(const void *left, const void *right) {
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

bool handle_add(void *object, handle_kind kind) {
    *(handle_kind *)object = kind;
    return tsearch(object, &handles, compare_addresses) != NULL;
}

void handle_remove(void *object) {
    tdelete(object, &handles, compare_addresses);
}

bool handle_is(const void *object, handle_kind kind) {
    return object && tfind(object, &handles, compare_addresses) && *(const handle_kind *)object == kind;
}

hipError_t give(void *place, const void *value, size_t bytes) {
    if (!place) {
        return hipErrorInvalidValue;
    }
    memcpy(place, value, bytes);
    return hipSuccess;
}

hipError_t give_int(int *place, int value) {
    return give(place, &value, sizeof value);
}
