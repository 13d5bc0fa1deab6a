/* The cores of the convolution routines. The call's k counts channels, and its n kernels. */
#include "convolution.h"
#include "job.h"

/* A kernel that is longer than the padded image still has one window, as in CLBlast. */
static croc_window_axis axis_of(face_job *job, const face_axis *given) {
    size_t padded = croc_size_plus(given->pixels, croc_size_times(given->padding, 2));
    size_t reach = croc_size_plus(croc_size_times(given->taps - 1, given->dilation), 1);
    if (!given->pixels || !given->taps || !given->stride || !given->dilation ||
        (padded | reach | given->stride | given->dilation) > INT32_MAX) {
        face_refuse(job, CLBlastInvalidDimension);
        return (croc_window_axis){0};
    }
    size_t windows = padded < reach ? 1 : (padded - reach) / given->stride + 1;
    return (croc_window_axis){(uint32_t)given->pixels, (uint32_t)given->taps,     (uint32_t)given->padding,
                              (uint32_t)given->stride, (uint32_t)given->dilation, (uint32_t)windows};
}

static croc_windows windows_of(face_job *job, const face_call *call) {
    return (croc_windows){axis_of(job, &call->down), axis_of(job, &call->across), call->blas.k,
                          call->kernel_mode == CLBlastKernelModeConvolution};
}

/* `count` matrices with no gaps in or between them. */
static croc_matrix block_of(face_job *job, croc_role role, face_blame blame, size_t rows, size_t columns,
                            int64_t count) {
    face_locate(job, role, blame, croc_size_times(croc_size_times(rows, columns), (size_t)count), 1);
    const croc_blas_operand *operand = &job->blas.operands[role];
    croc_matrix block = croc_matrix_at((uintptr_t)operand->pointer, operand->type, job->status ? 0 : (int64_t)rows,
                                       job->status ? 0 : (int64_t)columns);
    block.view.at.offset = operand->offset_bytes;
    return block;
}

static croc_matrix images_of(face_job *job, const face_call *call) {
    return block_of(job, CROC_A, FACE_A, call->down.pixels * call->across.pixels, (size_t)call->blas.k,
                    call->blas.batch_count);
}

static size_t count_of(const croc_windows *windows) {
    return (size_t)windows->down.windows * windows->across.windows;
}

static size_t taps_of(const face_call *call) {
    return croc_size_times(call->down.taps * call->across.taps, (size_t)call->blas.k);
}

static croc_result rearrange(face_job *job, const face_call *call, bool folds) {
    const croc_windows windows = windows_of(job, call);
    const croc_matrix image = images_of(job, call);
    const croc_matrix unfolded = block_of(job, CROC_B, FACE_B, count_of(&windows), taps_of(call), 1);
    return job->status ? CROC_OK : (folds ? croc_col2im : croc_im2col)(job->context, 1, &windows, &image, &unfolded);
}

croc_result face_im2col(face_job *job, const face_call *call) {
    return rearrange(job, call, false);
}

croc_result face_col2im(face_job *job, const face_call *call) {
    return rearrange(job, call, true);
}

croc_result face_convgemm(face_job *job, const face_call *call) {
    const croc_windows windows = windows_of(job, call);
    const croc_matrix images = images_of(job, call);
    croc_matrix weights = block_of(job, CROC_B, FACE_B, taps_of(call), (size_t)call->blas.n, 1);
    const croc_matrix results =
        block_of(job, CROC_C, FACE_C, count_of(&windows), (size_t)call->blas.n, call->blas.batch_count);
    weights.view.at.batch_stride = 0;
    return job->status ? CROC_OK
                       : croc_convolve(job->context, call->blas.batch_count, &windows, &images, &weights, &results);
}
