/* Writes and prints solution tables, in the format of table_format.h. */
#ifndef KERNELGEN_TABLE_H
#define KERNELGEN_TABLE_H

#include "logic.h"

enum { MODULE_NAME_BYTES = 64 };

typedef struct {
    char module[MODULE_NAME_BYTES];
    croc_kernel_traits traits;
    source_kernel source; /* if it has a module, that stands in for the one above */
} built_kernel;

/* `built` runs parallel to the logic's kernels. Both functions say on stderr why they fail. */
bool table_write(const char *path, const logic *file, const built_kernel *built, uint64_t *checksum);
bool table_print_yaml(const char *path, FILE *out);

#endif
