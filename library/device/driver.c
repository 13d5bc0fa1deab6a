/* Chooses the process's GPU runtime, and binds it with dlopen. */
#include "driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DRIVER_COUNT = 3, REASON_BYTES = 256 };

/* OpenCL's pointers are of another kind, so a program gets them only by asking. */
static const struct {
    const char *name;
    croc_driver *driver;
    bool is_usual;
} runtimes[DRIVER_COUNT] = {
    {"hip", &croc_hip_driver, true}, {"cuda", &croc_cuda_driver, true}, {"opencl", &croc_opencl_driver, false}};

static const croc_driver *bound;
static char reasons[DRIVER_COUNT][REASON_BYTES]; /* empty until a library of that driver has been tried */

const char *croc_bind_symbols(void *library, const croc_symbol *symbols) {
    for (const croc_symbol *symbol = symbols; symbol->name; symbol++) {
        void *address = dlsym(library, symbol->name);
        if (!address && symbol->older_name) {
            address = dlsym(library, symbol->older_name);
        }
        if (!address) {
            return symbol->name;
        }
        memcpy(symbol->slot, (const void *)&address, sizeof address);
    }
    return NULL;
}

static bool start(const croc_driver *driver, void *library, const char *name, char *reason) {
    const char *missing = croc_bind_symbols(library, driver->symbols);
    if (missing) {
        snprintf(reason, REASON_BYTES, "%s is too old to have %s", name, missing);
        return false;
    }
    int count = 0;
    int error = driver->start(library, &count);
    if (error == DRIVER_NO_DEVICE || (!error && count == 0)) {
        snprintf(reason, REASON_BYTES, "%s finds no device", name);
    } else if (error) {
        snprintf(reason, REASON_BYTES, "%s does not start (%s)", name, driver->explain(error));
    }
    return croc_succeeds_quietly(driver, error) && count > 0;
}

static const char *chosen_runtime(void) {
    const char *chosen = getenv("CROCBLAS_RUNTIME");
    return chosen && *chosen ? chosen : NULL;
}

static bool is_allowed(size_t runtime) {
    return chosen_runtime() ? strcasecmp(chosen_runtime(), runtimes[runtime].name) == 0 : runtimes[runtime].is_usual;
}

/* One library a driver at most is opened, and stays: two versions of a runtime cannot share a process. */
static void try_drivers(int dlopen_flags) {
    for (size_t i = 0; i < DRIVER_COUNT; i++) {
        for (const char *const *name = runtimes[i].driver->libraries;
             *name && is_allowed(i) && !bound && !reasons[i][0]; name++) {
            void *library = croc_open_library(*name, RTLD_LAZY | dlopen_flags);
            if (library && start(runtimes[i].driver, library, *name, reasons[i])) {
                bound = runtimes[i].driver;
            }
        }
    }
}

static void choose_driver(void) {
    /* The caller's pointers and streams come from the runtime that it has loaded. */
    try_drivers(RTLD_NOLOAD);
    try_drivers(0);
    for (size_t i = 0; i < DRIVER_COUNT; i++) {
        const char *name = runtimes[i].driver->libraries[0];
        if (is_allowed(i) && !reasons[i][0]) {
            snprintf(reasons[i], REASON_BYTES, "%.*s cannot be loaded", (int)strcspn(name, "."), name);
        }
    }
}

static void explain_failure(void) {
    size_t tried = 0;
    while (tried < DRIVER_COUNT && !is_allowed(tried)) {
        tried++;
    }
    if (tried == DRIVER_COUNT) {
        croc_fail(CROC_FAILED, "CROCBLAS_RUNTIME is '%s'. Unset it, or give hip, cuda or opencl.", chosen_runtime());
    } else if (chosen_runtime()) {
        croc_fail(CROC_FAILED, "no GPU: %s. Install its driver, or unset CROCBLAS_RUNTIME.", reasons[tried]);
    } else {
        croc_fail(CROC_FAILED, "no GPU: %s, and %s. Install ROCm or NVIDIA's driver, or run under gfxsim.", reasons[0],
                  reasons[1]);
    }
}

static const croc_driver *find_driver(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_driver);
    return bound;
}

const croc_driver *croc_driver_bind(void) {
    if (!find_driver()) {
        explain_failure();
    }
    return bound;
}

const croc_driver *croc_driver_bind_any(void) {
    return !find_driver() && !chosen_runtime() && croc_opencl_has_gpu() ? &croc_opencl_driver : croc_driver_bind();
}

bool croc_succeeds_quietly(const croc_driver *driver, int error) {
    if (error && driver->forget_error) {
        driver->forget_error();
    }
    return !error;
}

static croc_result report(const croc_driver *driver, int error, const char *action, const char *advice) {
    if (!error) {
        return CROC_OK;
    }
    if (driver->shares_last_error) {
        driver->forget_error();
    }
    return croc_fail(error == DRIVER_OUT_OF_MEMORY ? CROC_NO_MEMORY : CROC_FAILED, "cannot %s: %s (error %d).%s",
                     action, driver->explain(error), error, advice);
}

croc_result croc_driver_check(const croc_driver *driver, int error, const char *action) {
    return report(driver, error, action, "");
}

/* The runtimes' codes for a destroyed stream vary with the call and the version, and none of them names the stream. */
croc_result croc_stream_check(const croc_driver *driver, void *stream, int error, const char *action) {
    if (!error) {
        return CROC_OK;
    }
    int status = 0;
    int fault = stream ? driver->is_capturing(stream, &status) : 0;
    bool is_gone = fault == DRIVER_INVALID_HANDLE || fault == DRIVER_CONTEXT_IS_DESTROYED;
    return report(driver, error, action,
                  is_gone ? " The stream has been destroyed, or never was one. Give the handle or queue a live one."
                          : "");
}

int croc_capture_relax(const croc_driver *driver) {
    int mode = DRIVER_CAPTURE_RELAXED;
    driver->exchange_capture_mode(&mode);
    return mode;
}

void croc_capture_restore(const croc_driver *driver, int mode) {
    driver->exchange_capture_mode(&mode);
}
