/* One row a family of functions. */
#include "api_table.h"

#include <stddef.h>

#define GEMM_OPERANDS "alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count"
#define GEMM_EX_PROBLEM                                                                                                \
    "handle transA transB m n k alpha A a_type lda stride_a B b_type ldb stride_b beta C c_type ldc stride_c "         \
    "D! d_type ldd stride_d batch_count "

const api_family api_families[] = {
    {"?gemm%", "h s d c z", EVERY_BATCH | WIDE, EVERY_SO, "croc_api_gemm", "handle transA transB m n k " GEMM_OPERANDS,
     "C = alpha * op(A) * op(B) + beta * C, where op(A) is m by k and op(B) is k by n."},
    {"?gemmt%", "s d c z", EVERY_BATCH | WIDE, SINCE_SO_4, "croc_api_gemmt",
     "handle uplo transA transB n k " GEMM_OPERANDS,
     "C = alpha * op(A) * op(B) + beta * C on one triangle of C, where op(A) is n by k and op(B) is k by n."},
    {"gemm%_ex", "-", EVERY_BATCH | WIDE, EVERY_SO, "croc_api_gemm_ex",
     GEMM_EX_PROBLEM "compute_type algo solution_index flags",
     "D = alpha * op(A) * op(B) + beta * C in mixed types, where op(A) is m by k and op(B) is k by n. C may be D."},
    {"gemm%_ex3", "-", EVERY_BATCH, SINCE_SO_4, "croc_api_gemm_ex3",
     GEMM_EX_PROBLEM "fp8_compute_type algo solution_index flags",
     "D = alpha * op(A) * op(B) + beta * C, with 8-bit floating-point factors and with f32 scalars and sums."},
    {"gemm%_ex_get_solutions", "-", EVERY_BATCH, EVERY_SO, "croc_api_gemm_solutions",
     GEMM_EX_PROBLEM "compute_type algo flags list_array list_size",
     "Lists the solution indices that serve this problem."},
    {"gemm%_ex_get_solutions_by_type", "-", PLAIN | BATCHED, SINCE_SO_4, "croc_api_gemm_solutions_by_type",
     "handle input_type output_type compute_type flags list_array list_size",
     "Lists the solution indices that serve some problem of these types."},

    {"set_vector", "-", PLAIN | WIDE, EVERY_SO, "croc_api_set_vector", "n elem_size x incx y! incy",
     "Copies n elements from x on the host to y on the device, and waits."},
    {"get_vector", "-", PLAIN | WIDE, EVERY_SO, "croc_api_get_vector", "n elem_size x incx y! incy",
     "Copies n elements from x on the device to y on the host, and waits."},
    {"set_matrix", "-", PLAIN | WIDE, EVERY_SO, "croc_api_set_matrix", "rows cols elem_size A lda B! ldb",
     "Copies A on the host to B on the device, and waits."},
    {"get_matrix", "-", PLAIN | WIDE, EVERY_SO, "croc_api_get_matrix", "rows cols elem_size A lda B! ldb",
     "Copies A on the device to B on the host, and waits."},
    {"set_vector_async", "-", PLAIN | WIDE, EVERY_SO, "croc_api_set_vector_async", "n elem_size x incx y! incy stream",
     "Queues a copy of n elements from x on the host to y on the device."},
    {"get_vector_async", "-", PLAIN | WIDE, EVERY_SO, "croc_api_get_vector_async", "n elem_size x incx y! incy stream",
     "Queues a copy of n elements from x on the device to y on the host."},
    {"set_matrix_async", "-", PLAIN | WIDE, EVERY_SO, "croc_api_set_matrix_async",
     "rows cols elem_size A lda B! ldb stream", "Queues a copy of A on the host to B on the device."},
    {"get_matrix_async", "-", PLAIN | WIDE, EVERY_SO, "croc_api_get_matrix_async",
     "rows cols elem_size A lda B! ldb stream", "Queues a copy of A on the device to B on the host."},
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
