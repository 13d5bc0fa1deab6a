/* The calls that hipBLASLt has from cuBLASLt. Their names differ only in the prefix. */
#ifndef BENCH_LT_SYMBOLS_H
#define BENCH_LT_SYMBOLS_H

/* Applies X to the bench's name for each, and to the libraries' without its prefix. */
#define LT_SYMBOLS(X)                                                                                                  \
    X(create, Create)                                                                                                  \
    X(destroy, Destroy)                                                                                                \
    X(create_descriptor, MatmulDescCreate)                                                                             \
    X(destroy_descriptor, MatmulDescDestroy)                                                                           \
    X(set_descriptor, MatmulDescSetAttribute)                                                                          \
    X(create_layout, MatrixLayoutCreate)                                                                               \
    X(destroy_layout, MatrixLayoutDestroy)                                                                             \
    X(set_layout, MatrixLayoutSetAttribute)                                                                            \
    X(create_preference, MatmulPreferenceCreate)                                                                       \
    X(destroy_preference, MatmulPreferenceDestroy)                                                                     \
    X(set_preference, MatmulPreferenceSetAttribute)                                                                    \
    X(heuristic, MatmulAlgoGetHeuristic)                                                                               \
    X(matmul, Matmul)

#endif
