#include "call.h"

#include "parameters.h"

#include <stdlib.h>
#include <string.h>

#define DIRECT                                                                                                         \
    {{"KWID", 1}, {"MDIMAD", 8}, {"MDIMCD", 8}, {"NDIMBD", 8}, {"NDIMCD", 8},                                          \
     {"PADA", 1}, {"PADB", 1},   {"VWMD", 1},   {"VWND", 1},   {"WGD", 16}}

/* A program may save what it retrieves, so these are values that CLBlast itself can run: workgroups of at most 64, and
 * no vectors. */
static const face_kernel presets[] = {
    {"Copy", {{"COPY_DIMX", 8}, {"COPY_DIMY", 8}, {"COPY_VW", 1}, {"COPY_WPT", 1}}},
    {"GemmRoutine", {{"XGEMM_MIN_INDIRECT_SIZE", 512}}},
    {"Invert", {{"INTERNAL_BLOCK_SIZE", 16}, {"LOCALPAD", 0}, {"TMMWGSX", 4}, {"TMMWGSY", 4}}},
    {"Pad", {{"PAD_DIMX", 8}, {"PAD_DIMY", 8}, {"PAD_WPTX", 1}, {"PAD_WPTY", 1}}},
    {"Padtranspose", {{"PADTRA_PAD", 0}, {"PADTRA_TILE", 8}, {"PADTRA_WPT", 1}}},
    {"Transpose", {{"TRA_DIM", 8}, {"TRA_PAD", 0}, {"TRA_SHUFFLE", 0}, {"TRA_WPT", 1}}},
    {"TrsvRoutine", {{"TRSV_BLOCK_SIZE", 32}}},
    {"Xaxpy", {{"VW", 1}, {"WGS", 64}, {"WPT", 1}}},
    {"Xconvgemm", DIRECT},
    {"Xdot", {{"WGS1", 64}, {"WGS2", 64}}},
    /* clang-format off */
    {"Xgemm", {{"GEMMK", 0}, {"KREG", 1}, {"KWG", 16}, {"KWI", 2}, {"MDIMA", 8}, {"MDIMC", 8}, {"MWG", 32},
               {"NDIMB", 8}, {"NDIMC", 8}, {"NWG", 32}, {"SA", 0}, {"SB", 0}, {"STRM", 0}, {"STRN", 0}, {"VWM", 1},
               {"VWN", 1}}},
    /* clang-format on */
    {"XgemmDirect", DIRECT},
    {"Xgemv", {{"WGS1", 64}, {"WPT1", 1}}},
    {"XgemvFast", {{"VW2", 1}, {"WGS2", 64}, {"WPT2", 1}}},
    {"XgemvFastRot", {{"VW3", 1}, {"WGS3", 16}, {"WPT3", 8}}},
    {"Xger", {{"WGS1", 8}, {"WGS2", 8}, {"WPT", 1}}},
};

typedef struct override {
    cl_device_id device;
    CLBlastPrecision precision;
    face_kernel kernel;
    struct override *next;
} override;

static pthread_mutex_t overrides_lock = PTHREAD_MUTEX_INITIALIZER;
static override *overrides;

/* Under overrides_lock. The link to it, or else the list's last. */
static override **link_to(cl_device_id device, const char *name, CLBlastPrecision precision) {
    override **link = &overrides;
    while (*link &&
           ((*link)->device != device || (*link)->precision != precision || strcmp((*link)->kernel.name, name) != 0)) {
        link = &(*link)->next;
    }
    return link;
}

static bool is_precision(CLBlastPrecision precision) {
    return precision == CLBlastPrecisionHalf || precision == CLBlastPrecisionSingle ||
           precision == CLBlastPrecisionDouble || precision == CLBlastPrecisionComplexSingle ||
           precision == CLBlastPrecisionComplexDouble;
}

CLBlastStatusCode face_retrieve(cl_device_id device, const char *name, CLBlastPrecision precision,
                                face_kernel *kernel) {
    if (!device) {
        return (CLBlastStatusCode)CL_INVALID_DEVICE;
    }
    if (!name || !is_precision(precision)) {
        return CLBlastInvalidValue;
    }
    for (size_t i = 0; i < sizeof presets / sizeof *presets; i++) {
        if (strcmp(name, presets[i].name) == 0) {
            pthread_mutex_lock(&overrides_lock);
            const override *latest = *link_to(device, name, precision);
            *kernel = latest ? latest->kernel : presets[i];
            pthread_mutex_unlock(&overrides_lock);
            return CLBlastSuccess;
        }
    }
    return CLBlastDatabaseError;
}

static void warn_once(void) {
    static atomic_bool has_warned;
    if (!atomic_exchange(&has_warned, true)) {
        croc_fail(CROC_OK, "parameters for CLBlast's kernels have no effect on this library's, and are not tuned. Tune "
                           "its GEMM with rocblas-gemm-tune.");
    }
}

CLBlastStatusCode face_retrieve_untuned(const cl_command_queue *queue, const char *name, CLBlastPrecision precision,
                                        face_kernel *kernel) {
    if (!queue || !*queue) {
        return CLBlastInvalidCommandQueue;
    }
    cl_device_id device = NULL;
    CLBlastStatusCode status = face_status_of(croc_opencl_id_of(*queue, &device));
    warn_once();
    return status ? status : face_retrieve(device, name, precision, kernel);
}

static bool take_values(face_kernel *kernel, size_t count, const char *const names[], const size_t values[]) {
    for (size_t needed = 0; kernel->parameters[needed].name; needed++) {
        size_t i = 0;
        while (i < count && !(names[i] && strcmp(names[i], kernel->parameters[needed].name) == 0)) {
            i++;
        }
        if (i == count) {
            return false;
        }
        kernel->parameters[needed].value = values[i];
    }
    return true;
}

/* Programs that load a tuning file treat any status as fatal, so a well-formed override succeeds. */
CLBlastStatusCode CLBlastOverrideParameters(cl_device_id device, const char *kernel_name, CLBlastPrecision precision,
                                            size_t num_parameters, const char **parameters_names,
                                            const size_t *parameters_values) {
    if (num_parameters && (!parameters_names || !parameters_values)) {
        return CLBlastInvalidValue;
    }
    face_kernel kernel;
    CLBlastStatusCode status = face_retrieve(device, kernel_name, precision, &kernel);
    if (status) {
        return status == CLBlastDatabaseError ? CLBlastInvalidOverrideKernel : status;
    }
    if (!take_values(&kernel, num_parameters, parameters_names, parameters_values)) {
        return CLBlastMissingOverrideParameter;
    }
    warn_once();
    pthread_mutex_lock(&overrides_lock);
    override **link = link_to(device, kernel.name, precision);
    override *kept = *link = *link ? *link : calloc(1, sizeof **link);
    if (kept) {
        *kept = (override){device, precision, kernel, kept->next};
    }
    pthread_mutex_unlock(&overrides_lock);
    return kept ? CLBlastSuccess : CLBlastOpenCLOutOfHostMemory;
}
