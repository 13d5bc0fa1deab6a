/* The rocBLAS API as data. */
#ifndef CROC_ROCBLAS_TABLE_H
#define CROC_ROCBLAS_TABLE_H

#include "rocblas_traits.h"
#include "table.h"

/* The header declares what the newest library has. */
enum { SO_0 = 1 << 0, SO_4 = 1 << 4, SO_5 = 1 << 5, SINCE_SO_4 = SO_4 | SO_5, NEWEST_SO = SO_5 };

#define ROCBLAS_INTEGER "@if is_64@int64_t@else@rocblas_int@end@"

/* Its rows have every form unless they say otherwise. Each wrapper packs its arguments into a croc_call, and passes
 * that to the core, whose name starts with croc_api_. */
extern const api_face rocblas_face;

extern const api_family rocblas_level1_families[], rocblas_level2_families[], rocblas_level3_families[],
    rocblas_transfer_families[];
extern const api_parameter rocblas_vocabulary[], rocblas_kinds[];
extern const api_type rocblas_types[];

#endif
