/* Copies between the host and the device. */
#include "rocblas_table.h"

const api_family rocblas_transfer_families[] = {
    {"set_vector", "-", "set_vector", "n elem_size x incx y! incy",
     "Copies n elements from x on the host to y on the device, and waits.", .forms = PLAIN | WITH_64},
    {"get_vector", "-", "get_vector", "n elem_size x incx y! incy",
     "Copies n elements from x on the device to y on the host, and waits.", .forms = PLAIN | WITH_64},
    {"set_matrix", "-", "set_matrix", "rows cols elem_size A lda B! ldb",
     "Copies A on the host to B on the device, and waits.", .forms = PLAIN | WITH_64},
    {"get_matrix", "-", "get_matrix", "rows cols elem_size A lda B! ldb",
     "Copies A on the device to B on the host, and waits.", .forms = PLAIN | WITH_64},
    {"set_vector_async", "-", "set_vector_async", "n elem_size x incx y! incy stream",
     "Queues a copy of n elements from x on the host to y on the device.", .forms = PLAIN | WITH_64},
    {"get_vector_async", "-", "get_vector_async", "n elem_size x incx y! incy stream",
     "Queues a copy of n elements from x on the device to y on the host.", .forms = PLAIN | WITH_64},
    {"set_matrix_async", "-", "set_matrix_async", "rows cols elem_size A lda B! ldb stream",
     "Queues a copy of A on the host to B on the device.", .forms = PLAIN | WITH_64},
    {"get_matrix_async", "-", "get_matrix_async", "rows cols elem_size A lda B! ldb stream",
     "Queues a copy of A on the device to B on the host.", .forms = PLAIN | WITH_64},
    {NULL},
};
