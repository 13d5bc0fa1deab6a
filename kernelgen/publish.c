/* Only one rename is atomic. So each name first becomes a link to its old contents, through one shared link. That link
 * is turned to the new files, and they then take the names' places. */
#include "publish.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_MODE = 0777 };

/* How a table, a code object, a packed module and PTX start. */
static const char *const openings[] = {"\x88\xa7version", "\177ELF", "\x28\xb5\x2f\xfd", "//", ".version"};

bool join_path(char path[PATH_MAX], const char *folder, const char *name) {
    if (snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX) {
        fprintf(stderr, "%s: %s\n", folder, strerror(ENAMETOOLONG));
        return false;
    }
    return true;
}

static bool succeeds(int result, const char *path) {
    if (result != 0) {
        perror(path);
    }
    return result == 0;
}

bool publisher_open(publisher *self, const char *folder) {
    *self = (publisher){folder, .is_linked = false};
    struct stat about;
    if (!join_path(self->scratch, folder, ".kernelgen-XXXXXX") ||
        !succeeds((mkdir(folder, FOLDER_MODE) != 0 && errno != EEXIST) || stat(folder, &about) != 0 ||
                      !mkdtemp(self->scratch),
                  folder)) {
        return false;
    }
    /* Whoever may read the folder must be able to follow the links. */
    bool is_open = succeeds(chmod(self->scratch, about.st_mode & ALLPERMS), self->scratch) &&
                   join_path(self->staged, self->scratch, "new") && succeeds(mkdir(self->staged, FOLDER_MODE), folder);
    if (!is_open) {
        publisher_close(self);
    }
    return is_open;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void publisher_close(publisher *self) {
    if (self->is_linked) {
        fprintf(stderr, "%s is whole, but needs %s until kernelgen has run again\n", self->folder, self->scratch);
    } else {
        nftw(self->scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    }
}

/* A file that was cut short counts, so that a damaged catalog can be built again. */
static bool is_of_a_catalog(const char *path) {
    char start[sizeof ".version" + 1] = "";
    struct stat about;
    if (stat(path, &about) != 0) {
        return true;
    }
    FILE *file = S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
    size_t size = file ? fread(start, 1, sizeof start, file) : 0;
    bool is_known = false;
    for (size_t i = 0; file && i < sizeof openings / sizeof *openings; i++) {
        is_known |= memcmp(start, openings[i], size < strlen(openings[i]) ? size : strlen(openings[i])) == 0;
    }
    if (file) {
        fclose(file);
    }
    if (!is_known) {
        fprintf(stderr, "%s is no file of a catalog, and is left as it is. Move it away, or give another folder\n",
                path);
    }
    return is_known;
}

/* Puts a link with this text in the place of `path`. */
static bool place_link(const publisher *self, const char *text, const char *path) {
    char link[PATH_MAX];
    return join_path(link, self->scratch, "link") && succeeds(symlink(text, link), link) &&
           succeeds(rename(link, path), path);
}

/* The new file takes the old one's permissions, and reaches the disk before any name leads to it. */
static bool prepare(const publisher *self, const char *name, const char *old_folder) {
    char path[PATH_MAX];
    char staged[PATH_MAX];
    char kept[PATH_MAX];
    char real[PATH_MAX];
    if (!join_path(path, self->folder, name) || !join_path(staged, self->staged, name) ||
        !join_path(kept, old_folder, name) || !is_of_a_catalog(path)) {
        return false;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int file = open(staged, O_RDONLY | O_CLOEXEC);
    bool is_ready =
        succeeds(file < 0 || (exists && fchmod(file, old.st_mode & ACCESSPERMS) != 0) || fsync(file) != 0, path);
    if (file >= 0) {
        close(file);
    }
    if (!is_ready || !exists) {
        return is_ready;
    }
    /* The file that a link leads to stays where it is, and may be on another file system. */
    bool is_link = lstat(path, &old) == 0 && S_ISLNK(old.st_mode);
    return succeeds(is_link ? !realpath(path, real) || symlink(real, kept) != 0 : link(path, kept), path);
}

static bool link_name(publisher *self, const char *name) {
    char path[PATH_MAX];
    char shared[PATH_MAX];
    char text[PATH_MAX];
    bool is_placed = join_path(path, self->folder, name) && join_path(shared, basename(self->scratch), "current") &&
                     join_path(text, shared, name) && place_link(self, text, path);
    self->is_linked |= is_placed;
    return is_placed;
}

static bool settle(const publisher *self, const char *name) {
    char path[PATH_MAX];
    char staged[PATH_MAX];
    return join_path(path, self->folder, name) && join_path(staged, self->staged, name) &&
           succeeds(rename(staged, path), path);
}

bool publisher_publish(publisher *self, const char *const names[], size_t count) {
    char old_folder[PATH_MAX];
    char current[PATH_MAX];
    bool is_well = join_path(old_folder, self->scratch, "old") && join_path(current, self->scratch, "current") &&
                   succeeds(mkdir(old_folder, FOLDER_MODE), old_folder) && place_link(self, "old", current);
    for (size_t i = 0; i < count && is_well; i++) {
        is_well = prepare(self, names[i], old_folder);
    }
    for (size_t i = 0; i < count && is_well; i++) {
        is_well = link_name(self, names[i]);
    }
    is_well = is_well && place_link(self, "new", current);
    for (size_t i = 0; i < count && is_well; i++) {
        is_well = settle(self, names[i]);
    }
    self->is_linked &= !is_well;
    return is_well;
}
