/* A handle's life, stream and modes. */
#include "handle.h"

#include "log.h"
#include "log_file.h"
#include "preload.h"
#include "setting.h"
#include "version.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum { EVERY_NUMERICAL_CHECK = 15 };

static void overrule_flag(rocblas_handle handle, const char *variable, rocblas_gemm_flags flag) {
    uint64_t is_set = 0;
    if (croc_read_setting(variable, 1, &is_set)) {
        *(is_set ? &handle->forced_flags : &handle->cleared_flags) |= flag;
    }
}

static void configure(rocblas_handle handle) {
    uint64_t allows_atomics = croc_allows_atomics_at_first();
    croc_read_setting("ROCBLAS_DEFAULT_ATOMICS_MODE", 1, &allows_atomics);
    handle->atomics_mode = allows_atomics ? rocblas_atomics_allowed : rocblas_atomics_not_allowed;
    uint64_t checks = 0;
    croc_read_setting("ROCBLAS_CHECK_NUMERICS", EVERY_NUMERICAL_CHECK, &checks);
    handle->check_numerics = (uint32_t)checks;
    overrule_flag(handle, "ROCBLAS_INTERNAL_FP16_ALT_IMPL", rocblas_gemm_flags_fp16_alt_impl);
    overrule_flag(handle, "ROCBLAS_INTERNAL_FP16_ALT_IMPL_RNZ", rocblas_gemm_flags_fp16_alt_impl_rnz);
    croc_workspace_configure(handle);
    croc_log_configure(handle);
}

void rocblas_shutdown(void) {
    croc_profile_flush();
}

void rocblas_abort(void) {
    rocblas_shutdown();
    abort();
}

rocblas_pointer_mode rocblas_pointer_to_mode(void *ptr) {
    croc_device *device = NULL;
    return croc_device_current(&device) == CROC_OK && croc_device_reaches(device, ptr) ? rocblas_pointer_mode_device
                                                                                       : rocblas_pointer_mode_host;
}

void rocblas_initialize(void) {
    croc_device *device = NULL;
    if (croc_device_current(&device) == CROC_OK) {
        croc_preload(device);
    }
}

rocblas_status rocblas_create_handle(rocblas_handle *handle) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    *handle = NULL;
    croc_device *device = NULL;
    croc_result result = croc_device_current(&device);
    if (result) {
        return croc_status_of(result);
    }
    *handle = calloc(1, sizeof **handle);
    if (!*handle) {
        return croc_status_of(croc_fail(CROC_NO_MEMORY, "out of host memory."));
    }
    croc_queue_open(&(*handle)->context.queue, device);
    configure(*handle);
    croc_log_trace(*handle, "create_handle");
    return rocblas_status_success;
}

rocblas_status rocblas_destroy_handle(rocblas_handle handle) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    croc_log_trace(handle, "destroy_handle");
    if (handle->attachment.release) {
        handle->attachment.release(handle->attachment.control);
    }
    croc_arena_close(&handle->workspace);
    croc_queue_close(&handle->context.queue);
    free(handle);
    return rocblas_status_success;
}

rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    croc_log_trace(handle, "set_stream,%#" PRIxPTR, (uintptr_t)stream);
    croc_result result = croc_arena_follow(&handle->workspace, stream);
    handle->context.queue.stream = stream;
    return croc_status_of(result);
}

/* As in rocBLAS, a mode that the device lacks is ignored, and reading the mode back tells. */
rocblas_status rocblas_set_math_mode(rocblas_handle handle, rocblas_math_mode math_mode) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    croc_catalog *catalog = NULL;
    croc_result result = CROC_OK;
    if (math_mode == rocblas_xf32_xdl_math_op) {
        result = croc_catalog_of(handle->context.queue.device, &catalog);
    }
    if (math_mode == rocblas_default_math || (catalog && catalog->layouts[CROC_XF32])) {
        handle->math_mode = math_mode;
    }
    croc_log_trace(handle, "set_math_mode,%u%s", math_mode, handle->math_mode == math_mode ? "" : ",is not supported");
    return croc_status_of(result);
}

rocblas_status rocblas_set_start_stop_events(rocblas_handle handle, hipEvent_t startEvent, hipEvent_t stopEvent) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    handle->start_event = startEvent;
    handle->stop_event = stopEvent;
    return rocblas_status_success;
}

rocblas_status rocblas_set_solution_fitness_query(rocblas_handle handle, double *fitness) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    handle->fitness = fitness;
    if (fitness) {
        *fitness = -DBL_MAX;
    }
    return rocblas_status_success;
}
