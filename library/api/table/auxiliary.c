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
#define BLOCK "struct rocblas_device_malloc_base *"

#define GROUP_SHAPES(integer)                                                                                          \
    HANDLE ", const rocblas_operation *transa_array, const rocblas_operation *transb_array,\n    const " integer       \
           " *m_array, const " integer " *n_array, const " integer " *k_array,\n    "
#define GROUPED(element, integer)                                                                                      \
    GROUP_SHAPES(integer)                                                                                              \
    "const " element " *alpha_array, const " element " *const Aarray[], const " integer " *lda_array,\n    "           \
    "const " element " *const Barray[], const " integer " *ldb_array, const " element " *beta_array,\n    " element    \
    " *const Carray[], const " integer " *ldc_array, " integer " group_count, const " integer " *group_size"
#define GROUPED_EX(integer)                                                                                            \
    GROUP_SHAPES(integer)                                                                                              \
    "const void *alpha_array, const void *const Aarray[], rocblas_datatype a_type, const " integer                     \
    " *lda_array,\n    "                                                                                               \
    "const void *const Barray[], rocblas_datatype b_type, const " integer " *ldb_array, const void *beta_array,\n    " \
    "const void *const Carray[], rocblas_datatype c_type, const " integer " *ldc_array,\n    "                         \
    "void *const Darray[], rocblas_datatype d_type, const " integer " *ldd_array, " integer " group_count,\n    "      \
    "const " integer " *group_size, rocblas_datatype compute_type, rocblas_gemm_algo algo, uint32_t flags"
#define GROUPED_DOC                                                                                                    \
    "A batched GEMM for each group, of group_size problems. The matrices are device arrays of device pointers, "       \
    "group after group. The other arrays have an entry a group, and lie on the host, but for alpha_array and "         \
    "beta_array, which lie where the pointer mode says."

const api_function api_functions[] = {
    {"void", "initialize", "void", EVERY_SO,
     "Loads every kernel of the current device now, so that no later call waits for one."},
    {"void", "shutdown", "void", EVERY_SO, "Writes the profile log now, as the end of the program does."},
    {"ROCBLAS_NORETURN void", "abort", "void", EVERY_SO,
     "Writes the profile log, and aborts the program. The library itself never calls this."},
    {"rocblas_pointer_mode", "pointer_to_mode", "void *ptr", EVERY_SO,
     "The device mode if kernels can use this address as it is, and otherwise the host mode."},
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
    {STATUS, "set_batch_alpha_stride", HANDLE ", rocblas_stride alpha_stride", SO_5,
     "In device pointer mode, gives each problem its own alpha, this many elements apart, in the batched functions "
     "that say so. With 0, as at first, they share one."},
    {STATUS, "get_batch_alpha_stride", HANDLE ", rocblas_stride *alpha_stride", SO_5, "Reads the stride of alpha."},
    {STATUS, "set_batch_beta_stride", HANDLE ", rocblas_stride beta_stride", SO_5,
     "The same as rocblas_set_batch_alpha_stride, for beta."},
    {STATUS, "get_batch_beta_stride", HANDLE ", rocblas_stride *beta_stride", SO_5, "Reads the stride of beta."},
    {STATUS, "set_start_stop_events", HANDLE ", hipEvent_t startEvent, hipEvent_t stopEvent", EVERY_SO,
     "Has each later routine record these events before and after its work. NULL records none."},
    {STATUS, "set_solution_fitness_query", HANDLE ", double *fitness", EVERY_SO,
     "Until NULL is given, gemm and gemm_ex compute nothing, and write 0 here: no problem lies any distance from a "
     "tuned size, since a cost model chooses its kernel."},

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
    {STATUS, "set_optimal_device_memory_size_impl", HANDLE ", size_t count, ...", EVERY_SO,
     "In a size query, notes the need for a block of `count` pieces. Their sizes follow, each a size_t."},
    {STATUS, "device_malloc_alloc", HANDLE ", " BLOCK "*res, size_t count, ...", EVERY_SO,
     "Takes a block of `count` pieces from the workspace, for use on the handle's stream. Their sizes follow, each a "
     "size_t."},
    {"bool", "device_malloc_success", BLOCK "ptr", EVERY_SO, "Whether a block has its memory."},
    {STATUS, "device_malloc_ptr", BLOCK "ptr, void **res", EVERY_SO, "Gives the address of a block's only piece."},
    {STATUS, "device_malloc_get", BLOCK "ptr, size_t index, void **res", EVERY_SO,
     "Gives the address of one piece of a block, which is NULL if the piece is empty."},
    {STATUS, "device_malloc_free", BLOCK "ptr", EVERY_SO, "Gives a block back. Blocks may be freed in any order."},
    {"void", "device_malloc_set_default_memory_size", "size_t size", EVERY_SO,
     "Lets each call on this thread's next handle allocate this much workspace, if that is more than usual."},

    {"const char *", "status_to_string", "rocblas_status status", EVERY_SO, "The name of a status's enumerator."},
    {STATUS, "get_version_string", "char *buf, size_t len", EVERY_SO,
     "Writes the version of the API, then that of crocBLAS, to the len bytes at buf."},
    {STATUS, "get_version_string_size", "size_t *len", EVERY_SO,
     "Gives the bytes that the version string takes, its terminator included."},
    {STATUS, "get_commit_hash_string", "char *buf, size_t len", SO_5,
     "Writes the Git commit that crocBLAS was built from, or \"unknown\", to the len bytes at buf."},
    {STATUS, "get_commit_hash_string_size", "size_t *len", SO_5,
     "Gives the bytes that the commit's string takes, its terminator included."},

    {STATUS, "set_int8_type_for_hipblas", HANDLE ", rocblas_int8_type_for_hipblas int8_type", SO_0,
     "Sets what rocblas_query_int8_layout_flag answers."},
    {STATUS, "get_int8_type_for_hipblas", HANDLE ", rocblas_int8_type_for_hipblas *int8_type", SO_0,
     "Gives that setting."},
    {STATUS, "query_int8_layout_flag", HANDLE ", rocblas_gemm_flags *flag", SO_0,
     "Gives the flag that hipBLAS is to pass with 8-bit integers."},

    {STATUS, "sgemm_grouped_batched", GROUPED("float", "rocblas_int"), SO_5, GROUPED_DOC},
    {STATUS, "dgemm_grouped_batched", GROUPED("double", "rocblas_int"), SO_5, GROUPED_DOC},
    {STATUS, "gemm_grouped_batched_ex", GROUPED_EX("rocblas_int"), SO_5, GROUPED_DOC},
    {STATUS, "sgemm_grouped_batched_64", GROUPED("float", "int64_t"), SO_5, GROUPED_DOC},
    {STATUS, "dgemm_grouped_batched_64", GROUPED("double", "int64_t"), SO_5, GROUPED_DOC},
    {STATUS, "gemm_grouped_batched_ex_64", GROUPED_EX("int64_t"), SO_5, GROUPED_DOC},
    {.name = NULL},
};
