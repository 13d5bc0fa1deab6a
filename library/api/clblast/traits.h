/* What sets a routine apart from the others of its core. The table names these, and the wrappers pass them on. */
#ifndef CROC_CLBLAST_TRAITS_H
#define CROC_CLBLAST_TRAITS_H

typedef enum {
    FACE_BAND = 1,
    FACE_PACKED = 2,
    FACE_SYMMETRIC = 4,
    FACE_HERMITIAN = 8,
    FACE_CONJUGATE = 16,
    FACE_BATCHED = 32,    /* each problem has its own offsets and scalars */
    FACE_REAL_ALPHA = 64, /* whatever the operands are */
    FACE_REAL_BETA = 128,
    FACE_WIDENS = 256 /* it runs on copies of halves in single precision: its kernels take none, or it has two passes */
} face_trait;

#endif
