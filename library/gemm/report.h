/* What the library knows, in words for a person. */
#ifndef CROC_REPORT_H
#define CROC_REPORT_H

#include "run.h"

/* The device, its runtime and its catalog, whose files are all checked. Returns CROC_DAMAGED if any is lost. */
croc_result croc_report_device(croc_device *device, FILE *out);

/* Why the shape gets this plan, and what the other kernels would cost. */
void croc_report_plan(const croc_context *context, const croc_catalog *catalog, const croc_shape *shape,
                      const croc_plan *plan);
void croc_report_tail(const croc_context *context, croc_tail tail);

#endif
