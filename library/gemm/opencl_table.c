#include "opencl_table.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool exists(const croc_device *device, const char *target) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.dat", device->folder, target);
    return access(path, F_OK) == 0;
}

/* A word is ASCII letters and digits, whatever the locale. Only whole words are added. */
static void spell(const char *name, char target[CROC_TABLE_TARGET_BYTES]) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    size_t used = (size_t)snprintf(target, CROC_TABLE_TARGET_BYTES, CROC_OPENCL_TARGET);
    for (name += strcspn(name, letters); *name; name += strcspn(name, letters)) {
        const char *end = name + strspn(name, letters);
        if (used + 1 + (size_t)(end - name) >= CROC_TABLE_TARGET_BYTES) {
            break;
        }
        target[used++] = '-';
        for (; name < end; name++) {
            target[used++] = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        }
    }
    target[used] = '\0';
}

void croc_opencl_table_find(const croc_device *device, char target[CROC_TABLE_TARGET_BYTES]) {
    /* A processor's name may start with that of a vendor of GPUs, whose table does not suit it. */
    const char *const names[] = {device->is_cpu ? "cpu" : device->name, device->vendor};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        spell(names[i], target);
        for (char *dash = strrchr(target, '-'); dash; dash = strrchr(target, '-')) {
            if (exists(device, target)) {
                return;
            }
            *dash = '\0';
        }
    }
}

static bool fits(const croc_device *device, const croc_kernel *kernel) {
    return kernel->traits.threads <= device->max_threads && kernel->shared_bytes <= device->shared_bytes &&
           croc_device_can_accumulate(device, croc_types[kernel->type].accumulator);
}

/* `to` is 0 for a kernel that is dropped. */
static void renumber(croc_catalog *catalog, uint32_t from, uint32_t to) {
    size_t kept = 0;
    for (size_t i = 0; i < catalog->tuned_count; i++) {
        croc_tuned row = catalog->tuned[i];
        row.kernel = row.kernel == from ? to : row.kernel;
        catalog->tuned[kept] = row;
        kept += row.kernel != 0;
    }
    catalog->tuned_count = kept;
}

void croc_opencl_table_trim(const croc_device *device, croc_catalog *catalog) {
    uint32_t kept = 0;
    memset(catalog->layouts, 0, sizeof catalog->layouts);
    for (uint32_t i = 0; i < catalog->count; i++) {
        bool is_kept = fits(device, &catalog->kernels[i]);
        if (is_kept) {
            croc_kernel *kernel = memmove(&catalog->kernels[kept++], &catalog->kernels[i], sizeof *kernel);
            croc_kernel_name_function(kernel);
            catalog->layouts[kernel->type] |= 1U << kernel->layout;
        }
        renumber(catalog, i + 1, is_kept ? kept : 0);
    }
    memset(&catalog->kernels[kept], 0, (catalog->count - kept) * sizeof *catalog->kernels);
    catalog->count = kept;
}
