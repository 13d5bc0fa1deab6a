#include "yaml_limits.h"

#include <stdbool.h>
#include <yaml.h>

enum { MAX_NESTING = 16, MAX_ANCHORS = 1024, MAX_TEXT_BYTES = 1024 };

static bool has_anchor(const yaml_event_t *event) {
    return (event->type == YAML_SCALAR_EVENT && event->data.scalar.anchor) ||
           (event->type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.anchor) ||
           (event->type == YAML_MAPPING_START_EVENT && event->data.mapping_start.anchor);
}

const char *croc_yaml_excess(const unsigned char *text, size_t size, size_t *line) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        return NULL;
    }
    yaml_parser_set_input_string(&parser, text, size);
    int depth = 0;
    int anchors = 0;
    bool is_too_long = false;
    yaml_event_t event;
    for (bool has_more = true; has_more && yaml_parser_parse(&parser, &event); yaml_event_delete(&event)) {
        depth += event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        depth -= event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
        anchors += has_anchor(&event);
        is_too_long = depth > 0 && event.type == YAML_SCALAR_EVENT && event.data.scalar.length > MAX_TEXT_BYTES;
        *line = event.start_mark.line + 1;
        has_more =
            event.type != YAML_STREAM_END_EVENT && depth <= MAX_NESTING && anchors <= MAX_ANCHORS && !is_too_long;
    }
    yaml_parser_delete(&parser);
    if (is_too_long) {
        return "a key or a value may have at most 1,024 bytes";
    }
    if (depth > MAX_NESTING) {
        return "nesting may be at most 16 deep";
    }
    return anchors > MAX_ANCHORS ? "a file may have at most 1,024 anchors" : NULL;
}
