/* The portable kernels as the library embeds them, for a device that the catalog does not serve. */
#ifndef CROC_BUNDLE_H
#define CROC_BUNDLE_H

#include <stddef.h>

/* One zstd frame of strings: a name and a text for each file, and then an empty name. */
typedef struct {
    const char *start, *end;
} croc_bundle;

extern const croc_bundle croc_source_bundle; /* their C, with each header under the name that includes it */
extern const croc_bundle croc_ptx_bundle;    /* each module for sm_80, named <module>-<sum type> */

/* The strings, for the caller to free. NULL for want of memory. */
char *croc_bundle_unpack(const croc_bundle *bundle);

const char *croc_next_string(const char *string);

#endif
