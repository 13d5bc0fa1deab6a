/* The functions of Netlib's library that take no array. */
#include "call.h"

#include <math.h>

NETLIB_EXPORT int lsame_(const char *first, const char *second) {
    return netlib_upper(*first) == netlib_upper(*second);
}

NETLIB_EXPORT float scabs1_(const float number[2]) {
    return fabsf(number[0]) + fabsf(number[1]);
}

NETLIB_EXPORT double dcabs1_(const double number[2]) {
    return fabs(number[0]) + fabs(number[1]);
}

NETLIB_EXPORT float cblas_scabs1(const float number[2]) {
    return scabs1_(number);
}

NETLIB_EXPORT double cblas_dcabs1(const double number[2]) {
    return dcabs1_(number);
}

NETLIB_EXPORT void scabs1sub_(const float number[2], float *value) {
    *value = scabs1_(number);
}

NETLIB_EXPORT void dcabs1sub_(const double number[2], double *value) {
    *value = dcabs1_(number);
}
