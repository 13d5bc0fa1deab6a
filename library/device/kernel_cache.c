#include "kernel_cache.h"

#include "seal.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

void *croc_cache_fetch(const char *path, const char *file, size_t *size) {
    FILE *in = croc_seal_check(path, file, CROC_NO_TABLE) ? NULL : fopen(path, "rbe");
    if (!in) {
        return NULL;
    }
    struct stat about;
    *size =
        fstat(fileno(in), &about) == 0 && about.st_size > CROC_SEAL_BYTES ? (size_t)about.st_size - CROC_SEAL_BYTES : 0;
    void *image = *size ? malloc(*size) : NULL;
    if (image && fread(image, *size, 1, in) != 1) {
        free(image);
        image = NULL;
    }
    fclose(in);
    return image;
}

static void make_folders_above(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

void croc_cache_store(const char *path, const char *file, const void *image, size_t size) {
    char draft[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    make_folders_above(draft);
    int out = mkostemp(draft, O_CLOEXEC);
    if (out < 0) {
        return;
    }
    bool is_written = write(out, image, size) == (ssize_t)size;
    if (close(out) != 0 || !is_written || croc_seal_add(draft, file, CROC_NO_TABLE) || rename(draft, path) != 0) {
        unlink(draft);
    }
}
