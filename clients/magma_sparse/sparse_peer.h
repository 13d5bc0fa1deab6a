/* cuSPARSE's CSR product, loaded at run time. A call that fails ends the program. */
#ifndef CLIENTS_SPARSE_PEER_H
#define CLIENTS_SPARSE_PEER_H

#include "problems.h"

enum { PEER_ALGORITHMS = 3 };

extern const char *const peer_algorithm_names[PEER_ALGORITHMS];

/* y = A * x, with all of them on the device. */
typedef struct {
    element_type type;
    int algorithm;
    void *a, *x, *y, *buffer;
} peer_product;

/* Returns the library's version. */
int peer_open(void *stream);
void peer_close(void);

/* The peer may analyse the matrix here, where it is not timed. */
peer_product peer_prepare(int algorithm, const host_csr *on_device, int32_t entries, void *x, void *y);
void peer_multiply(const peer_product *product);
void peer_release(const peer_product *product);

#endif
