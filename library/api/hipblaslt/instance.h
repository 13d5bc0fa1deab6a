/* All that the C++ API needs of the C core. A function that takes an instance refuses a null one. */
#ifndef CROC_LT_INSTANCE_H
#define CROC_LT_INSTANCE_H

#include "descriptors.h"

/* algorithms.c */

int lt_index_of(const hipblasLtMatmulAlgo_t *algo);

/* NULL if the handle is, or its device has no such kernel. */
const char *lt_kernel_name(hipblasLtHandle_t handle, int index);

/* The algorithm that pins a kernel, and leaves split-K and workspace open. */
hipblasLtMatmulHeuristicResult_t lt_result_at(int index);

/* instance.c */

/* One or more lowered calls, and once it is initialized, their algorithm and workspace. */
typedef struct lt_instance lt_instance;

/* The caller frees the instance. */
hipblasStatus_t lt_instance_create(hipblasLtHandle_t handle, const lt_call *calls, size_t count,
                                   lt_instance **instance);

/* The most results that a ranking can have. */
int lt_instance_kernel_count(const lt_instance *instance);

hipblasStatus_t lt_instance_rank(const lt_instance *instance, size_t limit, int most,
                                 hipblasLtMatmulHeuristicResult_t *results, int *count);

/* `splits`, unless it is 0, overrules the algo's. */
hipblasStatus_t lt_instance_measure(const lt_instance *instance, const hipblasLtMatmulAlgo_t *algo, uint32_t splits,
                                    size_t *bytes);
hipblasStatus_t lt_instance_initialize(lt_instance *instance, const hipblasLtMatmulAlgo_t *algo, uint32_t splits,
                                       void *workspace, size_t bytes);

hipblasStatus_t lt_instance_is_tuned(const lt_instance *instance, bool *is_tuned);

/* NULL until it is initialized. */
const char *lt_instance_kernel_name(const lt_instance *instance);

hipblasStatus_t lt_instance_run(const lt_instance *instance, hipStream_t stream, hipEvent_t start, hipEvent_t stop);

/* A record is a UserArguments. These are written on the host, and run from the device. */
hipblasStatus_t lt_instance_write_records(const lt_instance *instance, void *records);
hipblasStatus_t lt_instance_run_records(const lt_instance *instance, const void *records, hipStream_t stream);

#endif
