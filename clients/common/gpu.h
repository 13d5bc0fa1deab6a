/* Memory, streams, events and graphs on HIP or the CUDA driver, whichever has a device, or on the runtime that
 * CROCBLAS_RUNTIME names. A call that fails ends the program with a message, unless it says otherwise. */
#ifndef CLIENTS_GPU_H
#define CLIENTS_GPU_H

#include <stdbool.h>
#include <stddef.h>

/* Binds a runtime and selects device 0. Returns the number of devices, which is 0 if no runtime has one. */
int gpu_open(void);
void gpu_select(int device);
bool gpu_is_nvidia(void);
/* Hopper, whose matrix units keep 13 fraction bits of a sum of FP8 products. */
bool gpu_truncates_fp8_sums(void);
/* Then there are no graphs and no arrays of pointers, and crocblas_opencl_buffer finds a pointer's cl_mem. */
bool gpu_is_opencl(void);
/* The cl_command_queue of a stream, the null one too. */
void *gpu_opencl_queue(void *stream);
bool gpu_is_simulated(void);
/* Under gfxsim --estimate, which times large problems without computing them. */
bool gpu_only_estimates(void);
/* Otherwise the simulator's events tell how long the host took. */
bool gpu_times_are_modelled(void);
size_t gpu_l2_bytes(void);
int gpu_compute_units(void);
size_t gpu_available_bytes(void);

/* Null for 0 bytes. */
void *gpu_allocate(size_t bytes);
/* Memory that moves between the host and the device. OpenCL has none. */
void *gpu_allocate_managed(size_t bytes);
void gpu_free(void *memory);

/* These are ordered with the work of every stream. */
void gpu_upload(void *device, const void *host, size_t bytes);
void gpu_download(void *host, const void *device, size_t bytes);
void gpu_copy(void *to, const void *from, size_t bytes);
void gpu_fill(void *device, unsigned char value, size_t bytes);

/* Waits for the device. Returns null, or the name of the error, so that the caller can say what was running. */
const char *gpu_finish(void);

void *gpu_stream_create(void);
void gpu_stream_destroy(void *stream);

/* A kernel that does nothing, and its launch with no arguments. On NVIDIA only, whose driver compiles text. */
void *gpu_empty_kernel(void);
void gpu_launch(void *kernel, void *stream);

void *gpu_event_create(void);
void gpu_event_record(void *event, void *stream);
/* Both events must have passed. */
double gpu_microseconds_between(void *start, void *stop);
void gpu_event_destroy(void *event);

/* Capture is in the global mode, which forbids the most. Its end returns a graph that is ready to launch. */
void gpu_capture_begin(void *stream);
void *gpu_capture_end(void *stream);
void gpu_graph_launch(void *graph, void *stream);
void gpu_graph_destroy(void *graph);

#endif
