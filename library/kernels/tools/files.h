/* What the build's tools do with files. Each ends the program if it fails. */
#ifndef CROC_TOOLS_FILES_H
#define CROC_TOOLS_FILES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *bytes;
    size_t size;
} file_bytes;

/* The caller frees the bytes. */
file_bytes read_whole(const char *path);

uint64_t read_table_checksum(const char *path);

/* The caller frees the bytes. */
file_bytes compress(file_bytes plain, int level);

/* Replaces the file with the module and its seal. */
void write_sealed(const char *path, file_bytes module, uint64_t table_checksum);

#endif
