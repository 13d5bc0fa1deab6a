/* Devices, queues, memory and transfers. Nothing here aborts: a failure prints a line on stderr. */
#ifndef MAGMA_AUXILIARY_H
#define MAGMA_AUXILIARY_H

#include "magma_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Binds HIP or CUDA, or says why it cannot. Until the magma_finalize that matches the first magma_init, the library
 * keeps its workspace between calls. */
MAGMA_EXPORT magma_int_t magma_init(void);
MAGMA_EXPORT magma_int_t magma_finalize(void);

/* The version of MAGMA that this library stands for. Any pointer may be null. */
MAGMA_EXPORT void magma_version(magma_int_t *major, magma_int_t *minor, magma_int_t *micro);

/* Prints the versions, the runtime and the devices on stdout. */
MAGMA_EXPORT void magma_print_environment(void);

/* Seconds since 1970. The second form waits for the queue first. */
MAGMA_EXPORT real_Double_t magma_wtime(void);
MAGMA_EXPORT real_Double_t magma_sync_wtime(magma_queue_t queue);

/* Says on stderr that a routine failed. `minus_info` is a bad argument's position, or an error code negated. */
MAGMA_EXPORT void magma_xerbla(const char *routine, magma_int_t minus_info);

/* Explains an error code, or a value of info. */
MAGMA_EXPORT const char *magma_strerror(magma_int_t error);

/* Lists at most `room` devices. */
MAGMA_EXPORT void magma_getdevices(magma_device_t *devices, magma_int_t room, magma_int_t *count);

/* How many devices the user asks for: 1, or MAGMA_NUM_GPUS as far as there are that many. */
MAGMA_EXPORT magma_int_t magma_num_gpus(void);

/* The calling thread's device, which is also that of HIP or CUDA. */
MAGMA_EXPORT void magma_getdevice(magma_device_t *device);
MAGMA_EXPORT void magma_setdevice(magma_device_t device);

/* Of the current device: 900 for sm_90, 942 for gfx942, and 0 after a failure. */
MAGMA_EXPORT magma_int_t magma_getdevice_arch(void);

/* The current device's compute units. */
MAGMA_EXPORT magma_int_t magma_getdevice_multiprocessor_count(void);

/* Makes the device current, and gives a queue on a new stream that orders with the null stream, or null after a
 * failure. One thread at a time may use a queue. Every routine takes a null queue for the current device's null stream.
 */
MAGMA_EXPORT void magma_queue_create(magma_device_t device, magma_queue_t *queue);

/* These are hipStream_t and cudaStream_t. */
struct ihipStream_t;
struct CUstream_st;

/* The same on a stream that stays the caller's. The vendor's handles are not used, and may be null. */
MAGMA_EXPORT void magma_queue_create_from_hip(magma_device_t device, struct ihipStream_t *stream, void *blas_handle,
                                              void *sparse_handle, magma_queue_t *queue);
MAGMA_EXPORT void magma_queue_create_from_cuda(magma_device_t device, struct CUstream_st *stream, void *blas_handle,
                                               void *sparse_handle, magma_queue_t *queue);

/* What is queued still runs. */
MAGMA_EXPORT void magma_queue_destroy(magma_queue_t queue);

/* Waits for all that is queued. */
MAGMA_EXPORT void magma_queue_sync(magma_queue_t queue);

/* Where the queue's work goes. */
MAGMA_EXPORT magma_int_t magma_queue_get_device(magma_queue_t queue);
MAGMA_EXPORT struct ihipStream_t *magma_queue_get_hip_stream(magma_queue_t queue);
MAGMA_EXPORT struct CUstream_st *magma_queue_get_cuda_stream(magma_queue_t queue);

/* An event of the current device's runtime, or null after a failure. An untimed one costs less. */
MAGMA_EXPORT void magma_event_create(magma_event_t *event);
MAGMA_EXPORT void magma_event_create_untimed(magma_event_t *event);
MAGMA_EXPORT void magma_event_destroy(magma_event_t event);

/* Makes the event stand for all that is queued so far. */
MAGMA_EXPORT void magma_event_record(magma_event_t event, magma_queue_t queue);

/* The host, or else the queue's later work, waits for the event. */
MAGMA_EXPORT void magma_event_sync(magma_event_t event);
MAGMA_EXPORT void magma_queue_wait_event(magma_queue_t queue, magma_event_t event);

/* Memory on the current device, on the host, and pinned on the host. Even 0 bytes get an address. A shortage gives
 * null, and MAGMA_ERR_DEVICE_ALLOC or MAGMA_ERR_HOST_ALLOC with no message. */
MAGMA_EXPORT magma_int_t magma_malloc(magma_ptr *memory, size_t bytes);
MAGMA_EXPORT magma_int_t magma_malloc_cpu(void **memory, size_t bytes);
MAGMA_EXPORT magma_int_t magma_malloc_pinned(void **memory, size_t bytes);

/* Each frees its own kind of memory, and takes null. */
MAGMA_EXPORT magma_int_t magma_free(magma_ptr memory);
MAGMA_EXPORT magma_int_t magma_free_cpu(void *memory);
MAGMA_EXPORT magma_int_t magma_free_pinned(void *memory);

/* The current device's memory. */
MAGMA_EXPORT magma_int_t magma_mem_info(size_t *free_bytes, size_t *total_bytes);

/* The free bytes on the queue's device. */
MAGMA_EXPORT size_t magma_mem_size(magma_queue_t queue);

/* Gives bytes on the device one value. */
MAGMA_EXPORT magma_int_t magma_memset(void *memory, int value, size_t bytes);
MAGMA_EXPORT magma_int_t magma_memset_async(void *memory, int value, size_t bytes, magma_queue_t queue);

/* Transfers: "set" to the device, "get" from it, and "copy" within it. A step is a vector's increment, which must be
 * positive, or a matrix's leading dimension. All but the _async forms wait for the queue. */
MAGMA_EXPORT void magma_setvector(magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_step,
                                  void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_getvector(magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_step,
                                  void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_copyvector(magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_step,
                                   void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_setmatrix(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from,
                                  magma_int_t from_step, void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_getmatrix(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from,
                                  magma_int_t from_step, void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_copymatrix(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from,
                                   magma_int_t from_step, void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_setvector_async(magma_int_t n, magma_int_t element_bytes, const void *from,
                                        magma_int_t from_step, void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_getvector_async(magma_int_t n, magma_int_t element_bytes, const void *from,
                                        magma_int_t from_step, void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_copyvector_async(magma_int_t n, magma_int_t element_bytes, const void *from,
                                         magma_int_t from_step, void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_setmatrix_async(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from,
                                        magma_int_t from_step, void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_getmatrix_async(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from,
                                        magma_int_t from_step, void *to, magma_int_t to_step, magma_queue_t queue);
MAGMA_EXPORT void magma_copymatrix_async(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from,
                                         magma_int_t from_step, void *to, magma_int_t to_step, magma_queue_t queue);

/* Prints a matrix from the host or the device on stdout, in MATLAB's syntax. */
MAGMA_EXPORT void magma_sprint(magma_int_t m, magma_int_t n, const float *A, magma_int_t lda);
MAGMA_EXPORT void magma_sprint_gpu(magma_int_t m, magma_int_t n, const float *dA, magma_int_t ldda,
                                   magma_queue_t queue);
MAGMA_EXPORT void magma_dprint(magma_int_t m, magma_int_t n, const double *A, magma_int_t lda);
MAGMA_EXPORT void magma_dprint_gpu(magma_int_t m, magma_int_t n, const double *dA, magma_int_t ldda,
                                   magma_queue_t queue);
MAGMA_EXPORT void magma_cprint(magma_int_t m, magma_int_t n, const magmaFloatComplex *A, magma_int_t lda);
MAGMA_EXPORT void magma_cprint_gpu(magma_int_t m, magma_int_t n, const magmaFloatComplex *dA, magma_int_t ldda,
                                   magma_queue_t queue);
MAGMA_EXPORT void magma_zprint(magma_int_t m, magma_int_t n, const magmaDoubleComplex *A, magma_int_t lda);
MAGMA_EXPORT void magma_zprint_gpu(magma_int_t m, magma_int_t n, const magmaDoubleComplex *dA, magma_int_t ldda,
                                   magma_queue_t queue);

/* From LAPACK's letter, in either case. An unknown one gets a message and the first option, but that any third letter
 * for uplo is MagmaFull. */
MAGMA_EXPORT magma_bool_t magma_bool_const(char letter);
MAGMA_EXPORT magma_order_t magma_order_const(char letter);
MAGMA_EXPORT magma_trans_t magma_trans_const(char letter);
MAGMA_EXPORT magma_uplo_t magma_uplo_const(char letter);
MAGMA_EXPORT magma_diag_t magma_diag_const(char letter);
MAGMA_EXPORT magma_side_t magma_side_const(char letter);
MAGMA_EXPORT magma_norm_t magma_norm_const(char letter);
MAGMA_EXPORT magma_dist_t magma_dist_const(char letter);
MAGMA_EXPORT magma_sym_t magma_sym_const(char letter);
MAGMA_EXPORT magma_pack_t magma_pack_const(char letter);
MAGMA_EXPORT magma_vec_t magma_vec_const(char letter);
MAGMA_EXPORT magma_range_t magma_range_const(char letter);
MAGMA_EXPORT magma_vect_t magma_vect_const(char letter);
MAGMA_EXPORT magma_direct_t magma_direct_const(char letter);
MAGMA_EXPORT magma_storev_t magma_storev_const(char letter);

/* To a string for LAPACK, which is empty for an option that LAPACK lacks. */
MAGMA_EXPORT const char *lapack_const_str(int option);

/* x / y, and x itself, rounded up to a whole number of y. */
MAGMA_INLINE magma_int_t magma_ceildiv(magma_int_t x, magma_int_t y) {
    return x / y + (x % y > 0);
}

MAGMA_INLINE magma_int_t magma_roundup(magma_int_t x, magma_int_t y) {
    return magma_ceildiv(x, y) * y;
}

/* To a letter for LAPACKE. */
static inline char lapacke_const(int option) {
    return *lapack_const_str(option);
}

/* The forms for each type: magma_dmalloc, magma_zsetmatrix, lapack_trans_const and their kin. */
#include "magma_typed.inc"

#ifdef __cplusplus
}
#endif

#endif
