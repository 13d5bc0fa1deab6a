#ifndef CROC_STDBOOL_H
#define CROC_STDBOOL_H

#define bool _Bool
#define true 1
#define false 0

#endif
