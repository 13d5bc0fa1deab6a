/* The argument blocks of modules/level1.c. */
#ifndef CROC_LEVEL1_ARGS_H
#define CROC_LEVEL1_ARGS_H

#include "operand.h"

enum {
    CROC_SPAN_BYTES = 8192,  /* a span is what a workgroup takes of a vector at once, counted in the accumulator type */
    CROC_PARTIAL_BYTES = 32, /* of a partial result */
    CROC_ROTM_PARAMETERS = 5,
    CROC_ROTATION_CELLS = 4 + CROC_ROTM_PARAMETERS
};

/* Vectors of one type. A work item is a span. */
typedef struct {
    croc_grid grid;
    int64_t n;
    croc_view x, y;
    croc_value alpha, beta;
    bool is_serial; /* a written vector has the increment 0, so one thread takes all elements in order */
} croc_map_args;

typedef struct {
    croc_map_args map;
    croc_view parameters;                  /* or if its base is 0, the values below */
    uint64_t values[CROC_ROTM_PARAMETERS]; /* each starts with a number of the vectors' type */
} croc_rotm_args;

/* Work item i of `parts` takes spans i, i + parts and so on. With one part it writes the result. With more it leaves a
 * partial result, and a second launch reduces those. */
typedef struct {
    croc_grid grid;
    int64_t n;
    croc_view x, y;
    uint64_t partials, results;
    uint32_t parts;
    uint32_t result_bytes;
    croc_type result_type;
    bool is_second_pass, counts_from_zero;
} croc_reduce_args;

/* Each thread takes one problem. rotation.h says what the cells are. */
typedef struct {
    croc_grid grid;
    int64_t count;
    croc_view cells[CROC_ROTATION_CELLS];
    bool is_modified;
} croc_rotation_args;

#endif
