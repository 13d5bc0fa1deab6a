/* CUDA's opaque CUtensorMap, which describes an array to the TMA unit. */
#ifndef CROC_TENSOR_MAP_H
#define CROC_TENSOR_MAP_H

#include <stdint.h>

typedef struct {
    _Alignas(64) uint64_t words[16];
} croc_tensor_map;

#endif
