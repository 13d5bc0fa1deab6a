/* How a family differs from the rest in what happens around its core. Those of the logs follow rocBLAS's own. */
#ifndef CROC_HABITS_H
#define CROC_HABITS_H

typedef enum {
    CROC_STRIDES_SCALARS = 1 << 0,  /* the handle's strides of alpha and beta apply to its batches */
    CROC_ONLY_ASKS = 1 << 1,        /* it computes nothing, and so is neither logged nor checked */
    CROC_PROFILES_SCALARS = 1 << 2, /* its profile has the scalars, after the types */
    CROC_ROTATES = 1 << 3,          /* alpha and beta are a cosine and a sine, which are logged as addresses */
    CROC_OVERWRITES_Y = 1 << 4,
    CROC_TAKES_NUMBERS = 1 << 5,  /* each operand is one number, or five, and lies where the pointer mode says */
    CROC_LOGS_EACH_TYPE = 1 << 6, /* where others give one precision */
    CROC_LOGS_LDA_FIRST = 1 << 7, /* before the increments */
    CROC_LOGS_HOST_MODE = 1 << 8, /* in device pointer mode it has no bench line, and its trace has no scalar */
    CROC_LOGGED_M = 1 << 9        /* in librocblas.so.0, whose rocBLAS calls its order m */
} croc_habit;

#endif
