/* MAGMA 2.7's dense API, as far as crocBLAS provides it. What is not declared does not exist. */
#ifndef MAGMA_V2_H
#define MAGMA_V2_H

#define MAGMA_API 2

#include "magma_auxiliary.h"
#include "magma_routines.h"
#include "magmablas.h"

#endif
