/* A handle's life, stream and modes. */
#include "handle.h"

#include "log.h"
#include "log_file.h"
#include "preload.h"
#include "version.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum { EVERY_NUMERICAL_CHECK = 15 };

bool croc_read_setting(const char *variable, uint64_t most, uint64_t *value) {
    const char *text = getenv(variable);
    if (!text || !*text) {
        return false;
    }
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(text, &end, 0);
    if (!isdigit((unsigned char)*text) || *end || errno || number > most) {
        croc_fail(CROC_FAILED, "%s is '%s', and is ignored. Give a whole number from 0 to %" PRIu64 ".", variable, text,
                  most);
        return false;
    }
    *value = number;
    return true;
}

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
    croc_blocks_abandon(handle);
    croc_queue_close(&handle->context.queue);
    free(handle);
    return rocblas_status_success;
}

rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    croc_log_trace(handle, "set_stream,%#" PRIxPTR, (uintptr_t)stream);
    croc_result result = stream == handle->context.queue.stream ? CROC_OK : croc_blocks_move(handle, stream);
    handle->context.queue.stream = stream;
    return croc_status_of(result);
}

rocblas_status rocblas_get_stream(rocblas_handle handle, hipStream_t *stream) {
    rocblas_status status = croc_check_getter(handle, stream);
    if (!status) {
        *stream = handle->context.queue.stream;
        croc_log_trace(handle, "get_stream,%#" PRIxPTR, (uintptr_t)*stream);
    }
    return status;
}

rocblas_status rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode pointer_mode) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    croc_log_trace(handle, "set_pointer_mode,%u", pointer_mode);
    handle->pointer_mode = pointer_mode;
    return rocblas_status_success;
}

rocblas_status rocblas_get_pointer_mode(rocblas_handle handle, rocblas_pointer_mode *pointer_mode) {
    rocblas_status status = croc_check_getter(handle, pointer_mode);
    if (!status) {
        *pointer_mode = handle->pointer_mode;
        croc_log_trace(handle, "get_pointer_mode,%u", *pointer_mode);
    }
    return status;
}

rocblas_status rocblas_set_atomics_mode(rocblas_handle handle, rocblas_atomics_mode atomics_mode) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    croc_log_trace(handle, "set_atomics_mode,%s", croc_atomics_name(atomics_mode));
    handle->atomics_mode = atomics_mode;
    return rocblas_status_success;
}

rocblas_status rocblas_get_atomics_mode(rocblas_handle handle, rocblas_atomics_mode *atomics_mode) {
    rocblas_status status = croc_check_getter(handle, atomics_mode);
    if (!status) {
        *atomics_mode = handle->atomics_mode;
        croc_log_trace(handle, "get_atomics_mode,%s", croc_atomics_name(*atomics_mode));
    }
    return status;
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

rocblas_status rocblas_get_math_mode(rocblas_handle handle, rocblas_math_mode *math_mode) {
    rocblas_status status = croc_check_getter(handle, math_mode);
    if (!status) {
        *math_mode = handle->math_mode;
        croc_log_trace(handle, "get_math_mode,%u", *math_mode);
    }
    return status;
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
