#include "setting.h"

#include "result.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

bool croc_read_setting(const char *variable, uint64_t most, uint64_t *value) {
    const char *text = getenv(variable);
    if (!text || !*text) {
        return false;
    }
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(text, &end, 0);
    if (!isdigit((unsigned char)*text) || *end || errno || number > most) {
        croc_fail(CROC_FAILED, "%s is '%s', and is ignored. Give a whole number from 0 to %" PRIu64 ".", variable, text,
                  most);
        return false;
    }
    *value = number;
    return true;
}
