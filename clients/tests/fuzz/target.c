#include "target.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const char *as_file(const void *bytes, size_t size) {
    static char path[64];
    static int file;
    if (!*path) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    promise(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size, "a file in memory");
    return path;
}

void promise(bool holds, const char *what) {
    if (!holds) {
        printf("broken promise: %s\n", what);
        fflush(stdout);
        abort();
    }
}
