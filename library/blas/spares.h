/* Contexts for calls that bring no handle or queue. Each is on the null stream, and serves one call at a time. */
#ifndef CROC_SPARES_H
#define CROC_SPARES_H

#include "run.h"

/* From a keep until the release that matches it, idle spares stay open with their workspace and plans. A release with
 * no keep returns false. */
void croc_spares_keep(void);
bool croc_spares_release(void);

/* NULL after a message. The process's driver must have its staging bound. */
croc_context *croc_spare_borrow(croc_device *device);
void croc_spare_return(croc_context *context);

#endif
