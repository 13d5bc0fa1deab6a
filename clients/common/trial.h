/* A call whose whole result is compared with the reference. Each operand has an allocation of its exact size, and is
 * NaN wherever it must not be read. All that must not be written has to keep its bits. */
#ifndef CLIENTS_TRIAL_H
#define CLIENTS_TRIAL_H

#include "reference.h"

typedef struct {
    blas_problem problem;
    data_kind data;
    bool allows_rounding; /* on integer data too, whose result must otherwise be exact */
    uint64_t seed;
    int64_t lead[OPERAND_COUNT]; /* elements of padding before each operand, which shift its alignment */
    int64_t tail;                /* elements of padding after an output, for devices that do not catch a stray write */
    bool device_scalars;
    bool null_unused; /* null pointers for the operands that the scalars leave unused */
} trial_spec;

typedef struct trial trial;

/* An empty gemm with alpha = 1, no transposes and one batch, for a caller to fill in. */
trial_spec trial_empty_spec(void);

/* Makes the data, and puts it on the current device. */
trial *trial_create(const trial_spec *spec);

/* Likewise, with each input element as `alter` makes it of the random one. It may be any number, so the reference is
 * then a literal one. */
typedef number element_change(const void *context, element_place at, number random_value);
trial *trial_create_altered(const trial_spec *spec, element_change *alter, const void *context);

void trial_destroy(trial *self);

/* Sets the handle's pointer and math modes, and makes the call without waiting for it. */
rocblas_status trial_launch(trial *self, rocblas_handle handle);

/* What that passes. */
blas_pointers trial_pointers(const trial *self);

/* Waits for the device, and checks the outputs, and that nothing else has changed. */
trial_verdict trial_check(trial *self);

/* Waits for the device, and shows each element of each output to `see`, unchecked. */
typedef void element_viewer(void *context, element_place at, number value);
void trial_show_outputs(trial *self, element_viewer *see, void *context);

/* The same for what the system's BLAS makes of the inputs. Returns false if that has no such routine. */
bool trial_show_netlib_outputs(trial *self, element_viewer *see, void *context);

/* Waits for the device, and tells whether every operand is as it was before a launch. */
bool trial_is_untouched(trial *self);

/* Puts the outputs back as they were before a launch. */
void trial_reset(trial *self);

/* The time of the latest evaluation of the reference. */
double trial_reference_microseconds(const trial *self);

#endif
