#include "kernel.h"

#include <stdarg.h>
#include <string.h>

void put(ptx_writer *w, const char *format, ...) {
    char text[2 * sizeof(register_list)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    char *rest = text;
    for (const char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n")) {
        w->depth -= line[0] == '}';
        fprintf(w->out, "%*s%s\n", line[0] ? 2 * w->depth : 0, "", line);
        w->depth += line[0] == '{';
    }
}

register_list registers(const char *name, uint32_t first, uint32_t count) {
    register_list list = {""};
    size_t length = 0;
    for (uint32_t i = 0; i < count && length < sizeof list.text; i++) {
        length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s%s%u%s", i ? ", " : "{", name,
                                   first + i, i + 1 == count ? "}" : "");
    }
    return list;
}
