#include "source.h"

#include "support.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_BYTES = 32 << 20, BLOCK_BYTES = 1 << 16, MAX_INCLUDES = 1024, MAX_INCLUDE_DEPTH = 16 };

typedef struct {
    source *out;
    size_t bytes_read;
    long lines;
    int includes;
} splicer;

static bool is_matmul_common_file(const char *path) {
    return strcmp(basename(path), "hipblaslt_common.yaml") == 0;
}

bool is_common_file(const char *path) {
    return strcmp(basename(path), "rocblas_common.yaml") == 0 || is_matmul_common_file(path);
}

char *line_after(char *line, const char *end) {
    while (line < end && *line != '\n' && *line != '\r') {
        line++;
    }
    return line == end ? line : line + 1 + (line[0] == '\r' && line + 1 < end && line[1] == '\n');
}

/* The text has a zero after it. */
static char *read_file(splicer *self, const char *path, origin includer, size_t *size) {
    FILE *file = !includer.file && strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file) {
        die_at(includer, "cannot open %s: %s", path, strerror(errno));
    }
    char *text = NULL;
    *size = 0;
    for (size_t blocks = 0; *size == blocks * BLOCK_BYTES; blocks++) {
        text = host_grow(text, blocks, BLOCK_BYTES);
        *size += fread(text + *size, 1, BLOCK_BYTES, file);
        if (self->bytes_read + *size > MAX_BYTES) {
            die_at(includer, "%s is larger than the limit of %d MiB%s", path, MAX_BYTES >> 20,
                   includer.file ? ", with all that is included before it" : "");
        }
    }
    if (ferror(file)) {
        die_at(includer, "cannot read %s: %s", path, strerror(errno));
    }
    fclose(file);
    self->bytes_read += *size;
    text[*size] = '\0';
    return text;
}

/* The name on a line such as "include: name.yaml", or NULL. */
static const char *included_name(const char *line, int *length) {
    static const char keyword[] = "include";
    if (strncasecmp(line, keyword, strlen(keyword)) != 0) {
        return NULL;
    }
    line += strlen(keyword);
    line += strspn(line, " \t");
    if (*line != ':') {
        return NULL;
    }
    line += 1 + strspn(line + 1, " \t");
    bool is_quoted = *line == '"' || *line == '\'';
    size_t count = is_quoted ? strcspn(line + 1, (const char[]){*line, '\r', '\n', '\0'}) : strcspn(line, "#\r\n");
    while (!is_quoted && count > 0 && strchr(" \t", line[count - 1])) {
        count--;
    }
    *length = (int)count;
    return line + is_quoted;
}

static void begin_piece(splicer *self, origin where) {
    source *out = self->out;
    out->pieces = host_grow(out->pieces, out->piece_count, sizeof *out->pieces);
    out->pieces[out->piece_count++] = (source_piece){self->lines + 1, where};
}

/* Where files meet, a line must end, and a CR must not pair with the next file's LF. */
static void add_line(splicer *self, const char *line, size_t length, bool is_included) {
    source *out = self->out;
    memcpy(out->text + out->size, line, length);
    out->size += length;
    if (is_included && (length == 0 || line[length - 1] != '\n')) {
        out->size -= length > 0 && line[length - 1] == '\r';
        out->text[out->size++] = '\n';
    }
    self->lines++;
}

static void splice(splicer *self, const char *path, origin includer, int depth);

static void include(splicer *self, const char *name, int length, origin where, int depth) {
    static char paths[MAX_INCLUDES][PATH_MAX];
    if (depth == MAX_INCLUDE_DEPTH || self->includes == MAX_INCLUDES) {
        die_at(where, "there may be at most %d includes, %d deep, and a file may not include itself", MAX_INCLUDES,
               MAX_INCLUDE_DEPTH);
    }
    char *path = paths[self->includes++];
    int folder = *name == '/' ? 0 : (int)(basename(where.file) - where.file);
    if (length == 0 || snprintf(path, PATH_MAX, "%.*s%.*s", folder, where.file, length, name) >= PATH_MAX) {
        die_at(where, "'include' takes the name of one file, on the same line");
    }
    self->out->includes_common |= is_common_file(path);
    struct stat about;
    bool exists = stat(path, &about) == 0;
    if (exists && !S_ISREG(about.st_mode)) {
        die_at(where, "cannot include %s, which is no plain file", path);
    }
    /* The bench knows the anchors of rocBLAS's file. Those of hipBLASLt's have some of the same names, and other types.
     */
    if (exists || !is_common_file(path) || is_matmul_common_file(path)) {
        splice(self, path, where, depth + 1);
    }
}

static void splice(splicer *self, const char *path, origin includer, int depth) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t size = 0;
    char *text = read_file(self, path, includer, &size);
    /* Each included file may gain a line end. */
    self->out->text = host_resize(self->out->text, self->bytes_read + (size_t)self->includes + 1, 1);
    const char *end = text + size;
    origin where = {path, 1};
    begin_piece(self, where);
    for (char *line = text, *next = NULL; line < end; line = next, where.line++) {
        line += strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
        next = line_after(line, end);
        int length = 0;
        const char *name = included_name(line, &length);
        if (name) {
            include(self, name, length, where, depth);
            begin_piece(self, (origin){path, where.line + 1});
        } else {
            add_line(self, line, (size_t)(next - line), depth > 0);
        }
    }
    free(text);
}

source source_read(const char *path) {
    source out = {0};
    splice(&(splicer){&out, .lines = 0}, path, (origin){0}, 0);
    out.text[out.size] = '\0';
    return out;
}

void source_free(source *self) {
    free(self->text);
    free(self->pieces);
}

origin source_origin(const source *self, long line) {
    size_t first = 0;
    for (size_t end = self->piece_count; end - first > 1;) {
        size_t middle = first + (end - first) / 2;
        bool is_after = self->pieces[middle].first_line > line;
        first = is_after ? first : middle;
        end = is_after ? middle : end;
    }
    const source_piece *piece = &self->pieces[first];
    return (origin){piece->where.file, piece->where.line + line - piece->first_line};
}
