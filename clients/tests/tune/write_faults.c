/* Preloaded, it makes one step of a program's writing fail as on a full disk, or kills the program there.
 * WRITE_FAULT="PROGRAM fail|kill N" chooses the Nth step. The file named by WRITE_FAULT_MARK shows that it was reached.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool kills;

static bool is_due(void) {
    static long steps;
    const char *fault = getenv("WRITE_FAULT");
    const char *mark = getenv("WRITE_FAULT_MARK");
    size_t length = strlen(program_invocation_short_name);
    if (!fault || !mark || strncmp(fault, program_invocation_short_name, length) != 0 || fault[length] != ' ' ||
        ++steps != strtol(strrchr(fault, ' '), NULL, 10)) {
        return false;
    }
    kills = strstr(fault, " kill ");
    mknod(mark, S_IFREG | S_IRUSR | S_IWUSR, 0);
    return true;
}

static int strike(void) {
    if (kills) {
        raise(SIGKILL);
    }
    errno = ENOSPC;
    return -1;
}

static bool is_due_on(int file) {
    struct stat about;
    return file > STDERR_FILENO && (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY && fstat(file, &about) == 0 &&
           S_ISREG(about.st_mode) && about.st_nlink > 0 && is_due();
}

/* The C library's own writes cannot be intercepted, so the stream is given a full disk. */
static int call_on_stream(const char *name, FILE *stream) {
    if (stream && is_due_on(fileno(stream))) {
        strike();
        int full = open("/dev/full", O_WRONLY);
        if (full < 0 || dup2(full, fileno(stream)) < 0) {
            abort();
        }
        syscall(SYS_close, full);
    }
    int (*function)(FILE *) = NULL;
    void *address = dlsym(RTLD_NEXT, name);
    memcpy((void *)&function, (const void *)&address, sizeof address);
    return function(stream);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
int fflush(FILE *stream) {
    return call_on_stream("fflush", stream);
}

int fclose(FILE *stream) {
    bool is_late = is_due_on(fileno(stream));
    int result = call_on_stream("fclose", stream);
    return is_late ? strike() : result;
}

ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset) {
    bool is_torn = is_due_on(file);
    ssize_t written = syscall(SYS_pwrite64, file, bytes, is_torn ? size / 2 : size, offset);
    return is_torn ? strike() : written;
}

int close(int file) {
    bool is_late = is_due_on(file);
    int result = (int)syscall(SYS_close, file);
    return is_late ? strike() : result;
}

int fsync(int file) {
    (void)file;
    return is_due() ? strike() : 0;
}

int fdatasync(int file) {
    return fsync(file);
}

int rename(const char *from, const char *to) {
    return is_due() ? strike() : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int link(const char *from, const char *to) {
    return is_due() ? strike() : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int symlink(const char *text, const char *path) {
    return is_due() ? strike() : symlinkat(text, AT_FDCWD, path);
}

int mkdir(const char *path, mode_t mode) {
    return is_due() ? strike() : mkdirat(AT_FDCWD, path, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
