#include "whole_file.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MOST_LINKS = 40, NEW_FILE_MODE = 0666 };

static bool report(const char *path) {
    warn("cannot write %s", path);
    return false;
}

static bool is_one_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Puts `name` in the place of the path's last part. */
static bool rename_last_part(char path[PATH_MAX], const char *name) {
    char *slash = *name == '/' ? NULL : strrchr(path, '/');
    char *start = slash ? slash + 1 : path;
    size_t room = PATH_MAX - (size_t)(start - path);
    errno = ENAMETOOLONG;
    return (size_t)snprintf(start, room, "%s", name) < room;
}

typedef enum { NO_PLACE, IN_A_FOLDER, A_DESCRIPTOR } place;

/* Unlike realpath, this also follows a link to a file that is yet to be made. */
static place follow_links(const char *path, char found[PATH_MAX]) {
    struct stat descriptors = {0};
    stat("/proc/self/fd", &descriptors);
    *found = '\0';
    char link[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++) {
        struct stat about;
        if (!rename_last_part(found, links ? link : path)) {
            return NO_PLACE;
        }
        ssize_t length = lstat(found, &about) == 0 ? readlink(found, link, sizeof link - 1) : -1;
        if (length < 0) {
            return IN_A_FOLDER;
        }
        if (about.st_dev == descriptors.st_dev) {
            return A_DESCRIPTOR;
        }
        link[length] = '\0';
    }
    errno = ELOOP;
    return NO_PLACE;
}

bool croc_is_stream(const char *path) {
    struct stat about;
    char found[PATH_MAX];
    return stat(path, &about) == 0 && !S_ISDIR(about.st_mode) &&
           (!S_ISREG(about.st_mode) || follow_links(path, found) == A_DESCRIPTOR);
}

bool croc_has_contents(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && about.st_size > 0 && !croc_is_stream(path);
}

bool croc_is_same_file(const char *a, const char *b) {
    struct stat about[2];
    if (stat(a, &about[0]) == 0) {
        return stat(b, &about[1]) == 0 && is_one_file(&about[0], &about[1]);
    }
    char found[2][PATH_MAX];
    return follow_links(a, found[0]) == IN_A_FOLDER && follow_links(b, found[1]) == IN_A_FOLDER &&
           strcmp(basename(found[0]), basename(found[1])) == 0 && rename_last_part(found[0], ".") &&
           rename_last_part(found[1], ".") && stat(found[0], &about[0]) == 0 && stat(found[1], &about[1]) == 0 &&
           is_one_file(&about[0], &about[1]);
}

int croc_lock_file(const char *path) {
    for (;;) {
        int file = croc_is_stream(path) ? -1 : open(path, O_RDWR | O_CLOEXEC);
        struct stat held;
        struct stat named;
        /* The tool that held the lock may have put another file in this one's place. */
        if (file < 0 || flock(file, LOCK_EX) != 0 || fstat(file, &held) != 0 || stat(path, &named) != 0 ||
            is_one_file(&held, &named)) {
            return file;
        }
        close(file);
    }
}

/* A second opening of stdout's file would have its own offset, and the two would overwrite each other. */
static int open_stream(const char *path) {
    fflush(stdout);
    struct stat named;
    struct stat own;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if (stat(path, &named) == 0 && fstat(stream, &own) == 0 && is_one_file(&named, &own)) {
            return fcntl(stream, F_DUPFD_CLOEXEC, 0);
        }
    }
    return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

/* Only root can give a file away, but a member of its group can keep that. */
static bool copy_permissions(const char *path, const struct stat *old, int file) {
    static const char acl_name[] = "system.posix_acl_access";
    static char acl[XATTR_SIZE_MAX];
    ssize_t acl_bytes = getxattr(path, acl_name, acl, sizeof acl);
    bool has_group = fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & (has_group ? ACCESSPERMS : S_IRWXU | S_IRWXO);
    return (acl_bytes <= 0 || fsetxattr(file, acl_name, acl, (size_t)acl_bytes, 0) == 0) && fchmod(file, mode) == 0;
}

static int create_beside(croc_draft *draft) {
    if (follow_links(draft->path, draft->destination) == NO_PLACE) {
        return -1;
    }
    /* A rename would also replace a file that its owner has made read-only. */
    struct stat old;
    int existing = open(draft->destination, O_WRONLY | O_CLOEXEC);
    if (existing < 0 ? errno != ENOENT || !*draft->destination : close(existing) != 0) {
        return -1;
    }
    bool exists = existing >= 0 && stat(draft->destination, &old) == 0;
    int file = -1;
    for (unsigned attempt = 0; file < 0 && (!attempt || errno == EEXIST); attempt++) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, ".crocblas-draft-%d-%u", getpid(), attempt);
        memcpy(draft->name, draft->destination, PATH_MAX);
        file = rename_last_part(draft->name, name) ? open(draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                                          exists ? S_IRUSR | S_IWUSR : NEW_FILE_MODE)
                                                   : -1;
    }
    if (file >= 0 && exists && !copy_permissions(draft->destination, &old, file)) {
        warn("cannot keep the permissions of %s", draft->path);
    }
    return file;
}

bool croc_draft_open(croc_draft *draft, const char *path) {
    *draft = (croc_draft){.path = path};
    int file = croc_is_stream(path) ? open_stream(path) : create_beside(draft);
    if (file < 0) {
        return report(path);
    }
    draft->file = fdopen(file, "w");
    if (!draft->file) {
        report(path);
        close(file);
        unlink(draft->name);
    }
    return draft->file != NULL;
}

void croc_draft_discard(croc_draft *draft) {
    fclose(draft->file);
    unlink(draft->name);
}

bool croc_draft_publish(croc_draft *draft) {
    if (fflush(draft->file) != 0 || ferror(draft->file) || (*draft->name && fsync(fileno(draft->file)) != 0)) {
        report(draft->path);
        croc_draft_discard(draft);
        return false;
    }
    if (fclose(draft->file) != 0 || (*draft->name && rename(draft->name, draft->destination) != 0)) {
        report(draft->path);
        unlink(draft->name);
        return false;
    }
    return true;
}

bool croc_can_write(const char *path) {
    /* A pipe's reader would take the closing for the end. */
    if (croc_is_stream(path)) {
        return true;
    }
    croc_draft draft;
    bool is_open = croc_draft_open(&draft, path);
    if (is_open) {
        croc_draft_discard(&draft);
    }
    return is_open;
}

bool croc_write_whole(const char *path, const void *bytes, size_t size) {
    croc_draft draft;
    if (!croc_draft_open(&draft, path)) {
        return false;
    }
    fwrite(bytes, 1, size, draft.file);
    return croc_draft_publish(&draft);
}

static bool write_at(int file, const char *bytes, size_t size, off_t offset) {
    for (ssize_t written = 0; size > 0; bytes += written, size -= (size_t)written, offset += written) {
        written = pwrite(file, bytes, size, offset);
        if (written <= 0) {
            return false;
        }
    }
    return true;
}

/* One byte is written whole or not at all, and that turns the comment into the line. */
static bool append_at(int file, off_t end, const char *line) {
    char last = '\n';
    if (end > 0 && pread(file, &last, 1, end - 1) != 1) {
        return false;
    }
    const char *opening = last == '\n' ? "#" : "\n#";
    off_t start = end + (last != '\n');
    return write_at(file, opening, strlen(opening), end) && write_at(file, line + 1, strlen(line + 1), start + 1) &&
           fdatasync(file) == 0 && write_at(file, line, 1, start) && fdatasync(file) == 0;
}

bool croc_append_line(const char *path, const char *line) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) {
        return report(path);
    }
    off_t end = lseek(file, 0, SEEK_END);
    bool is_added = (end >= 0 && append_at(file, end, line)) || report(path);
    if (!is_added && end >= 0 && ftruncate(file, end) != 0) {
        warn("%s may end in a part of a line", path);
    }
    close(file);
    return is_added;
}
