/* Copies between the host and the device. */
#include "rocblas_table.h"

const api_family rocblas_transfer_families[] = {
    {"set_vector", "-", "copy_vector", "n elem_size x incx y! incy",
     "Copies n elements from x on the host to y on the device, and waits.", CROC_UPLOADS | CROC_WAITS,
     .forms = PLAIN | WITH_64},
    {"get_vector", "-", "copy_vector", "n elem_size x incx y! incy",
     "Copies n elements from x on the device to y on the host, and waits.", CROC_WAITS, .forms = PLAIN | WITH_64},
    {"set_matrix", "-", "copy_matrix", "rows cols elem_size A lda B! ldb",
     "Copies A on the host to B on the device, and waits.", CROC_UPLOADS | CROC_WAITS, .forms = PLAIN | WITH_64},
    {"get_matrix", "-", "copy_matrix", "rows cols elem_size A lda B! ldb",
     "Copies A on the device to B on the host, and waits.", CROC_WAITS, .forms = PLAIN | WITH_64},
    {"set_vector_async", "-", "copy_vector", "n elem_size x incx y! incy stream",
     "Queues a copy of n elements from x on the host to y on the device.", CROC_UPLOADS, .forms = PLAIN | WITH_64},
    {"get_vector_async", "-", "copy_vector", "n elem_size x incx y! incy stream",
     "Queues a copy of n elements from x on the device to y on the host.", .forms = PLAIN | WITH_64},
    {"set_matrix_async", "-", "copy_matrix", "rows cols elem_size A lda B! ldb stream",
     "Queues a copy of A on the host to B on the device.", CROC_UPLOADS, .forms = PLAIN | WITH_64},
    {"get_matrix_async", "-", "copy_matrix", "rows cols elem_size A lda B! ldb stream",
     "Queues a copy of A on the device to B on the host.", .forms = PLAIN | WITH_64},
    {NULL},
};
