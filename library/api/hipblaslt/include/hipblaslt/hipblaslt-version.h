/* The hipBLASLt that these headers and the library stand for. */
#ifndef HIPBLASLT_VERSION_H
#define HIPBLASLT_VERSION_H

#define HIPBLASLT_VERSION_MAJOR 1
#define HIPBLASLT_VERSION_MINOR 2
#define HIPBLASLT_VERSION_PATCH 2
#define HIPBLASLT_VERSION_TWEAK crocblas

#endif
