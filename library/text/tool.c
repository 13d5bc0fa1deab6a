#include "tool.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Closing a copy shows an error that a network file system has held back, and leaves the stream to later handlers. */
static void check_output(void) {
    errno = 0;
    bool is_lost = fflush(stdout) != 0 || ferror(stdout);
    int copy = is_lost ? -1 : dup(STDOUT_FILENO);
    if (is_lost || (copy >= 0 && close(copy) != 0)) {
        warnx("cannot write the standard output%s%s", errno ? ": " : "", errno ? strerror(errno) : "");
        _exit(EXIT_FAILURE);
    }
}

void croc_tool_begin(void) {
    /* The next file to be opened would take a closed stream's number, and with it what is printed. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != stream) {
            exit(EXIT_FAILURE);
        }
    }
    /* A limit on the size of files is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    atexit(check_output);
}

void croc_tool_print_version(const char *name) {
    printf("%s (crocBLAS) %s\n", name, CROC_PROJECT_VERSION);
}
