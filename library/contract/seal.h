/* How the library knows a file of the catalog to be whole, and to belong with its table and with this release. It
 * guards against accidents, not against someone who can write the files.
 *
 * A module ends in a seal, which loaders ignore: a line that is a comment in PTX. It has the checksum of the module's
 * name and bytes, and for a module of generated kernels the checksum of their table too. */
#ifndef CROC_SEAL_H
#define CROC_SEAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CROC_NO_TABLE = 0, CROC_SEAL_BYTES = sizeof "\n// 0123456789abcdef\n" - 1 };

/* Each differs between releases, and between builds whose kernels take other arguments. */
uint64_t croc_checksum(uint64_t seed, const void *bytes, size_t size);

/* A table's last eight bytes are the checksum of the others, with the highest byte first, as msgpack has numbers. */
void croc_table_stamp(char *table, size_t size);
bool croc_table_is_whole(const char *table, size_t size);
uint64_t croc_table_checksum(const char *whole_table, size_t size);

/* `name` is the file's name in the catalog. Both return NULL, or what is wrong. */
const char *croc_seal_add(const char *path, const char *name, uint64_t table_checksum);
const char *croc_seal_check(const char *path, const char *name, uint64_t table_checksum);

/* The seal of a portable module that is in memory. */
void croc_seal_of(const void *module, size_t size, const char *name, char seal[CROC_SEAL_BYTES + 1]);

#endif
