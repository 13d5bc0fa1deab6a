// The system's LAPACK, in the precision under test, whose range is then the same as ours.
#ifndef MAGMA_TESTS_REFERENCE_H
#define MAGMA_TESTS_REFERENCE_H

#include "operands.h"

#include <string>

// Fortran takes every argument by its address.
struct LapackArgument {
    LapackArgument(int value);
    LapackArgument(const char *letter);
    LapackArgument(const Memory &memory);

    int number = 0;
    const void *address = nullptr;
};

// `name` lacks the precision's letter, and the arguments lack the info, which is returned.
int lapack(const Precision &p, const std::string &name, const std::vector<LapackArgument> &arguments);

// A work array that is long enough for any routine here, on a matrix or its vectors.
struct LapackWork : Memory {
    explicit LapackWork(const Matrix &a);

    int length;
};

// The values that LAPACK's heevd and gesvd give, with vectors or without.
Matrix lapack_heevd(const Precision &p, magma_vec_t jobz, magma_uplo_t uplo, const Matrix &a);
Matrix lapack_gesvd(const Precision &p, magma_vec_t job, const Matrix &a);

#endif
