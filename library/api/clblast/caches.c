/* The calls that are not routines: the cache's, and OverrideParameters. */
#include "call.h"
#include "preload.h"

#include <string.h>

pthread_rwlock_t face_cache_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

CLBlastStatusCode CLBlastClearCache(void) {
    pthread_rwlock_wrlock(&face_cache_lock);
    croc_opencl_forget();
    pthread_rwlock_unlock(&face_cache_lock);
    return CLBlastSuccess;
}

CLBlastStatusCode CLBlastFillCache(cl_device_id device) {
    if (!device) {
        return (CLBlastStatusCode)CL_INVALID_DEVICE;
    }
    pthread_rwlock_rdlock(&face_cache_lock);
    croc_device *found = NULL;
    croc_result result = croc_opencl_any_device(device, &found);
    if (found) {
        result = croc_preload(found);
        croc_opencl_let_go(found);
    }
    pthread_rwlock_unlock(&face_cache_lock);
    return face_status_of(result);
}

#define DIRECT "KWID MDIMAD MDIMCD NDIMBD NDIMCD PADA PADB VWMD VWND WGD"

/* CLBlast's kernels, and the parameters that an override of each must have. */
static const struct {
    const char *name, *parameters;
} kernels[] = {
    {"Copy", "COPY_DIMX COPY_DIMY COPY_VW COPY_WPT"},
    {"GemmRoutine", "XGEMM_MIN_INDIRECT_SIZE"},
    {"Invert", "INTERNAL_BLOCK_SIZE LOCALPAD TMMWGSX TMMWGSY"},
    {"Pad", "PAD_DIMX PAD_DIMY PAD_WPTX PAD_WPTY"},
    {"Padtranspose", "PADTRA_PAD PADTRA_TILE PADTRA_WPT"},
    {"Transpose", "TRA_DIM TRA_PAD TRA_SHUFFLE TRA_WPT"},
    {"TrsvRoutine", "TRSV_BLOCK_SIZE"},
    {"Xaxpy", "VW WGS WPT"},
    {"Xconvgemm", DIRECT},
    {"Xdot", "WGS1 WGS2"},
    {"Xgemm", "GEMMK KREG KWG KWI MDIMA MDIMC MWG NDIMB NDIMC NWG SA SB STRM STRN VWM VWN"},
    {"XgemmDirect", DIRECT},
    {"Xgemv", "WGS1 WPT1"},
    {"XgemvFast", "VW2 WGS2 WPT2"},
    {"XgemvFastRot", "VW3 WGS3 WPT3"},
    {"Xger", "WGS1 WGS2 WPT"},
};

static bool has_all(const char *needed, size_t count, const char *const names[]) {
    while (*needed) {
        size_t length = strcspn(needed, " "), i = 0;
        while (i < count && !(names[i] && strlen(names[i]) == length && memcmp(names[i], needed, length) == 0)) {
            i++;
        }
        if (i == count) {
            return false;
        }
        needed += length + (needed[length] == ' ');
    }
    return true;
}

static bool is_precision(CLBlastPrecision precision) {
    return precision == CLBlastPrecisionHalf || precision == CLBlastPrecisionSingle ||
           precision == CLBlastPrecisionDouble || precision == CLBlastPrecisionComplexSingle ||
           precision == CLBlastPrecisionComplexDouble;
}

/* Programs that load a tuning file treat any status as fatal, so a well-formed override succeeds. */
CLBlastStatusCode CLBlastOverrideParameters(cl_device_id device, const char *kernel_name, CLBlastPrecision precision,
                                            size_t num_parameters, const char **parameters_names,
                                            const size_t *parameters_values) {
    static atomic_bool has_warned;
    if (!device) {
        return (CLBlastStatusCode)CL_INVALID_DEVICE;
    }
    if (!kernel_name || !is_precision(precision) || (num_parameters && (!parameters_names || !parameters_values))) {
        return CLBlastInvalidValue;
    }
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if (strcmp(kernel_name, kernels[i].name) != 0) {
            continue;
        }
        if (!has_all(kernels[i].parameters, num_parameters, parameters_names)) {
            return CLBlastMissingOverrideParameter;
        }
        if (!atomic_exchange(&has_warned, true)) {
            croc_fail(CROC_OK, "parameters for CLBlast's kernels have no effect on this library's. Tune its GEMM with "
                               "rocblas-gemm-tune.");
        }
        return CLBlastSuccess;
    }
    return CLBlastInvalidOverrideKernel;
}
