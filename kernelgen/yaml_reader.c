#include "yaml_reader.h"

#include "yaml_limits.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool load_document(const char *path, yaml_parser_t *parser, yaml_document_t *document) {
    if (yaml_parser_load(parser, document)) {
        return true;
    }
    if (parser->error == YAML_READER_ERROR) {
        fprintf(stderr, "%s: byte %zu: %s; save the file as UTF-8\n", path, parser->problem_offset, parser->problem);
    } else {
        fprintf(stderr, "%s:%zu: %s\n", path, parser->problem_mark.line + 1,
                parser->problem ? parser->problem : "out of memory");
    }
    return false;
}

/* A second document would otherwise be dropped without a word. */
static bool is_only_document(reader *in, yaml_parser_t *parser) {
    if (!yaml_document_get_root_node(&in->document)) {
        fprintf(stderr, "%s:1: the file is empty\n", in->path);
        return false;
    }
    yaml_document_t next;
    if (!load_document(in->path, parser, &next)) {
        return false;
    }
    const yaml_node_t *root = yaml_document_get_root_node(&next);
    bool alone = !root || reader_fail(in, root, "a second YAML document starts here; the file must hold one");
    yaml_document_delete(&next);
    return alone;
}

static bool parse(reader *in, const unsigned char *text, size_t size) {
    size_t line = 0;
    const char *excess = croc_yaml_excess(text, size, &line);
    if (excess) {
        fprintf(stderr, "%s:%zu: %s\n", in->path, line, excess);
        return false;
    }
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        fprintf(stderr, "%s: out of memory\n", in->path);
        return false;
    }
    yaml_parser_set_input_string(&parser, text, size);
    bool loaded = load_document(in->path, &parser, &in->document);
    if (loaded && !is_only_document(in, &parser)) {
        reader_close(in);
        loaded = false;
    }
    yaml_parser_delete(&parser);
    return loaded;
}

bool reader_open(reader *in, const char *path, size_t max_bytes) {
    *in = (reader){.path = path};
    FILE *file = fopen(path, "rb");
    if (!file) {
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
        return false;
    }
    unsigned char *text = calloc(max_bytes + 2, 1);
    size_t size = text ? fread(text, 1, max_bytes + 1, file) : 0;
    bool loaded = false;
    if (!text || ferror(file)) {
        perror(path);
    } else if (size > max_bytes) {
        fprintf(stderr, "%s: larger than the limit of %zu bytes\n", path, max_bytes);
    } else {
        loaded = parse(in, text, size);
    }
    in->text = loaded ? text : NULL;
    if (!loaded) {
        free(text);
    }
    fclose(file);
    return loaded;
}

void reader_close(reader *in) {
    yaml_document_delete(&in->document);
    free(in->text);
}

bool reader_fail(const reader *in, const yaml_node_t *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%zu: ", in->path, at->start_mark.line + 1);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

bool reader_mapping(reader *in, const yaml_node_t *node, const char *what, const char *const *keys) {
    if (node->type != YAML_MAPPING_NODE) {
        return reader_fail(in, node, "%s must be a mapping of keys to values", what);
    }
    uint64_t seen = 0;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&in->document, pair->key);
        uint32_t index = 0;
        if (!reader_word(in, key, "a key", keys, &index)) {
            return false;
        }
        if (seen >> index & 1) {
            return reader_fail(in, key, "'%s' is given twice", keys[index]);
        }
        seen |= UINT64_C(1) << index;
    }
    return true;
}

const yaml_node_t *reader_find(reader *in, const yaml_node_t *mapping, const char *key) {
    const yaml_node_pair_t *end = mapping->data.mapping.pairs.top;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start; pair < end; pair++) {
        if (strcasecmp(reader_text(yaml_document_get_node(&in->document, pair->key)), key) == 0) {
            return yaml_document_get_node(&in->document, pair->value);
        }
    }
    return NULL;
}

const yaml_node_t *reader_require(reader *in, const yaml_node_t *mapping, const char *key) {
    const yaml_node_t *value = reader_find(in, mapping, key);
    if (!value) {
        reader_fail(in, mapping, "'%s' is missing", key);
    } else if (!reader_item(in, value, 0)) {
        reader_fail(in, value, "'%s' is empty", key);
        return NULL;
    }
    return value;
}

const char *reader_name(reader *in, const yaml_node_t *mapping, const char *key) {
    const yaml_node_t *value = reader_require(in, mapping, key);
    if (value && value->type != YAML_SCALAR_NODE) {
        reader_fail(in, value, "'%s' must be one name", key);
        return NULL;
    }
    return value ? reader_text(value) : NULL;
}

const yaml_node_t *reader_item(reader *in, const yaml_node_t *list, size_t index) {
    if (list->type != YAML_SEQUENCE_NODE) {
        return index == 0 ? list : NULL;
    }
    const yaml_node_item_t *items = list->data.sequence.items.start;
    size_t count = (size_t)(list->data.sequence.items.top - items);
    return index < count ? yaml_document_get_node(&in->document, items[index]) : NULL;
}

const char *reader_text(const yaml_node_t *node) {
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

bool reader_number(const reader *in, const yaml_node_t *node, const char *what, uint32_t least, uint32_t most,
                   uint32_t *out) {
    const char *text = reader_text(node);
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != '\0' || value < least || value > most) {
        return reader_fail(in, node, "%s must be a whole number from %u to %u, not '%s'", what, least, most, text);
    }
    *out = (uint32_t)value;
    return true;
}

bool reader_word(const reader *in, const yaml_node_t *node, const char *what, const char *const *words, uint32_t *out) {
    char choices[1024] = "";
    size_t length = 0;
    for (uint32_t i = 0; words[i]; i++) {
        if (strcasecmp(reader_text(node), words[i]) == 0) {
            *out = i;
            return true;
        }
        if (length < sizeof choices) {
            length += (size_t)snprintf(choices + length, sizeof choices - length, "%s%s", i ? ", " : "", words[i]);
        }
    }
    return reader_fail(in, node, "%s must be one of %s; not '%s'", what, choices, reader_text(node));
}
