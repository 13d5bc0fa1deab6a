/* The portable kernels as a library embeds them, for a device that the catalog does not serve. */
#ifndef CROC_BUNDLE_H
#define CROC_BUNDLE_H

#include <stddef.h>

/* One zstd frame of strings: a name and a text for each file, and then an empty name. */
typedef struct {
    const char *start, *end;
} croc_bundle;

/* A set of kernels has a bundle in each language. */
typedef enum {
    CROC_BUNDLE_C,   /* the sources, with each header under the name that includes it */
    CROC_BUNDLE_PTX, /* each module for sm_80, named <module>-<accumulator type> */
    CROC_BUNDLE_COUNT
} croc_bundle_language;

/* Each is a CMake target of its own, so a library carries only the kernels of the layers that it links. */
extern const croc_bundle croc_blas_bundles[CROC_BUNDLE_COUNT];
extern const croc_bundle croc_fused_bundles[CROC_BUNDLE_COUNT];
extern const croc_bundle croc_lapack_bundles[CROC_BUNDLE_COUNT];
extern const croc_bundle croc_sparse_bundles[CROC_BUNDLE_COUNT];

/* A kernel, and the name of its source file less ".c". A device remembers it by its address, so it must be static. */
typedef struct {
    const char *module, *symbol;
    const croc_bundle *bundles; /* NULL stands for the BLAS's */
} croc_portable;

/* The BLAS's modules, with no symbol. Each list ends in a null name. The second's are in no catalog. */
extern const croc_portable croc_blas_modules[], croc_opencl_only_modules[];

/* The strings, for the caller to free. NULL for want of memory. */
char *croc_bundle_unpack(const croc_bundle *bundle);

const char *croc_next_string(const char *string);

#endif
