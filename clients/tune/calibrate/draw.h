/* Random problems of the kinds that programs run. */
#ifndef CALIBRATE_DRAW_H
#define CALIBRATE_DRAW_H

#include "sample.h"

/* From 0 to below 1. */
double draw_fraction(uint64_t *state);

survey_problem draw_problem(croc_type input, uint32_t units, uint64_t *state);

/* One of the modes that kernels with these capabilities serve, or none. */
uint32_t draw_modes(uint32_t capabilities, uint64_t *state);

#endif
