/* The instructions on floats of a byte or less, as clang's builtins. */
#ifndef SIM_TEST_NARROW_H
#define SIM_TEST_NARROW_H

#include <stdint.h>

/* One lane's operands of an F8F6F4 product, and its results with and without the scales. */
typedef struct {
    uint32_t inputs[2][8];
    float start[16], scaled[16], unscaled[16];
    uint32_t scales[2];
} narrow_product;

/* The byte of its register in which the product of formats a and b finds each scale. */
#define NARROW_SCALE_BYTE(side, a, b) (((a) + ((side) + 1) * (b) + (side)) % 4)

/* A conversion packs `values` into a part of `word`, or unpacks them from there. */
typedef struct {
    float values[2], scale;
    uint32_t word;
} narrow_conversion;

/* A row has the format, and which of the word's pairs is meant. */
#define NARROW_BYTE_ROWS(ROW) ROW(fp8, 0) ROW(fp8, 1) ROW(bf8, 0) ROW(bf8, 1)
#define NARROW_FP4_ROWS(ROW) ROW(fp4, 0) ROW(fp4, 1) ROW(fp4, 2) ROW(fp4, 3)

#endif
