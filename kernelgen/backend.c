#include "backend.h"

#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool refuse(refusal *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->reason, sizeof why->reason, format, arguments);
    va_end(arguments);
    return false;
}

bool run_tool(const char *const *arguments) {
    pid_t child = 0;
    int error = posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ);
    if (error) {
        fprintf(stderr, "kernelgen: cannot run %s: %s\n", arguments[0], strerror(error));
        return false;
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || !WIFEXITED(status) || WEXITSTATUS(status) != 0) {
        fprintf(stderr, "kernelgen: %s failed\n", arguments[0]);
        return false;
    }
    return true;
}

bool close_written(FILE *file, const char *path) {
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed) {
        perror(path);
        return false;
    }
    return true;
}
