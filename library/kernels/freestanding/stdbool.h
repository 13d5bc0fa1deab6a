#ifndef CROC_STDBOOL_H
#define CROC_STDBOOL_H

#ifndef __OPENCL_C_VERSION__
#define bool _Bool
#define true 1
#define false 0
#endif

#endif
