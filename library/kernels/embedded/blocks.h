/* Where each kernel's argument block holds addresses. OpenCL must be given their buffers apart. */
#ifndef CROC_BLOCKS_H
#define CROC_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

enum { CROC_MOST_ADDRESSES = 20, CROC_MOST_BLOCK_WORDS = 96 };

typedef enum {
    CROC_NO_FIELD,
    CROC_ADDRESS_FIELD, /* an address, or 0 */
    CROC_SCALAR_FIELD,  /* an address if its flag is set */
    CROC_OFFSET_FIELD   /* likewise, and then what an array's distances count from */
} croc_field_kind;

/* Places count bytes from the block's start. */
typedef struct {
    uint8_t kind, flag_mask;
    uint16_t place, flag_place;
} croc_field;

typedef struct {
    const char *type;
    size_t bytes;
    croc_field fields[CROC_MOST_ADDRESSES];
} croc_block;

/* By the name of its type; NULL if it has no row. */
const croc_block *croc_block_named(const char *type);

#endif
