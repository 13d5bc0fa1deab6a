/* Families that only the oldest or the newest library has. */
#include "api_table.h"

#include <stddef.h>

const api_family api_versioned_families[] = {
    {.name = NULL},
};
