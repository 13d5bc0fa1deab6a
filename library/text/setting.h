/* Settings in the environment. */
#ifndef CROC_SETTING_H
#define CROC_SETTING_H

#include <stdbool.h>
#include <stdint.h>

/* Reads a variable that holds a number up to `most`. If it holds anything else, says so and returns false. */
bool croc_read_setting(const char *variable, uint64_t most, uint64_t *value);

#endif
