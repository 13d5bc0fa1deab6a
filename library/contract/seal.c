#include "seal.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL /* so that no library needs libxxhash at run time */
#include <xxhash.h>

enum { WORD_BYTES = sizeof(uint64_t), BLOCK_BYTES = 16384 };

/* A first GEMM waits for this over several megabytes, which rules out a cryptographic hash. */
uint64_t croc_checksum(uint64_t seed, const void *bytes, size_t size) {
    return XXH64(bytes, size, CROC_BUILD_KEY ^ seed);
}

uint64_t croc_table_checksum(const char *whole_table, size_t size) {
    uint64_t stamp = 0;
    memcpy(&stamp, whole_table + size - WORD_BYTES, WORD_BYTES);
    return be64toh(stamp);
}

void croc_table_stamp(char *table, size_t size) {
    uint64_t stamp = htobe64(croc_checksum(0, table, size - WORD_BYTES));
    memcpy(table + size - WORD_BYTES, &stamp, WORD_BYTES);
}

bool croc_table_is_whole(const char *table, size_t size) {
    return size >= WORD_BYTES && croc_table_checksum(table, size) == croc_checksum(0, table, size - WORD_BYTES);
}

static uint64_t first_hash(const char *name, uint64_t table_checksum) {
    return croc_checksum(table_checksum, name, strlen(name));
}

static void print_seal(uint64_t hash, char seal[CROC_SEAL_BYTES + 1]) {
    snprintf(seal, CROC_SEAL_BYTES + 1, "\n// %016" PRIx64 "\n", hash);
}

void croc_seal_of(const void *module, size_t size, const char *name, char seal[CROC_SEAL_BYTES + 1]) {
    uint64_t hash = first_hash(name, CROC_NO_TABLE);
    for (size_t at = 0; at < size; at += BLOCK_BYTES) {
        hash = croc_checksum(hash, (const char *)module + at, size - at < BLOCK_BYTES ? size - at : BLOCK_BYTES);
    }
    print_seal(hash, seal);
}

/* The seal that the file's first `size` bytes call for. */
static const char *make_seal(int file, off_t size, uint64_t hash, char seal[CROC_SEAL_BYTES + 1]) {
    char block[BLOCK_BYTES];
    for (off_t at = 0; at < size; at += BLOCK_BYTES) {
        size_t wanted = size - at < BLOCK_BYTES ? (size_t)(size - at) : BLOCK_BYTES;
        ssize_t got = pread(file, block, wanted, at);
        if (got != (ssize_t)wanted) {
            return got < 0 ? strerror(errno) : "it shrank while it was read";
        }
        hash = croc_checksum(hash, block, wanted);
    }
    print_seal(hash, seal);
    return NULL;
}

static const char *add(int file, off_t size, uint64_t hash) {
    char seal[CROC_SEAL_BYTES + 1];
    const char *fault = make_seal(file, size, hash, seal);
    return fault || pwrite(file, seal, CROC_SEAL_BYTES, size) == CROC_SEAL_BYTES ? fault : "its seal cannot be written";
}

static const char *check(int file, off_t size, uint64_t hash) {
    char expected[CROC_SEAL_BYTES + 1];
    char found[CROC_SEAL_BYTES];
    const char *fault = make_seal(file, size - CROC_SEAL_BYTES, hash, expected);
    bool is_whole = !fault && pread(file, found, CROC_SEAL_BYTES, size - CROC_SEAL_BYTES) == CROC_SEAL_BYTES &&
                    memcmp(found, expected, CROC_SEAL_BYTES) == 0;
    return fault || is_whole ? fault : "it is damaged, or from another build";
}

static const char *on_file(const char *(*act)(int, off_t, uint64_t), const char *path, int access, const char *name,
                           uint64_t table_checksum) {
    /* Opening a pipe would wait for its writer. */
    int file = open(path, access | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return strerror(errno);
    }
    struct stat about;
    const char *fault =
        fstat(file, &about) == 0 ? act(file, about.st_size, first_hash(name, table_checksum)) : strerror(errno);
    close(file);
    return fault;
}

const char *croc_seal_add(const char *path, const char *name, uint64_t table_checksum) {
    return on_file(add, path, O_RDWR, name, table_checksum);
}

const char *croc_seal_check(const char *path, const char *name, uint64_t table_checksum) {
    return on_file(check, path, O_RDONLY, name, table_checksum);
}
