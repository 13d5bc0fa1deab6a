#include "fused.h"
