/* Memory that a call is given, which for a few operands is the host's. */
#ifndef CLIENTS_REGION_H
#define CLIENTS_REGION_H

#include "operand_shape.h"

typedef struct {
    char *start; /* null for 0 bytes */
    bool is_host;
} region;

/* For the device memory that this thread allocates from now on. */
void region_use_managed_memory(bool is_managed);

region region_allocate(size_t bytes, bool is_host);
void region_free(region self);
void region_write(region self, size_t offset, const void *from, size_t bytes);
void region_read(region self, size_t offset, void *to, size_t bytes);
void region_fill(region self, unsigned char value, size_t bytes);

/* Copies the first bytes to an offset beyond them. */
void region_repeat(region self, size_t offset, size_t bytes);

/* The pointer array of a batch, given the address of batch 0. */
region region_of_pointers(const operand_shape *layout, char *first, bool is_host);

#endif
