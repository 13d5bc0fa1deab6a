// Each of these calls a routine on one matrix, and checks all that it returns.
#ifndef MAGMA_TESTS_TRIALS_H
#define MAGMA_TESTS_TRIALS_H

#include "cases.h"
#include "operands.h"

// For QR, which has no _native routines, the third form is the one with a 2 in its name.
enum Form { host_form, gpu_form, native_form };

constexpr Form forms[] = {host_form, gpu_form, native_form};

struct LuFactors {
    Operand a;
    Integers pivots;
};

// `count` is the number of right sides.
LuFactors try_getrf(const Precision &p, const Case &c, Form form = gpu_form);
void try_getrs(const Precision &p, const Case &c, const LuFactors &lu, magma_trans_t trans, int count);
void try_getri(const Precision &p, const Case &c, const LuFactors &lu);
void try_gesv(const Precision &p, const Case &c, Form form, int count);
// getrf, getrs and getri.
void try_lu_chain(const Precision &p, const Case &c, magma_trans_t trans, int count);
void try_ties(const Precision &p, Shape shape, int tied);

Operand try_potrf(const Precision &p, const Case &c, magma_uplo_t uplo, Form form = gpu_form);
void try_potrs(const Precision &p, const Case &c, magma_uplo_t uplo, const Operand &factor, int count);
void try_potri(const Precision &p, const Case &c, magma_uplo_t uplo, const Operand &factor, Form form);
void try_posv(const Precision &p, const Case &c, magma_uplo_t uplo, Form form, int count);
// potrf, potrs and potri.
void try_cholesky_chain(const Precision &p, const Case &c, magma_uplo_t uplo, int count);
// `zero` is the first zero on the diagonal, from 1.
void try_trtri(const Precision &p, int n, magma_uplo_t uplo, magma_diag_t diag, Form form, int zero = 0);

void try_geqrf(const Precision &p, const Case &c, Form form = gpu_form);
// These two start from LAPACK's k reflectors. `order` is Q's, and `other` is C's other extent.
void try_ungqr(const Precision &p, Shape shape, int k, Form form);
void try_every_unmqr(const Precision &p, int order, int other, int k, Form form);
// The third form is geqrf_gpu and then geqrs_gpu.
void try_gels(const Precision &p, const Case &c, Form form, int count, bool is_consistent);

// The range of iter.
struct Steps {
    int least, most;
};

constexpr Steps refined = {1, 30}, overflowed = {-2, -2}, single_failed = {-3, -3}, unconverged = {-31, -31};

// Calls dsposv or zcposv, or with MagmaFull dsgesv or zcgesv.
void try_refinement(const Precision &p, const Case &c, magma_uplo_t uplo, const System &system, Steps expected);
void try_refinement(const Precision &p, const Case &c, magma_uplo_t uplo, Steps expected, int count = 2);

#endif
