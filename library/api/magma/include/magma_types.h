/* The types and codes of MAGMA 2.7's API, as crocBLAS provides it. No vendor's header is needed. A program that is
 * compiled as CUDA or HIP, or that defines MAGMA_HAVE_CUDA or MAGMA_HAVE_HIP, gets that runtime's header and events. */
#ifndef MAGMA_TYPES_H
#define MAGMA_TYPES_H

#include "magma_enums.h"

#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if defined(MAGMA_ILP64) || defined(MKL_ILP64)
#error "This MAGMA has 32-bit integers. Compile without MAGMA_ILP64 and MKL_ILP64."
#endif

#define MAGMA_VERSION_MAJOR 2
#define MAGMA_VERSION_MINOR 7
#define MAGMA_VERSION_MICRO 1
#define MAGMA_VERSION_STAGE "crocBLAS"

#define MagmaMaxGPUs 8
#define MagmaMaxAccelerators 8

#define MAGMA_EXPORT __attribute__((visibility("default")))

#if defined(__CUDACC__) || defined(__HIP__)
#define MAGMA_INLINE __host__ __device__ static inline
#else
#define MAGMA_INLINE static inline
#endif

#if defined(MAGMA_HAVE_HIP) || defined(__HIP__)
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_AMD__
#endif
#include <hip/hip_runtime.h>
typedef hipEvent_t magma_event_t;
#elif defined(MAGMA_HAVE_CUDA) || defined(__CUDACC__)
#include <cuComplex.h>
#include <cuda_runtime.h>
#define MAGMA_COMPLEX_IS_CUDA
typedef cudaEvent_t magma_event_t;
#else
typedef struct magma_event *magma_event_t;
#endif

/* Under HIP too, MAGMA has complex types of its own. */
#ifdef MAGMA_COMPLEX_IS_CUDA
typedef cuFloatComplex magmaFloatComplex;
typedef cuDoubleComplex magmaDoubleComplex;
#else
typedef struct {
    float x, y;
} magmaFloatComplex;

typedef struct {
    double x, y;
} magmaDoubleComplex;
#endif

typedef int magma_int_t;
typedef int magma_index_t;
typedef unsigned magma_uindex_t;
typedef double real_Double_t;
typedef magma_int_t magma_device_t;
typedef struct magma_queue *magma_queue_t;

/* Addresses on the device. */
typedef void *magma_ptr;
typedef const void *magma_const_ptr;
typedef magma_int_t *magmaInt_ptr;
typedef const magma_int_t *magmaInt_const_ptr;
typedef magma_index_t *magmaIndex_ptr;
typedef const magma_index_t *magmaIndex_const_ptr;
typedef magma_uindex_t *magmaUIndex_ptr;
typedef const magma_uindex_t *magmaUIndex_const_ptr;
typedef float *magmaFloat_ptr;
typedef const float *magmaFloat_const_ptr;
typedef double *magmaDouble_ptr;
typedef const double *magmaDouble_const_ptr;
typedef magmaFloatComplex *magmaFloatComplex_ptr;
typedef const magmaFloatComplex *magmaFloatComplex_const_ptr;
typedef magmaDoubleComplex *magmaDoubleComplex_ptr;
typedef const magmaDoubleComplex *magmaDoubleComplex_const_ptr;

/* What a routine returns, apart from LAPACK's own values of info. magma_strerror explains each. */
#define MAGMA_SUCCESS 0
#define MAGMA_ERR (-100)
#define MAGMA_ERR_NOT_INITIALIZED (-101)
#define MAGMA_ERR_REINITIALIZED (-102)
#define MAGMA_ERR_NOT_SUPPORTED (-103)
#define MAGMA_ERR_ILLEGAL_VALUE (-104)
#define MAGMA_ERR_NOT_FOUND (-105)
#define MAGMA_ERR_ALLOCATION (-106)
#define MAGMA_ERR_INTERNAL_LIMIT (-107)
#define MAGMA_ERR_UNALLOCATED (-108)
#define MAGMA_ERR_FILESYSTEM (-109)
#define MAGMA_ERR_UNEXPECTED (-110)
#define MAGMA_ERR_SEQUENCE_FLUSHED (-111)
#define MAGMA_ERR_HOST_ALLOC (-112)
#define MAGMA_ERR_DEVICE_ALLOC (-113)
#define MAGMA_ERR_CUDASTREAM (-114)
#define MAGMA_ERR_INVALID_PTR (-115)
#define MAGMA_ERR_UNKNOWN (-116)
#define MAGMA_ERR_NOT_IMPLEMENTED (-117)
#define MAGMA_ERR_NAN (-118)
#define MAGMA_SLOW_CONVERGENCE (-201)
#define MAGMA_DIVERGENCE (-202)
#define MAGMA_NONSPD (-203)
#define MAGMA_ERR_BADPRECOND (-204)
#define MAGMA_NOTCONVERGED (-205)

/* MAGMA_Z_MAKE, MAGMA_D_ONE and their kin. */
#include "magma_scalars.inc"

#endif
