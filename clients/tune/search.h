/* Finds the fastest kernel for one problem. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "measure.h"

typedef struct {
    kernel_choice choice; /* no kernel if none clearly beats the library's own choice */
    double microseconds, default_microseconds;
    int candidates;
} search_result;

typedef enum { SEARCH_DONE, SEARCH_OUT_OF_TIME, SEARCH_FAILED } search_end;

/* `deadline` is in host_microseconds. A failure has been reported. */
search_end search(bench *self, const bench_case *item, double deadline, search_result *result);

#endif
