/* How the layers below the API report failure. */
#ifndef CROC_RESULT_H
#define CROC_RESULT_H

typedef enum {
    CROC_OK,
    CROC_FAILED,
    CROC_NO_MEMORY,
    CROC_NO_CATALOG, /* the device has no kernels, and none can be compiled */
    CROC_DAMAGED,    /* a file of the catalog is lost: missing, altered or from another build */
    CROC_UNSUITED,   /* the kernel that the caller named cannot serve the problem, or the device */
    CROC_RESULT_COUNT
} croc_result;

/* Prints one line on stderr, which should name the cause and the remedy, and returns `result`. */
__attribute__((format(printf, 2, 3))) croc_result croc_fail(croc_result result, const char *format, ...);

#endif
