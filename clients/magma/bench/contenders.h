/* The libraries that crocblas-solver-bench times. A call that fails ends the program with a message. */
#ifndef SOLVER_BENCH_CONTENDERS_H
#define SOLVER_BENCH_CONTENDERS_H

#include "problem.h"

typedef struct {
    /* Returns the library's name and version. */
    const char *(*open)(void);
    void (*close)(void);

    /* Allocates the workspace that the library asks of its caller, until the next problem. This is not timed. */
    void (*prepare)(const solver_problem *p);

    /* It need not wait for the device. Returns whether the pivots, scalars and infos are left there. */
    bool (*solve)(const solver_problem *p);
} solver_library;

extern const solver_library own_solvers, nvidia_solvers;

#endif
