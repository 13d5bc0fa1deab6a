/* Offload bundles, in the layouts that clang's ClangOffloadBundler.rst gives. */
#include "module.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

static const char bundle_magic[] = "__CLANG_OFFLOAD_BUNDLE__";
static const char compressed_magic[] = "CCOB";

enum { METHOD_ZLIB, METHOD_ZSTD };

typedef struct {
    const char *bytes;
    size_t size, position;
    bool overran;
} reader;

/* NULL if there are not that many bytes left. */
static const char *take(reader *from, uint64_t count) {
    from->overran |= count > from->size - from->position;
    if (from->overran) {
        return NULL;
    }
    from->position += count;
    return from->bytes + from->position - count;
}

static uint64_t take_number(reader *from, size_t bytes) {
    uint64_t number = 0;
    const char *start = take(from, bytes);
    if (start) {
        memcpy(&number, start, bytes);
    }
    return number;
}

static bool take_magic(reader *from, const char *magic) {
    size_t length = strlen(magic);
    return from->size >= length && strncmp(from->bytes, magic, length) == 0 && take(from, length);
}

static sim_load_status refuse(sim_load_status status, const char *reason, sim_error *error) {
    snprintf(error->text, sizeof error->text, "%s", reason);
    return status;
}

/* Tries each GPU entry that is, or is not, for a generic target. The machine judges whether it fits. */
static sim_load_status load_entry(const sim_arch *arch, reader from, bool generic, sim_module **code,
                                  sim_error *error) {
    for (uint64_t left = take_number(&from, 8); left > 0 && !from.overran; left--) {
        uint64_t offset = take_number(&from, 8);
        uint64_t size = take_number(&from, 8);
        uint64_t name_bytes = take_number(&from, 8);
        const char *name = take(&from, name_bytes);
        from.overran |= offset > from.size || size > from.size - offset;
        if (from.overran || size == 0 || !memmem(name, name_bytes, "amdgcn", 6) ||
            !memmem(name, name_bytes, "gfx", 3) || generic != (memmem(name, name_bytes, "generic", 7) != NULL)) {
            continue;
        }
        sim_load_status status = sim_module_load(arch, from.bytes + offset, size, code, error);
        if (status != SIM_WRONG_TARGET) {
            return status;
        }
    }
    if (from.overran) {
        return refuse(SIM_NOT_A_CODE_OBJECT, "the offload bundle is cut short", error);
    }
    snprintf(error->text, sizeof error->text, "it has no code for %s%s; compile with --offload-arch=%s", arch->name,
             arch->features, arch->name);
    return SIM_WRONG_TARGET;
}

static sim_load_status load_plain(const sim_arch *arch, reader from, sim_module **code, sim_error *error) {
    if (from.size == 0) {
        return refuse(SIM_NOT_A_CODE_OBJECT, "it is empty", error);
    }
    if (!take_magic(&from, bundle_magic)) {
        return sim_module_load(arch, from.bytes, from.size == SIZE_MAX ? 0 : from.size, code, error);
    }
    sim_load_status status = load_entry(arch, from, false, code, error);
    return status == SIM_WRONG_TARGET ? load_entry(arch, from, true, code, error) : status;
}

static bool expand(uint64_t method, const char *packed, size_t packed_bytes, char *plain, size_t plain_bytes) {
    if (method == METHOD_ZSTD) {
        size_t frame_bytes = ZSTD_findFrameCompressedSize(packed, packed_bytes);
        return !ZSTD_isError(frame_bytes) && ZSTD_decompress(plain, plain_bytes, packed, frame_bytes) == plain_bytes;
    }
    uLongf expanded = plain_bytes;
    return method == METHOD_ZLIB &&
           uncompress((Bytef *)plain, &expanded, (const Bytef *)packed, packed_bytes) == Z_OK &&
           expanded == plain_bytes;
}

static sim_load_status load_compressed(const sim_arch *arch, reader from, sim_module **code, sim_error *error) {
    uint64_t version = take_number(&from, 2);
    uint64_t method = take_number(&from, 2);
    if (version < 1 || version > 3) {
        return refuse(SIM_NOT_A_CODE_OBJECT, "the compressed bundle is not of version 1, 2 or 3", error);
    }
    size_t size_bytes = version == 3 ? 8 : 4;
    /* Version 1 does not give its own length, but both kinds of stream mark their end. */
    uint64_t total = version > 1 ? take_number(&from, size_bytes) : from.size < UINT32_MAX ? from.size : UINT32_MAX;
    uint64_t plain_bytes = take_number(&from, size_bytes);
    take(&from, 8); /* a hash */
    size_t packed_bytes = total - from.position;
    const char *packed = total > from.position ? take(&from, packed_bytes) : NULL;
    if (!packed || plain_bytes == 0) {
        return refuse(SIM_NOT_A_CODE_OBJECT, "the compressed bundle is cut short", error);
    }
    char *plain = malloc(plain_bytes);
    if (!plain) {
        return refuse(SIM_OUT_OF_MEMORY, "there is no memory to expand the bundle in", error);
    }
    sim_load_status status = expand(method, packed, packed_bytes, plain, plain_bytes)
                                 ? load_plain(arch, (reader){.bytes = plain, .size = plain_bytes}, code, error)
                                 : refuse(SIM_NOT_A_CODE_OBJECT, "the compressed bundle is damaged", error);
    free(plain);
    return status;
}

sim_load_status bundle_load(const sim_arch *arch, const void *bytes, size_t size, sim_module **code, sim_error *error) {
    reader from = {.bytes = bytes, .size = size};
    return take_magic(&from, compressed_magic) ? load_compressed(arch, from, code, error)
                                               : load_plain(arch, from, code, error);
}
