/* What the readers of logic files, exact rows and corrections share. */
#ifndef KERNELGEN_LOGIC_PARSER_H
#define KERNELGEN_LOGIC_PARSER_H

#include "logic.h"
#include "yaml_reader.h"

enum { LOGIC_MAX_TARGETS = 63 };

typedef struct {
    reader in;
    logic *out; /* without a path, it has no kernels, and rows are only checked */
    const char *targets[LOGIC_MAX_TARGETS + 1];
    uint32_t target_index, version;
} logic_parser;

bool logic_parse_file(const char *path, size_t max_bytes, logic *out, bool (*read)(logic_parser *parser));

/* Reads the version, targets and source, and returns the root, which may have only `keys`; or else NULL. */
const yaml_node_t *logic_parse_head(logic_parser *parser, const char *what, uint32_t newest_version,
                                    const char *const *keys, const char **source);

/* Sets a bit for each type that the row's `types` lists. */
bool logic_parse_types(reader *in, const yaml_node_t *row, uint64_t *types);

/* Each reads a whole file of its kind. */
bool logic_parse_exact(logic_parser *parser);
bool logic_parse_corrections(logic_parser *parser);

/* Returns the name of the row's kernel, or NULL. */
const char *logic_parse_exact_row(reader *in, const yaml_node_t *row, croc_tuned *exact);

#endif
