/* Typed access to a YAML document. Each failure prints the file, line and reason. Words match in any letter case. */
#ifndef KERNELGEN_YAML_READER_H
#define KERNELGEN_YAML_READER_H

#include <stdbool.h>
#include <stdint.h>
#include <yaml.h>

typedef struct {
    const char *path;
    unsigned char *text; /* the file's bytes, and a zero */
    yaml_document_t document;
} reader;

/* On success the document has a root, and must be closed. */
bool reader_open(reader *in, const char *path, size_t max_bytes);
void reader_close(reader *in);

/* Always returns false. */
__attribute__((format(printf, 3, 4))) bool reader_fail(const reader *in, const yaml_node_t *at, const char *format,
                                                       ...);

/* Checks that `node` is a mapping whose keys are distinct, and among the null-ended `keys`. */
bool reader_mapping(reader *in, const yaml_node_t *node, const char *what, const char *const *keys);

/* The value of `key` in a checked mapping, or NULL. `reader_require` reports its absence. */
const yaml_node_t *reader_find(reader *in, const yaml_node_t *mapping, const char *key);
const yaml_node_t *reader_require(reader *in, const yaml_node_t *mapping, const char *key);

/* The text of a required key that takes one scalar, or NULL. */
const char *reader_name(reader *in, const yaml_node_t *mapping, const char *key);

/* Item `index` of a list, or NULL past its end. Any other node counts as a list of itself. */
const yaml_node_t *reader_item(reader *in, const yaml_node_t *list, size_t index);

/* A scalar's text; "" for any other node. */
const char *reader_text(const yaml_node_t *node);

bool reader_number(const reader *in, const yaml_node_t *node, const char *what, uint32_t least, uint32_t most,
                   uint32_t *out);

/* Stores the index of the node's text among the null-ended `words`. */
bool reader_word(const reader *in, const yaml_node_t *node, const char *what, const char *const *words, uint32_t *out);

#endif
