/* Modules that were compiled in process, kept on disk for later ones. A cache that cannot be used costs only time.
 *
 * A module is code that the process will run, so the cache is used only where no user but this one and root can change
 * it. The first refusal gets a message. */
#ifndef CROC_KERNEL_CACHE_H
#define CROC_KERNEL_CACHE_H

#include "bundle.h"

#include <limits.h>
#include <stdbool.h>

/* False if the process has no folder for it. */
bool croc_cache_folder(char folder[PATH_MAX]);

/* Where the module that the catalog calls `file` is kept, when it is compiled from `bundle`. */
bool croc_cache_path(const croc_bundle *bundle, const char *file, char path[PATH_MAX]);

/* The module without its seal, for the caller to free. NULL unless it is there, whole and safe. */
void *croc_cache_fetch(const char *path, const char *file, size_t *size);

/* A reader sees the whole sealed module or none, however many processes write it at once. */
void croc_cache_store(const char *path, const char *file, const void *image, size_t size);

#endif
