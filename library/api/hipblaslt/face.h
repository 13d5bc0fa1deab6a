/* What the parts of hipBLASLt's face share: types, layouts, attributes, and a context for each call. */
#ifndef CROC_LT_FACE_H
#define CROC_LT_FACE_H

#include "descriptors.h"
#include "fused.h"
#include "log.h"

/* types.c */

typedef struct {
    hipDataType code;
    const char *name; /* as hipblaslt-bench spells it */
    uint32_t bits;
    croc_type type; /* f32 if packed */
    croc_packing packing;
} lt_type;

/* NULL for a type that the face lacks. */
const lt_type *lt_type_of(hipDataType code);
const char *lt_type_name(hipDataType code);

hipblasStatus_t lt_status_of(croc_result result);

/* attributes.c */

/* A member of a descriptor. A table of them ends with one of no bytes. */
typedef struct {
    int id;
    size_t offset, bytes;
} lt_attribute;

#define LT_ATTRIBUTE(id, type, member) {id, offsetof(type, member), sizeof((type){0}.member)}

/* A null descriptor gives NOT_INITIALIZED. An unknown attribute, and a null or short buffer, give INVALID_VALUE. */
hipblasStatus_t lt_set_attribute(const char *function, const lt_attribute *table, void *descriptor, int id,
                                 const void *buffer, size_t bytes);
hipblasStatus_t lt_get_attribute(const char *function, const lt_attribute *table, const void *descriptor, int id,
                                 void *buffer, size_t bytes, size_t *written);

/* Gives `*made` a copy of `initial` on the heap. `made` is the address of a pointer to any of the opaque structs. */
hipblasStatus_t lt_create(const char *function, void *made, const void *initial, size_t bytes);
hipblasStatus_t lt_destroy(const char *function, void *descriptor);

/* layout.c */

/* The elements in a run of a swizzled order, or 0 for any other. */
uint32_t lt_swizzle_of(hipblasLtOrder_t order);

/* Checks the type, order, sizes and strides, and that no two elements of an output share an address. The view's base is
 * 0, and its strides count what a croc_input's do. A swizzled matrix has its columns for lines, so transpose its view.
 */
hipblasStatus_t lt_view_of(const char *function, const char *name, const lt_layout *layout, bool is_output,
                           croc_view *view);

/* handle.c */

/* What a hipblasLtHandle_t points to. It never changes. */
typedef struct {
    croc_device *device;
    croc_catalog *catalog;
} lt_handle;

typedef struct {
    croc_context *context;
    croc_place previous;
} lt_loan;

/* Makes the handle's device current, or with no handle takes the current one, and lends a context on the stream. Its
 * workspace is the caller's memory, or if that is null the library's own, up to `workspace_bytes`. */
hipblasStatus_t lt_borrow(const lt_handle *handle, hipStream_t stream, void *workspace, size_t workspace_bytes,
                          lt_loan *loan);

/* Ends a loan that succeeded, and gives the status of `result`. */
hipblasStatus_t lt_return(lt_loan *loan, croc_result result);

#endif
