/* The operations of fused/ops.h. */
#include "transform.h"

#if defined(ACC_f32)
#include "rows.h"
#endif
