/* The packages hold each module as one zstd frame, with its seal after that. */
#ifndef CROC_PACKED_MODULE_H
#define CROC_PACKED_MODULE_H

/* Sets `image`, for the caller to free, if the file is packed, and else leaves it alone. Returns NULL, or what is
 * wrong. */
const char *croc_module_unpack(const char *path, void **image);

#endif
