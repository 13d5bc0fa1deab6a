/* Builds one target's modules and table. Both functions say on stderr why they fail. */
#ifndef KERNELGEN_CATALOG_H
#define KERNELGEN_CATALOG_H

#include "logic.h"

/* Writes <target>.dat, and <target>-<type> modules, into `folder`. */
bool catalog_build(const logic *file, const toolchain *tools, const char *folder);

bool catalog_print_kernel(const logic *file, const char *name, FILE *out);

#endif
