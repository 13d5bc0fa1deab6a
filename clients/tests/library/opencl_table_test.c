/* opencl_table_test TABLE: an OpenCL device gets the right table, and only the rows that it can run. TABLE is the
 * default one. */
#include "check.h"
#include "driver.h"
#include "opencl_table.h"
#include "seal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PROMISED_SHARED_BYTES = 32 << 10 };

static char folder[] = "opencl-tables-XXXXXX";
static char table[1 << 20];
static size_t size;

static void set_tables(bool are_there) {
    static const char *const names[] = {"opencl-nvidia", "opencl-nvidia-h100", "opencl-nvidia-h100-nvl",
                                        "opencl-gfx90a", "opencl-amd",         "opencl-intel",
                                        "opencl-cpu"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s.dat", folder, names[i]);
        FILE *file = are_there ? fopen(path, "w") : NULL;
        CHECK(are_there ? file && fclose(file) == 0 : remove(path) == 0);
    }
}

/* A null vendor is a processor's. */
static bool finds(const char *name, const char *vendor, const char *expected) {
    croc_device device = {.vendor = vendor ? vendor : "", .is_cpu = !vendor, .folder = folder};
    snprintf(device.name, sizeof device.name, "%s", name);
    char target[CROC_TABLE_TARGET_BYTES];
    croc_opencl_table_find(&device, target);
    return strcmp(target, expected) == 0;
}

static void check_finding(void) {
    CHECK(mkdtemp(folder) != NULL);
    set_tables(true);
    CHECK(finds("NVIDIA H100 NVL", "nvidia", "opencl-nvidia-h100-nvl"));
    CHECK(finds("NVIDIA H100 80GB HBM3", "nvidia", "opencl-nvidia-h100"));
    CHECK(finds(" nvidia  h100/../x", "", "opencl-nvidia-h100"));
    CHECK(finds("NVIDIA H1000", "nvidia", "opencl-nvidia"));
    CHECK(finds("Tesla T4", "nvidia", "opencl-nvidia"));
    CHECK(finds("gfx90a:sramecc+:xnack-", "amd", "opencl-gfx90a"));
    CHECK(finds("gfx1100", "amd", "opencl-amd"));
    CHECK(finds("Mali-G78 r0p1", "arm", "opencl"));
    CHECK(finds("Intel(R) Xeon(R) Gold 6338", NULL, "opencl-cpu"));
    CHECK(finds("", "", "opencl"));
    char long_name[CROC_NAME_BYTES] = "NVIDIA H100 ";
    memset(long_name + strlen(long_name), 'x', sizeof long_name - 1 - strlen(long_name));
    CHECK(finds(long_name, "nvidia", "opencl-nvidia-h100"));
    set_tables(false);
    CHECK(rmdir(folder) == 0);
}

static croc_catalog *parsed(void) {
    croc_catalog *catalog = NULL;
    if (!CHECK(croc_table_parse(table, size, CROC_OPENCL_TARGET, 0, &catalog) == NULL)) {
        exit(EXIT_FAILURE);
    }
    return catalog;
}

/* Each kernel gets an exact row, whose m is its first number. Returns how many are left. */
static uint32_t check_trimming(uint32_t threads, uint32_t shared_bytes, bool has_f64) {
    croc_device device = {
        .driver = &croc_opencl_driver, .max_threads = threads, .shared_bytes = shared_bytes, .has_f64 = has_f64};
    croc_catalog *whole = parsed();
    croc_catalog *trimmed = parsed();
    free(trimmed->tuned);
    trimmed->tuned = calloc(whole->count, sizeof *trimmed->tuned);
    uint32_t fitting = 0;
    for (uint32_t i = 0; trimmed->tuned && i < whole->count; i++) {
        const croc_kernel *kernel = &whole->kernels[i];
        trimmed->tuned[trimmed->tuned_count++] = (croc_tuned){.m = i, .kernel = i + 1};
        fitting += kernel->traits.threads <= threads && kernel->shared_bytes <= shared_bytes &&
                   (has_f64 || (kernel->type != CROC_F64 && kernel->type != CROC_C64));
    }
    croc_opencl_table_trim(&device, trimmed);
    CHECK(trimmed->count == fitting && trimmed->tuned_count == fitting);
    CHECK(has_f64 || !trimmed->layouts[CROC_F64]);
    for (size_t i = 0; i < trimmed->tuned_count; i++) {
        const croc_kernel *before = &whole->kernels[trimmed->tuned[i].m];
        const croc_kernel *after = &trimmed->kernels[trimmed->tuned[i].kernel - 1];
        CHECK(strcmp(after->name, before->name) == 0 && strcmp(after->function.options, before->options) == 0);
    }
    croc_catalog_free(whole);
    croc_catalog_free(trimmed);
    return fitting;
}

/* With `text` over the start of the first row's options. */
static bool is_refused(const char *text) {
    char *options = memmem(table, size, "-DTILE_M", strlen("-DTILE_M"));
    char saved[32];
    memcpy(saved, options, sizeof saved);
    memcpy(options, text, strlen(text));
    croc_table_stamp(table, size);
    croc_catalog *catalog = NULL;
    const char *fault = croc_table_parse(table, size, CROC_OPENCL_TARGET, 0, &catalog);
    croc_catalog_free(catalog);
    memcpy(options, saved, sizeof saved);
    croc_table_stamp(table, size);
    return fault && strstr(fault, "options");
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        return EXIT_FAILURE;
    }
    size = fread(table, 1, sizeof table, file);
    fclose(file);
    check_finding();

    uint32_t all = check_trimming(1024, UINT32_MAX, true);
    CHECK(all > 0 && check_trimming(128, PROMISED_SHARED_BYTES, true) == all);
    const uint32_t fewer[] = {check_trimming(64, UINT32_MAX, true), check_trimming(1024, 8 << 10, true),
                              check_trimming(1024, UINT32_MAX, false)};
    for (size_t i = 0; i < sizeof fewer / sizeof *fewer; i++) {
        CHECK(fewer[i] > 0 && fewer[i] < all);
    }
    CHECK(check_trimming(1, 0, true) == 0);

    CHECK(!is_refused("-DX -DY"));
    CHECK(is_refused("-I"));
    CHECK(is_refused("-D "));
    CHECK(is_refused("-DX -w "));
    CHECK(is_refused("-DX=f()"));
    return failures != 0;
}
