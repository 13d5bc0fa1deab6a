/* What the names that AMD's files take from rocblas_common.yaml stand for, where that file is absent. */
#ifndef BENCH_COMMON_ANCHORS_H
#define BENCH_COMMON_ANCHORS_H

typedef struct {
    char text[2048];
} anchor_text;

/* As YAML; empty for an unknown name. */
anchor_text common_anchor(const char *name);

#endif
