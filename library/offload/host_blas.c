/* Its soname is often our own, so the loader cannot be asked for it by name. */
#include "host_blas.h"

#include "result.h"
#include "settings.h"
#include "threads.h"
#include "worker.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Tells this library, and any other copy of it, from a BLAS that computes on the host. */
__attribute__((visibility("default"))) const int crocblas_netlib = 1;

static const char *const other_names[] = {"libflexiblas.so.3", "libopenblas.so.0", "libblis.so.4"};

static _Atomic(void *) blas;

static bool is_ours(void *library) {
    return dlsym(library, "crocblas_netlib");
}

static void *open_blas(const char *name) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (library && (is_ours(library) || !dlsym(library, "dgemm_"))) {
        dlclose(library);
        return NULL;
    }
    return library;
}

/* The program's own folders, those of LD_LIBRARY_PATH, and then the system's. */
static void *search_loader_path(void) {
    void *program = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    Dl_serinfo *path = program && dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0 ? malloc(size.dls_size) : NULL;
    void *library = NULL;
    if (path) {
        *path = size;
        unsigned count = dlinfo(program, RTLD_DI_SERINFO, path) == 0 ? path->dls_cnt : 0;
        const Dl_serpath *folders = path->dls_serpath;
        for (unsigned i = 0; i < count && !library; i++) {
            char file[PATH_MAX];
            snprintf(file, sizeof file, "%s/libblas.so.3", folders[i].dls_name);
            library = open_blas(file);
        }
    }
    free(path);
    return library;
}

static void find_blas(void) {
    const char *chosen = offload_read_settings()->host_blas;
    if (chosen && strcmp(chosen, "none") == 0) {
        return;
    }
    void *library = chosen ? open_blas(chosen) : NULL;
    if (chosen && !library) {
        const char *fault = dlerror();
        croc_fail(CROC_FAILED,
                  "CROCBLAS_HOST_BLAS is '%s', and is ignored: %s. Name another BLAS's library, or 'none'.", chosen,
                  fault ? fault : "it is crocBLAS itself, or has no dgemm_");
    }
    library = library ? library : search_loader_path();
    for (size_t i = 0; i < sizeof other_names / sizeof *other_names && !library; i++) {
        library = open_blas(other_names[i]);
    }
    if (!library) {
        croc_fail(CROC_FAILED,
                  "found no BLAS on the host, so even small calls go to the device, slowly. Install one, or "
                  "name it in CROCBLAS_HOST_BLAS.");
    }
    blas = library;
}

/* Some systems keep Netlib's CBLAS in a library of its own, which calls our Fortran routines. */
static void *find_function(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_blas);
    void *address = blas ? dlsym(blas, name) : NULL;
    if (blas && !address) {
        void *cblas = dlopen("libcblas.so.3", RTLD_LAZY | RTLD_LOCAL);
        address = cblas ? dlsym(cblas, name) : NULL;
    }
    Dl_info found, own;
    return address && dladdr(address, &found) && dladdr(other_names, &own) && found.dli_fbase == own.dli_fbase
               ? NULL
               : address;
}

offload_function *offload_host_function(offload_symbol *symbol) {
    offload_function *function = symbol->found;
    if (!function) {
        /* A handler that jumped out of the dynamic loader would leave it locked. */
        sigset_t previous;
        croc_block_signals(&previous);
        void *address = find_function(symbol->name);
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
        memcpy((void *)&function, (const void *)&address, sizeof address);
        symbol->found = function;
    }
    return function;
}

offload_function *offload_host_insist(offload_symbol *symbol) {
    offload_function *function = offload_host_function(symbol);
    if (!function) {
        croc_fail(CROC_FAILED,
                  "neither the device nor a BLAS on the host can run %s, so the program ends. Install a BLAS, or name "
                  "it in CROCBLAS_HOST_BLAS.",
                  symbol->name);
        exit(EXIT_FAILURE);
    }
    return function;
}

const char *offload_host_path(void) {
    struct link_map *loaded = NULL;
    return blas && dlinfo(blas, RTLD_DI_LINKMAP, (void *)&loaded) == 0 ? loaded->l_name : NULL;
}
