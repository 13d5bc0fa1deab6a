/* hipBLASLt's operations that need no handle, and what its benchmark tells the library and asks of it. */
#ifndef HIPBLASLT_EXT_OP_H
#define HIPBLASLT_EXT_OP_H

#include "hipblaslt.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These run on the current device. Their input has m rows of n adjacent elements. */

/** The softmax of each row. `dim` must be 1. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasltExtSoftmax(hipDataType datatype, uint32_t m, uint32_t n, uint32_t dim,
                                                     void *output, void *input, hipStream_t stream);

/** Each row becomes (x - mean) * invvar * gamma + beta, with invvar = 1 / sqrt(variance + eps). `mean` and `invvar` get
 * m values. `gamma` and `beta` have n, or are null. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasltExtLayerNorm(hipDataType datatype, void *output, void *mean, void *invvar,
                                                       void *input, uint32_t m, uint32_t n, float eps, void *gamma,
                                                       void *beta, hipStream_t stream);

/** The largest magnitude of all. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasltExtAMax(hipDataType datatype, hipDataType outDatatype, void *output,
                                                  void *input, uint32_t m, uint32_t n, hipStream_t stream);

/* How a benchmark measures. The log's hipblaslt-bench lines repeat these. */
HIPBLASLT_EXPORT void hipblasltSetFlushValue(bool newFlush);
HIPBLASLT_EXPORT void hipblasltSetRotatingBufferSizeValue(int newrotatingBufferSize);
HIPBLASLT_EXPORT void hipblasltSetColdIterationsValue(int newColdIterations);
HIPBLASLT_EXPORT void hipblasltSetHotIterationsValue(int newHotIterations);

/* Of the calling thread's latest product, or 0 before any. A granularity is the share of something that does useful
 * work: of the tiles along m, along n, of the last round of compute units, and of a unit's SIMDs. */
HIPBLASLT_EXPORT double hipblasltGetTile0Granularity(void);
HIPBLASLT_EXPORT double hipblasltGetTile1Granularity(void);
HIPBLASLT_EXPORT double hipblasltGetCuGranularity(void);
HIPBLASLT_EXPORT double hipblasltGetWaveGranularity(void);
HIPBLASLT_EXPORT double hipblasltGetTotalGranularityValue(void); /**< The product of those four. */
HIPBLASLT_EXPORT double hipblasltGetTilesPerCuValue(void);
HIPBLASLT_EXPORT int hipblasltGetCUs(void);
HIPBLASLT_EXPORT size_t hipblasltGetMemReadBytes(void); /**< A, B and C, each read once. */
HIPBLASLT_EXPORT size_t hipblasltGetMemWriteBytesD(void);

#ifdef __cplusplus
}
#endif

#endif
