/* What the environment asks of the library. */
#ifndef CROC_OFFLOAD_SETTINGS_H
#define CROC_OFFLOAD_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double min_flops;
    int min_extent;      /* of a call that goes to the device */
    size_t memory_bytes; /* the most to take on the device for operands */
    int tile;            /* the edge, or 0 for the library's choice */
    uint32_t local_rank;
    const char *host_blas; /* NULL to search */
    bool reports;
} offload_settings;

/* Reads them on the first call. A bad value gets a message, and its default. */
const offload_settings *offload_read_settings(void);

#endif
