#include "log_file.h"

#include "result.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct open_file {
    struct open_file *next;
    int descriptor;
    char path[];
} open_file;

typedef struct tally {
    struct tally *next;
    int file;
    uint64_t calls;
    const char *text, *ending;
} tally;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static open_file *open_files;
static void *tally_tree;
static tally *tallies, **next_tally = &tallies; /* in the order of their first calls */

/* The last byte is kept for the newline. */
void croc_line_add(croc_line *line, const char *format, ...) {
    size_t room = sizeof line->text - line->length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(line->text + line->length, room, format, arguments);
    va_end(arguments);
    line->length += length < room ? length : room - 1;
}

/* A process empties a file once, and then adds to it. The file may have been moved or removed since, so each handle
 * opens it again, under the one descriptor. */
static int open_path(const char *path) {
    open_file *known = open_files;
    while (known && strcmp(known->path, path) != 0) {
        known = known->next;
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (known ? 0 : O_TRUNC), 0644);
    if (descriptor < 0) {
        return -1;
    }
    if (known) {
        dup3(descriptor, known->descriptor, O_CLOEXEC);
        close(descriptor);
        return known->descriptor;
    }
    known = malloc(sizeof *known + strlen(path) + 1);
    if (known) {
        *known = (open_file){open_files, descriptor};
        memcpy(known->path, path, strlen(path) + 1);
        open_files = known;
    }
    return descriptor;
}

int croc_log_open(const char *variable, const char *fallback) {
    const char *path = secure_getenv(variable);
    if (!path || !*path) {
        variable = fallback;
        path = secure_getenv(variable);
    }
    if (!path || !*path) {
        return STDERR_FILENO;
    }
    pthread_mutex_lock(&lock);
    int descriptor = open_path(path);
    int error = errno;
    pthread_mutex_unlock(&lock);
    if (descriptor < 0) {
        croc_fail(CROC_FAILED, "cannot open %s, which %s names: %s. The log goes to stderr.", path, variable,
                  strerror(error));
    }
    return descriptor < 0 ? STDERR_FILENO : descriptor;
}

void croc_log_write(int file, croc_line *line) {
    static atomic_flag has_complained = ATOMIC_FLAG_INIT;
    line->text[line->length] = '\n';
    for (size_t done = 0; done <= line->length;) {
        ssize_t written = write(file, line->text + done, line->length + 1 - done);
        if (written < 0 && errno != EINTR) {
            if (!atomic_flag_test_and_set(&has_complained)) {
                croc_fail(CROC_FAILED, "cannot write a log: %s. It will lack lines.", strerror(errno));
            }
            return;
        }
        done += written < 0 ? 0 : (size_t)written;
    }
}

static int compare_tallies(const void *left, const void *right) {
    const tally *a = left;
    const tally *b = right;
    return a->file != b->file ? a->file - b->file : strcmp(a->text, b->text);
}

static tally *add_tally(int file, const croc_line *line, const char *ending) {
    tally *added = malloc(sizeof *added + line->length + 1);
    if (!added) {
        return NULL;
    }
    *added = (tally){.file = file, .text = memcpy(added + 1, line->text, line->length + 1), ending};
    if (!tsearch(added, &tally_tree, compare_tallies)) {
        free(added);
        return NULL;
    }
    *next_tally = added;
    next_tally = &added->next;
    return added;
}

static void flush_at_quick_exit(void) {
    at_quick_exit(croc_profile_flush);
}

void croc_profile_count(int file, const croc_line *line, const char *ending) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, flush_at_quick_exit);
    pthread_mutex_lock(&lock);
    tally *const *found =
        (tally *const *)tfind(&(tally){.file = file, .text = line->text}, &tally_tree, compare_tallies);
    tally *counted = found ? *found : add_tally(file, line, ending);
    if (counted) {
        counted->calls++;
    } else {
        croc_fail(CROC_NO_MEMORY, "out of host memory. The profile will lack a call.");
    }
    pthread_mutex_unlock(&lock);
}

__attribute__((destructor)) void croc_profile_flush(void) {
    pthread_mutex_lock(&lock);
    for (const tally *counted = tallies; counted; counted = counted->next) {
        croc_line line = {0};
        croc_line_add(&line, "%s%" PRIu64 "%s", counted->text, counted->calls, counted->ending);
        croc_log_write(counted->file, &line);
    }
    tdestroy(tally_tree, free);
    tally_tree = tallies = NULL;
    next_tally = &tallies;
    pthread_mutex_unlock(&lock);
}
