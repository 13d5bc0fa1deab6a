/* This folder is compiled once for each precision, which LETTER, SCALAR, REAL and SUM describe. */
#ifndef CROC_MAGMA_SPARSE_TYPED_H
#define CROC_MAGMA_SPARSE_TYPED_H

#include "checks.h"
#include "magmasparse.h"

#define PASTE(a, b, c) a##b##c
#define JOIN(a, b, c) PASTE(a, b, c)

/* For d, MAGMA(mfree) is magma_dmfree. TYPED names what the files of one precision share. */
#define MAGMA(name) JOIN(magma_, LETTER, name)
#define TYPED(name) JOIN(name, _, LETTER)

typedef MAGMA(_matrix) matrix;
typedef MAGMA(_solver_par) solver_parameters;
typedef MAGMA(_preconditioner) preconditioner;

operand TYPED(operand_of)(const matrix *given);

/* The same for an argument that must be dense. Programs that fill one by hand often leave its format as Magma_CSR. */
operand TYPED(vectors_of)(const matrix *given);

/* Frees what `target` has, and makes it describe the operand. After a failure it does nothing. */
void TYPED(adopt)(sparse_call *call, matrix *target, const sparse_operand *made, bool is_owned);

/* What magma_?_precondsetup has left, checked. A null `precond` is the identity. */
croc_preconditioner TYPED(preconditioner_of)(sparse_call *call, const preconditioner *precond, int32_t rows);

magma_int_t TYPED(solve)(const char *routine, magma_solver_type solver, const matrix *a, const matrix *b,
                         const matrix *x, solver_parameters *parameters, const preconditioner *precond,
                         magma_queue_t queue);

#endif
