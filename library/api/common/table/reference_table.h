/* The rows and words of the reference BLAS, for the faces whose wrappers fill a croc_blas_call named `call`. A row's
 * core is a croc_blas_routine. */
#ifndef CROC_REFERENCE_TABLE_H
#define CROC_REFERENCE_TABLE_H

#include "table.h"

/* Readings that such faces share. */
#define BY_VALUE "call.@member@ = @name@;"
#define SCALAR_AT(address) "memcpy(&call.@member@.bits, " address ", sizeof(@element@));"
#define OPERAND_AT(address) "call.@member@.pointer = " address ", call.@member@.type = @croc_type@;"

/* The routines that all such faces have. Each face says what it makes of the words "layout", "sub", "->complex" and
 * "->index". */
extern const api_family reference_families[];

/* Its checks are of reference_argument. */
extern const api_parameter reference_vocabulary[];

#endif
