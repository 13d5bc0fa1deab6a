/* Finds the fastest of a peer's algorithms, at a small cost beside that of timing one. */
#ifndef BENCH_PEER_SEARCH_H
#define BENCH_PEER_SEARCH_H

#include "timing.h"

/* Gives the peer its fastest algorithm, which has then been probed. Returns null, or why none serves the problem. */
const char *peer_choose_fastest(contender *peer, double budget_microseconds);

#endif
