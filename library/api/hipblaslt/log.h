/* hipBLASLt's log. Its variables are read once, by the first call. */
#ifndef CROC_LT_LOG_H
#define CROC_LT_LOG_H

#include <stdbool.h>

/* The bits of HIPBLASLT_LOG_MASK. */
typedef enum { LT_ERROR = 1, LT_TRACE = 2, LT_HINTS = 4, LT_INFO = 8, LT_API = 16, LT_BENCH = 32 } lt_layer;

bool lt_logs(lt_layer layer);
__attribute__((format(printf, 3, 4))) void lt_log(lt_layer layer, const char *function, const char *format, ...);

/* (status, function, format, ...) logs the reason and gives the status. As a macro, it lets analyzers see that. */
#define LT_REFUSE(status, ...) (lt_log(LT_ERROR, __VA_ARGS__), (status))

#endif
