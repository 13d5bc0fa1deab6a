/* libyaml's loader has no limits of its own, and takes quadratic time on deep nesting and on many anchors. */
#ifndef CROC_YAML_LIMITS_H
#define CROC_YAML_LIMITS_H

#include <stddef.h>

/* The limit that the text passes, and on which line; or NULL. A mistake of syntax is left for the loader to find. */
const char *croc_yaml_excess(const unsigned char *text, size_t size, size_t *line);

#endif
