/* Reads a CSV file of shapes: a header that names the columns, then one problem a row. */
#include "options.h"

#include "support.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_LINE = 4096, MAX_FIELDS = 64 };

static const struct {
    const char *title;
    const char *key;
    bool is_required;
} columns[] = {{"m", "M", true},
               {"n", "N", true},
               {"k", "K", true},
               {"transa", "transA", false},
               {"transb", "transB", false},
               {"batch", "batch_count", false},
               {"group", "name", false}};

typedef struct {
    char *fields[MAX_FIELDS];
    int count; /* without the empty fields at the end */
} csv_row;

/* Takes one field off the line, in place, without its quotes or the blanks around it. Returns the rest, or null. */
static char *cut_field(char *line, char separator, char **field, origin where) {
    char *from = line + strspn(line, separator == '\t' ? " " : " \t");
    char *to = *field = from;
    bool is_quoted = false;
    for (; *from && (is_quoted || *from != separator); from++) {
        if (*from == '"' && !(is_quoted && from[1] == '"')) {
            is_quoted = !is_quoted;
        } else {
            from += *from == '"';
            *to++ = *from;
        }
    }
    if (is_quoted) {
        die_at(where, "a quote is not closed on its line");
    }
    char *rest = *from ? from + 1 : NULL;
    while (to > *field && isspace((unsigned char)to[-1])) {
        to--;
    }
    *to = '\0';
    return rest;
}

static csv_row split(char *line, char separator, origin where) {
    csv_row row = {0};
    for (int i = 0; line; i++) {
        if (i == MAX_FIELDS) {
            die_at(where, "a row may have at most %d fields", MAX_FIELDS);
        }
        line = cut_field(line, separator, &row.fields[i], where);
        row.count = *row.fields[i] ? i + 1 : row.count;
    }
    return row;
}

/* A line ends with LF, CRLF or CR. */
static bool read_line(FILE *file, char line[MAX_LINE], origin where) {
    size_t length = 0;
    int byte = getc(file);
    bool exists = byte != EOF;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getc(file)) {
        if (byte == 0) {
            die_at(where, "this is not UTF-8 text (it has a zero byte); save it as CSV in UTF-8");
        }
        if (length == MAX_LINE - 1) {
            die_at(where, "a line may have at most %d bytes", MAX_LINE - 1);
        }
        line[length++] = (char)byte;
    }
    byte = byte == '\r' ? getc(file) : '\n';
    if (byte != '\n' && byte != EOF) {
        ungetc(byte, file);
    }
    if (ferror(file)) {
        die("cannot read %s: %s", where.file, strerror(errno));
    }
    line[length] = '\0';
    return exists;
}

/* Finds the field of each column, or -1. An unknown column gets a warning, since it may be a known one misspelt. */
static void read_header(const csv_row *row, int places[COUNT_OF(columns)], origin where) {
    memset(places, -1, COUNT_OF(columns) * sizeof *places);
    for (int field = 0; field < row->count; field++) {
        size_t i = 0;
        while (i < COUNT_OF(columns) && strcasecmp(columns[i].title, row->fields[field]) != 0) {
            i++;
        }
        if (i == COUNT_OF(columns)) {
            fprintf(stderr, "%s:%ld: ignoring the column '%s'\n", where.file, where.line, row->fields[field]);
            continue;
        }
        if (places[i] >= 0) {
            die_at(where, "the column '%s' appears twice", columns[i].title);
        }
        places[i] = field;
    }
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (columns[i].is_required && places[i] < 0) {
            die_at(where, "the first row must name the columns, and lacks '%s'", columns[i].title);
        }
    }
}

void jobs_read_shapes(job_list *jobs, const char *path, const bench_options *defaults) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        die("cannot open %s: %s", path, strerror(errno));
    }
    int places[COUNT_OF(columns)];
    int width = 0;
    char separator = ','; /* the first that the header has */
    char line[MAX_LINE] = "";
    for (origin where = {path, 1}; !feof(file) && read_line(file, line, where); where.line++) {
        char *text = strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? line + 3 : line;
        const char *mark = width ? NULL : strpbrk(text, ",;\t");
        if (mark) {
            separator = *mark;
        }
        csv_row row = *text == '#' ? (csv_row){0} : split(text, separator, where);
        if (!row.count) {
            continue;
        }
        if (!width) {
            read_header(&row, places, where);
            width = row.count;
            continue;
        }
        if (row.count > width) {
            die_at(where, "the row has %d fields, but the header has %d", row.count, width);
        }
        bench_options options = *defaults;
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            if (places[i] >= 0) {
                options_set(&options, columns[i].key, places[i] < row.count ? row.fields[places[i]] : "", where);
            }
        }
        jobs_add(jobs, &options, where);
    }
    fclose(file);
}
