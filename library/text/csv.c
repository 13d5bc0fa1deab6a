#include "csv.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

typedef struct {
    char *fields[CROC_CSV_FIELDS];
    int count; /* without the empty fields at the end */
} row;

bool croc_csv_report(const croc_csv *csv, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fprintf(stderr, "%s%s:%ld: ", csv->prefix, csv->path, csv->line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
    return false;
}

/* Takes one field off the line, in place, without its quotes or the blanks around it. `rest` ends as NULL. */
static bool cut_field(const croc_csv *csv, char **rest, char **field) {
    char *from = *rest + strspn(*rest, csv->separator == '\t' ? " " : " \t");
    char *to = *field = from;
    bool is_quoted = false;
    for (; *from && (is_quoted || *from != csv->separator); from++) {
        if (*from == '"' && !(is_quoted && from[1] == '"')) {
            is_quoted = !is_quoted;
        } else {
            from += *from == '"';
            *to++ = *from;
        }
    }
    *rest = *from ? from + 1 : NULL;
    while (to > *field && isspace((unsigned char)to[-1])) {
        to--;
    }
    *to = '\0';
    return !is_quoted || croc_csv_report(csv, "a quote is not closed on its line");
}

/* The separator is the header's first, until a line lacks it: joined files may differ. */
static bool split(croc_csv *csv, row *fields) {
    char *rest = strncmp(csv->text, "\xEF\xBB\xBF", 3) == 0 ? csv->text + 3 : csv->text;
    const char *mark = strpbrk(rest, ",;\t");
    if (!csv->width || (mark && !strchr(rest, csv->separator))) {
        csv->separator = *(mark ? mark : ",");
    }
    fields->count = 0;
    if (rest[*rest == '"'] == '#') {
        return true;
    }
    for (int i = 0; rest; i++) {
        if (i == CROC_CSV_FIELDS) {
            return croc_csv_report(csv, "a row may have at most %d fields", CROC_CSV_FIELDS);
        }
        if (!cut_field(csv, &rest, &fields->fields[i])) {
            return false;
        }
        fields->count = *fields->fields[i] ? i + 1 : fields->count;
    }
    return true;
}

/* A line ends with LF, CRLF or CR. */
static bool read_line(croc_csv *csv) {
    size_t length = 0;
    int byte = getc(csv->file);
    if (++csv->line > CROC_CSV_LINES && byte != EOF) {
        return croc_csv_report(csv, "a file may have at most %d lines", CROC_CSV_LINES);
    }
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getc(csv->file)) {
        if (byte == 0) {
            return croc_csv_report(csv, "this is not UTF-8 text (it has a zero byte); save it as CSV in UTF-8");
        }
        if (length == CROC_CSV_LINE_BYTES - 1) {
            return croc_csv_report(csv, "a line may have at most %d bytes", CROC_CSV_LINE_BYTES - 1);
        }
        csv->text[length++] = (char)byte;
    }
    byte = byte == '\r' ? getc(csv->file) : '\n';
    if (byte != '\n' && byte != EOF) {
        ungetc(byte, csv->file);
    }
    csv->text[length] = '\0';
    return !ferror(csv->file) || croc_csv_report(csv, "cannot read it: %s", strerror(errno));
}

static int column_named(const croc_csv *csv, const char *title) {
    for (int i = 0; csv->columns[i].title; i++) {
        if (strcasecmp(csv->columns[i].title, title) == 0) {
            return i;
        }
    }
    return -1;
}

/* Files that were joined repeat their header, which is the only row to name every required column. */
static bool is_header(const croc_csv *csv, const row *fields) {
    bool is_named[CROC_CSV_FIELDS] = {false};
    for (int i = 0; i < fields->count; i++) {
        int column = column_named(csv, fields->fields[i]);
        if (column >= 0) {
            is_named[column] = true;
        }
    }
    for (int i = 0; csv->width && csv->columns[i].title; i++) {
        if (csv->columns[i].is_required && !is_named[i]) {
            return false;
        }
    }
    return true;
}

/* An unknown column gets a warning, since it may be a known one misspelt. */
static bool read_header(croc_csv *csv, const row *fields) {
    memset(csv->places, -1, sizeof csv->places);
    for (int i = 0; i < fields->count; i++) {
        int column = column_named(csv, fields->fields[i]);
        if (column >= 0 && csv->places[column] >= 0) {
            return croc_csv_report(csv, "the column '%s' appears twice", csv->columns[column].title);
        }
        if (column >= 0) {
            csv->places[column] = i;
        }
    }
    for (int i = 0; csv->columns[i].title; i++) {
        if (csv->columns[i].is_required && csv->places[i] < 0) {
            return croc_csv_report(csv, "the first row must name the columns, and lacks '%s'", csv->columns[i].title);
        }
    }
    for (int i = 0; i < fields->count; i++) {
        if (column_named(csv, fields->fields[i]) < 0) {
            croc_csv_report(csv, "ignoring the column '%s'", fields->fields[i]);
        }
    }
    csv->width = fields->count;
    return true;
}

static bool read_values(croc_csv *csv, const row *fields) {
    if (fields->count > csv->width) {
        return croc_csv_report(csv, "the row has %d fields, but the header has %d", fields->count, csv->width);
    }
    for (int i = 0; csv->columns[i].title; i++) {
        int place = csv->places[i];
        csv->values[i] = place >= fields->count ? "" : NULL;
        if (place >= 0 && place < fields->count) {
            csv->values[i] = fields->fields[place];
        }
    }
    return true;
}

bool croc_csv_next(croc_csv *csv) {
    while (!csv->has_failed && !feof(csv->file)) {
        row fields;
        csv->has_failed = !read_line(csv) || !split(csv, &fields);
        if (csv->has_failed || fields.count == 0) {
            continue;
        }
        if (!is_header(csv, &fields)) {
            csv->has_failed = !read_values(csv, &fields);
            return !csv->has_failed;
        }
        csv->has_failed = !read_header(csv, &fields);
    }
    return false;
}
