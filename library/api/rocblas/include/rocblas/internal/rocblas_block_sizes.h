/* The workgroup sizes of AMD's kernels, as far as rocSOLVER has used them to size the workspace that it passes, or to
 * name a template. crocBLAS's kernels do not depend on them. */
#ifndef ROCBLAS_BLOCK_SIZES_H
#define ROCBLAS_BLOCK_SIZES_H

/* Workspace. */
#define ROCBLAS_DOT_NB 512
#define ROCBLAS_IAMAX_NB 1024

/* Template arguments. The letters before a routine are its precisions. */
#define ROCBLAS_AXPY_NB 256
#define ROCBLAS_SCAL_NB 256
#define ROCBLAS_SDCTRSV_NB 64
#define ROCBLAS_ZTRSV_NB 32
#define ROCBLAS_SDZSYRK_NB 32
#define ROCBLAS_SDSYRK_BATCHED_NB 16
#define ROCBLAS_CHERK_NB 64
#define ROCBLAS_ZHERK_NB 128
#define ROCBLAS_HERK_BATCHED_NB 8
#define ROCBLAS_SSYR2K_NB 32
#define ROCBLAS_SDSYR2K_BATCHED_NB 16
#define ROCBLAS_HER2K_BATCHED_NB 8
#define ROCBLAS_SDTRMM_NB 32
#define ROCBLAS_CZTRMM_NB 16
#define ROCBLAS_TRSM_NB 128
#define ROCBLAS_TRTRI_NB 16

#endif
