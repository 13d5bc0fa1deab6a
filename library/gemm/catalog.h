/* A device's GEMM kernels: the rows of its solution table, and after them the portable ones. */
#ifndef CROC_CATALOG_H
#define CROC_CATALOG_H

#include "device.h"
#include "table_format.h"

enum { CROC_ANY_LAYOUT = CROC_LAYOUT_COUNT, CROC_KERNEL_NAME_BYTES = 160, CROC_FILE_NAME_BYTES = 64 };

/* The most alignment that a kernel may need. */
enum { CROC_MAX_ALIGNMENT = 128 };

typedef struct {
    croc_type type;
    uint32_t layout; /* a croc_layout, or CROC_ANY_LAYOUT for a portable kernel */
    croc_kernel_traits traits;
    croc_function function;
    uint32_t vector, lane; /* its place among the catalog's vectors */
    char name[CROC_KERNEL_NAME_BYTES], file[CROC_FILE_NAME_BYTES];

    /* Of a row that OpenCL compiles; the others have no options. */
    char options[CROC_OPTIONS_BYTES];
    uint32_t shared_bytes;
    atomic_bool has_failed_to_compile;
} croc_kernel;

/* The portable kernels of one accumulator type that are not GEMMs. */
typedef struct {
    croc_function map, copy, pack;
    char file[CROC_FILE_NAME_BYTES];
} croc_matrix_kernels;

typedef struct croc_catalog {
    char table[CROC_TABLE_TARGET_BYTES]; /* its file's name, less ".dat" */
    char source[CROC_TARGET_BYTES];      /* of the costs; empty without a table */
    croc_machine machine;
    uint32_t layouts[CROC_TYPE_COUNT];      /* bit n: the table has a kernel of this type and layout n */
    uint32_t capabilities[CROC_TYPE_COUNT]; /* those that some kernel of this type has */
    croc_matrix_kernels matrix[CROC_TYPE_COUNT];
    float *weights; /* of the corrections */
    size_t weight_count;
    struct croc_kernel_vector *vectors;
    uint32_t vector_count, first_vectors[CROC_TYPE_COUNT + 1]; /* they are sorted by type */
    croc_tuned *tuned;
    size_t tuned_count, tuned_room;
    uint32_t count;
    croc_kernel kernels[];
} croc_catalog;

static inline uint64_t croc_max_stride(const croc_kernel_traits *traits) {
    return traits->max_stride ? traits->max_stride : INT64_MAX;
}

/* Reads the device's table on the first call. If that is lost, the catalog has only the portable kernels. */
croc_result croc_catalog_of(croc_device *device, croc_catalog **catalog);

void croc_catalog_free(croc_catalog *catalog);

/* Visits every kernel, up to the first failure. */
croc_result croc_catalog_visit(croc_device *device, croc_visitor *visit, void *state);

/* The device's own kind of CROC_F8 or CROC_BF8: that type, or its FNUZ twin. */
croc_type croc_native_fp8(const croc_device *device, croc_type type);

/* Makes the function of a table's row, which points into the row. */
void croc_kernel_name_function(croc_kernel *kernel);

/* Parses a table into a new catalog, with room for `spare` more kernels and no vectors yet. Returns NULL, or what is
 * wrong. */
const char *croc_table_parse(const char *bytes, size_t size, const char *target, size_t spare, croc_catalog **catalog);

#endif
