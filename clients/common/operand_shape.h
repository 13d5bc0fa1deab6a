/* Which elements of an operand are stored, and where. Distances count elements. */
#ifndef CLIENTS_OPERAND_SHAPE_H
#define CLIENTS_OPERAND_SHAPE_H

#include "element.h"

typedef enum { STORAGE_NONE, STORAGE_FULL, STORAGE_BAND, STORAGE_PACKED, STORAGE_VECTOR } storage_kind;
typedef enum { NO_MIRROR, SYMMETRIC, HERMITIAN } mirror_kind;
typedef enum { ON_DEVICE, ON_HOST, BY_POINTER_MODE } residence_kind;

#define ALL_DIAGONALS (INT64_MAX / 4)

typedef struct {
    storage_kind storage;
    int64_t rows, columns; /* a vector is one column, or the diagonal of a square */
    int64_t below, above;  /* the diagonals that are stored beside the main one */
    mirror_kind mirror;    /* what the others hold, if not 0 */
    bool is_triangular;
    bool is_unit; /* the diagonal is 1, whatever is stored there */
    residence_kind residence;

    element_type type;
    int64_t ld; /* for a vector, its increment */
    int64_t batches, stride;
} operand_shape;

/* The stored rows of a column run from `first` to before `end`. */
typedef struct {
    int64_t first, end;
} row_range;

row_range shape_rows(const operand_shape *self, int64_t column);

/* Memory holds runs of equal length, a fixed pitch apart: a matrix's columns, or a vector's elements. */
typedef struct {
    int64_t count, length, pitch;
} run_layout;

run_layout shape_runs(const operand_shape *self);

typedef struct {
    int64_t run, place;
} location;

location shape_locate(const operand_shape *self, int64_t row, int64_t column);

/* The elements from the first to the last of one batch, and of all. */
int64_t shape_extent(const operand_shape *self);
int64_t shape_span(const operand_shape *self);

/* How many of those precede batch 0. */
int64_t shape_origin(const operand_shape *self);

/* What the random entries beside a triangle's diagonal are multiplied by, to keep it well conditioned. */
double shape_off_diagonal_scale(const operand_shape *self);

#endif
