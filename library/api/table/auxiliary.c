/* Transfers, and the functions that are written by hand. */
#include "api_table.h"

#include <stddef.h>

const api_family api_transfer_families[] = {
    {"set_vector", "-", PLAIN | WIDE, EVERY_SO, "croc_api_set_vector", "n elem_size x incx y! incy",
     .doc = "Copies n elements from x on the host to y on the device, and waits."},
    {"get_vector", "-", PLAIN | WIDE, EVERY_SO, "croc_api_get_vector", "n elem_size x incx y! incy",
     .doc = "Copies n elements from x on the device to y on the host, and waits."},
    {"set_matrix", "-", PLAIN | WIDE, EVERY_SO, "croc_api_set_matrix", "rows cols elem_size A lda B! ldb",
     .doc = "Copies A on the host to B on the device, and waits."},
    {"get_matrix", "-", PLAIN | WIDE, EVERY_SO, "croc_api_get_matrix", "rows cols elem_size A lda B! ldb",
     .doc = "Copies A on the device to B on the host, and waits."},
    {"set_vector_async", "-", PLAIN | WIDE, EVERY_SO, "croc_api_set_vector_async", "n elem_size x incx y! incy stream",
     .doc = "Queues a copy of n elements from x on the host to y on the device."},
    {"get_vector_async", "-", PLAIN | WIDE, EVERY_SO, "croc_api_get_vector_async", "n elem_size x incx y! incy stream",
     .doc = "Queues a copy of n elements from x on the device to y on the host."},
    {"set_matrix_async", "-", PLAIN | WIDE, EVERY_SO, "croc_api_set_matrix_async",
     "rows cols elem_size A lda B! ldb stream", .doc = "Queues a copy of A on the host to B on the device."},
    {"get_matrix_async", "-", PLAIN | WIDE, EVERY_SO, "croc_api_get_matrix_async",
     "rows cols elem_size A lda B! ldb stream", .doc = "Queues a copy of A on the device to B on the host."},
    {.name = NULL},
};

#define STATUS "rocblas_status"
#define HANDLE "rocblas_handle handle"

const api_function api_functions[] = {
    {"void", "initialize", "void", EVERY_SO,
     "Loads every kernel of the current device now, so that no later call waits for one."},
    {STATUS, "create_handle", "rocblas_handle *handle", EVERY_SO,
     "Makes a handle for the current device, on the null stream. On failure, a line on stderr says why."},
    {STATUS, "destroy_handle", HANDLE, EVERY_SO, "Frees a handle. Work that it has queued still completes."},
    {STATUS, "set_stream", HANDLE ", hipStream_t stream", EVERY_SO, "Queues the handle's later calls on this stream."},
    {STATUS, "get_stream", HANDLE ", hipStream_t *stream", EVERY_SO, "Reads the handle's stream."},
    {STATUS, "set_pointer_mode", HANDLE ", rocblas_pointer_mode pointer_mode", EVERY_SO,
     "Says whether scalars such as alpha lie on the host, as at first, or on the device."},
    {STATUS, "get_pointer_mode", HANDLE ", rocblas_pointer_mode *pointer_mode", EVERY_SO, "Reads the pointer mode."},
    {STATUS, "set_atomics_mode", HANDLE ", rocblas_atomics_mode atomics_mode", EVERY_SO,
     "Records whether atomics are allowed. No kernel uses them, so results repeat in either mode."},
    {STATUS, "get_atomics_mode", HANDLE ", rocblas_atomics_mode *atomics_mode", EVERY_SO, "Reads the atomics mode."},
    {STATUS, "set_math_mode", HANDLE ", rocblas_math_mode math_mode", SINCE_SO_4,
     "Allows or forbids xf32 products in f32 GEMM. A device without xf32 kernels stays in the default mode."},
    {STATUS, "get_math_mode", HANDLE ", rocblas_math_mode *math_mode", SINCE_SO_4, "Reads the math mode."},
    {STATUS, "set_performance_metric", HANDLE ", rocblas_performance_metric metric", EVERY_SO,
     "Records a metric. Kernels are chosen for the least time under any."},
    {STATUS, "get_performance_metric", HANDLE ", rocblas_performance_metric *metric", EVERY_SO, "Reads the metric."},

    {STATUS, "set_workspace", HANDLE ", void *addr, size_t size", EVERY_SO,
     "Lends the handle device memory to use in place of its own. NULL or 0 takes the loan back."},
    {STATUS, "set_device_memory_size", HANDLE ", size_t size", EVERY_SO,
     "Limits the workspace that one call may allocate. 0 leaves that to the library."},
    {STATUS, "get_device_memory_size", HANDLE ", size_t *size", EVERY_SO, "Reads how much workspace one call may use."},
    {"bool", "is_managing_device_memory", HANDLE, EVERY_SO, "Whether the library sizes and allocates the workspace."},
    {"bool", "is_user_managing_device_memory", HANDLE, EVERY_SO,
     "Whether rocblas_set_device_memory_size has set the workspace's size."},
    {STATUS, "start_device_memory_size_query", HANDLE, EVERY_SO,
     "Until the query stops, calls compute nothing, and only note how much workspace they would use."},
    {STATUS, "stop_device_memory_size_query", HANDLE ", size_t *size", EVERY_SO,
     "Ends a size query, and gives the most bytes that any of its calls would use."},
    {"bool", "is_device_memory_size_query", HANDLE, EVERY_SO, "Whether a size query is in progress."},

    {"const char *", "status_to_string", "rocblas_status status", EVERY_SO, "The name of a status's enumerator."},
    {STATUS, "get_version_string", "char *buf, size_t len", EVERY_SO,
     "Writes the version of the API, then that of crocBLAS, to the len bytes at buf."},
    {STATUS, "get_version_string_size", "size_t *len", EVERY_SO,
     "Gives the bytes that the version string takes, its terminator included."},
    {.name = NULL},
};
