#include "kernel_cache.h"

#include "result.h"
#include "seal.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define DRAFT_SUFFIX ".XXXXXX"

enum { MOST_LINKS = 8, SHARED_WRITE = S_IWGRP | S_IWOTH };

bool croc_cache_folder(char folder[PATH_MAX]) {
    static const struct {
        const char *variable, *below;
    } places[] = {
        {"CROCBLAS_KERNEL_CACHE", ""}, {"XDG_CACHE_HOME", "/crocblas/kernels"}, {"HOME", "/.cache/crocblas/kernels"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *root = secure_getenv(places[i].variable);
        if (root && *root) {
            return snprintf(folder, PATH_MAX, "%s%s", root, places[i].below) < PATH_MAX;
        }
    }
    return false;
}

bool croc_cache_path(const croc_bundle *bundle, const char *file, char path[PATH_MAX]) {
    char folder[PATH_MAX];
    uint64_t key = croc_checksum(0, bundle->start, (size_t)(bundle->end - bundle->start));
    return croc_cache_folder(folder) && snprintf(path, PATH_MAX, "%s/%016" PRIx64 "-%s", folder, key, file) < PATH_MAX;
}

static bool refuse(const char *path, const char *fault) {
    static atomic_bool has_warned;
    if (!atomic_exchange(&has_warned, true)) {
        croc_fail(CROC_OK,
                  "kernels are compiled afresh, since %s %s. Set CROCBLAS_KERNEL_CACHE to a folder that only you can "
                  "change.",
                  path, fault);
    }
    return false;
}

/* `superuser` is trusted as root is. */
static bool is_safe(const char *path, const struct stat *about, uid_t superuser, mode_t forbidden) {
    if (about->st_uid != geteuid() && about->st_uid != 0 && about->st_uid != superuser) {
        return refuse(path, "belongs to another user");
    }
    return !(about->st_mode & forbidden) || refuse(path, "can be written by other users");
}

static bool is_safe_way(const char *folder, bool makes, int links_left);

static bool is_safe_link(const char *link, int links_left) {
    char target[PATH_MAX], way[PATH_MAX];
    ssize_t length = links_left ? readlink(link, target, sizeof target) : -1;
    if (length <= 0) {
        return false;
    }
    int above = *target == '/' ? 0 : (int)(strrchr(link, '/') + 1 - link);
    return snprintf(way, sizeof way, "%.*s%.*s", above, link, (int)length, target) < PATH_MAX &&
           is_safe_way(way, false, links_left - 1);
}

/* Goes down from the root, so that what has been checked cannot change afterwards. Others may write in a sticky folder,
 * such as /tmp, since they cannot replace what is not theirs. In a container, the root's owner may have any number. */
static bool is_safe_way(const char *folder, bool makes, int links_left) {
    uid_t superuser = 0;
    for (size_t end = 1;; end += 1 + strcspn(folder + end + 1, "/")) {
        char step[PATH_MAX];
        snprintf(step, sizeof step, "%.*s", (int)end, folder);
        struct stat about;
        bool is_there = lstat(step, &about) == 0;
        if (!is_there && makes) {
            is_there =
                (mkdir(step, S_IRWXU) == 0 ? chmod(step, S_IRWXU) == 0 : errno == EEXIST) && lstat(step, &about) == 0;
        }
        if (!is_there) {
            return false;
        }
        superuser = end == 1 ? about.st_uid : superuser;
        bool is_link = S_ISLNK(about.st_mode);
        if (!is_safe(step, &about, superuser, is_link || about.st_mode & S_ISVTX ? 0 : SHARED_WRITE) ||
            (is_link && !is_safe_link(step, links_left))) {
            return false;
        }
        if (!folder[end]) {
            return true;
        }
    }
}

/* The folder of the file at `path`, or -1 unless it is safe. */
static int open_folder(const char *path, bool makes) {
    char here[PATH_MAX] = "", folder[PATH_MAX];
    bool is_relative = *path != '/';
    if ((is_relative && !getcwd(here, sizeof here)) ||
        snprintf(folder, sizeof folder, "%s%s%.*s", here, is_relative ? "/" : "", (int)(strrchr(path, '/') - path),
                 path) >= PATH_MAX) {
        return -1;
    }
    int opened = is_safe_way(folder, makes, MOST_LINKS) ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    struct stat about;
    if (opened >= 0 && (fstat(opened, &about) != 0 || !is_safe(folder, &about, 0, SHARED_WRITE))) {
        close(opened);
        return -1;
    }
    return opened;
}

static const char *name_of(const char *path) {
    return strrchr(path, '/') + 1;
}

/* What is checked is the open file, and then the very bytes that are returned. */
static void *read_module(int in, const char *path, const char *file, size_t *size) {
    struct stat about;
    if (fstat(in, &about) != 0 || !is_safe(path, &about, 0, SHARED_WRITE) || about.st_size <= CROC_SEAL_BYTES) {
        return NULL;
    }
    *size = (size_t)about.st_size - CROC_SEAL_BYTES;
    char *image = malloc((size_t)about.st_size);
    if (image && read(in, image, (size_t)about.st_size) == about.st_size) {
        char seal[CROC_SEAL_BYTES + 1];
        croc_seal_of(image, *size, file, seal);
        if (memcmp(image + *size, seal, CROC_SEAL_BYTES) == 0) {
            return image;
        }
    }
    free(image);
    return NULL;
}

void *croc_cache_fetch(const char *path, const char *file, size_t *size) {
    int folder = open_folder(path, false);
    if (folder < 0) {
        return NULL;
    }
    /* Opening a pipe would wait for its writer. */
    int in = openat(folder, name_of(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (in < 0 && (errno == ELOOP || errno == EACCES)) {
        refuse(path, errno == ELOOP ? "is a link" : "cannot be read");
    }
    close(folder);
    if (in < 0) {
        return NULL;
    }
    void *image = read_module(in, path, file, size);
    close(in);
    return image;
}

/* A writer that was killed has left one. A writer that is still at work loses nothing, since the module is there. */
static void remove_drafts(int folder, DIR *entries, const char *name) {
    size_t length = strlen(name);
    for (const struct dirent *entry = NULL; (entry = readdir(entries));) {
        if (strncmp(entry->d_name, name, length) == 0 && entry->d_name[length] == '.' &&
            strlen(entry->d_name + length) == strlen(DRAFT_SUFFIX)) {
            unlinkat(folder, entry->d_name, 0);
        }
    }
}

static bool write_module(const char *path, const char *file, const void *image, size_t size) {
    char draft[PATH_MAX + sizeof DRAFT_SUFFIX], seal[CROC_SEAL_BYTES + 1];
    snprintf(draft, sizeof draft, "%s" DRAFT_SUFFIX, path);
    int out = mkostemp(draft, O_CLOEXEC);
    if (out < 0) {
        return false;
    }
    croc_seal_of(image, size, file, seal);
    const struct iovec parts[] = {{(void *)image, size}, {seal, CROC_SEAL_BYTES}};
    bool is_written = fchmod(out, S_IRUSR | S_IWUSR) == 0 && writev(out, parts, 2) == (ssize_t)size + CROC_SEAL_BYTES;
    if (close(out) != 0 || !is_written || rename(draft, path) != 0) {
        unlink(draft);
        return false;
    }
    return true;
}

void croc_cache_store(const char *path, const char *file, const void *image, size_t size) {
    int folder = open_folder(path, true);
    if (folder < 0) {
        return;
    }
    DIR *entries = write_module(path, file, image, size) ? fdopendir(folder) : NULL;
    if (entries) {
        remove_drafts(folder, entries, name_of(path));
        closedir(entries);
    } else {
        close(folder);
    }
}
