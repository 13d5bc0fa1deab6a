/* The cost model: a plan's time in cycles, from the table's traits. */
#ifndef CROC_COST_H
#define CROC_COST_H

#include "select.h"

enum { CROC_SPLIT_CHOICES = 12 };

/* Writes the numbers of splits that are worth pricing, 1 first, and returns how many they are. */
size_t croc_split_choices(const croc_kernel_traits *traits, uint32_t units, const croc_shape *shape,
                          uint64_t choices[CROC_SPLIT_CHOICES]);

double croc_cost(const croc_machine *machine, uint32_t units, const croc_kernel *kernel, const croc_shape *shape,
                 const croc_plan *plan);

#endif
