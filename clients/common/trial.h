/* A GEMM whose whole result is compared with the system's BLAS. Each operand has an allocation of its exact size,
 * whose padding is NaN. So is C when beta is 0, and so are A and B when alpha is 0. */
#ifndef CLIENTS_TRIAL_H
#define CLIENTS_TRIAL_H

#include "gemm.h"

typedef struct {
    gemm_problem problem;
    data_kind data;
    bool allows_rounding; /* on integer data too, whose result must otherwise be exact */
    uint64_t seed;
    int64_t lead[OPERAND_COUNT]; /* elements of padding before each operand, which shift its alignment */
    int64_t tail;                /* elements of padding after D, for devices that do not catch a stray write */
    bool device_scalars;
    bool null_unused; /* null pointers for the operands that the scalars leave unused */
} trial_spec;

typedef struct {
    bool is_right;
    double error; /* relative, in the Frobenius norm */
    char fault[256];
} trial_verdict;

typedef struct trial trial;

/* An empty problem with alpha = 1, no transposes and one batch, for a caller to fill in. */
trial_spec trial_empty_spec(void);

/* Makes the data, puts it on the current device, and computes the reference. */
trial *trial_create(const trial_spec *spec);
void trial_destroy(trial *self);

/* Sets the handle's pointer and math modes, and makes the call without waiting for it. */
rocblas_status trial_launch(trial *self, rocblas_handle handle);

/* Waits for the device, and checks D, its padding, and that a separate C is unchanged. */
trial_verdict trial_check(trial *self);

/* Puts D back as it was before a launch. */
void trial_reset(trial *self);

double trial_reference_microseconds(const trial *self);

#endif
