/* As much as the kernels use. A compiler that runs in process may have no headers of its own. */
#ifndef CROC_STDINT_H
#define CROC_STDINT_H

#ifdef __OPENCL_C_VERSION__

typedef char int8_t;
typedef int int32_t;
typedef long int64_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;

#define INT64_MAX LONG_MAX

#else

typedef __INT8_TYPE__ int8_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT8_TYPE__ uint8_t;
typedef __UINT16_TYPE__ uint16_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __UINT64_TYPE__ uint64_t;

#define INT64_MAX __INT64_MAX__

#endif
#endif
