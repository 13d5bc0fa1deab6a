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

static bool looks_like_formula(const char *text) {
    text += strspn(text, "' \t\r\n");
    return *text && strchr("=+-@", *text);
}

void croc_csv_write_text(FILE *file, const char *text) {
    size_t length = strlen(text);
    bool is_quoted = strpbrk(text, ",;\"#\t\r\n") ||
                     (length && (isspace((unsigned char)text[0]) || isspace((unsigned char)text[length - 1])));
    fprintf(file, "%s%s", is_quoted ? "\"" : "", looks_like_formula(text) ? "'" : "");
    for (; *text; text++) {
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    }
    fputs(is_quoted ? "\"" : "", file);
}

static char *trim(char *text) {
    while (isspace((unsigned char)*text)) {
        text++;
    }
    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1])) {
        *--end = '\0';
    }
    return text;
}

static bool is_blank(const char *text) {
    return !text[strspn(text, " \t\r\n")];
}

/* Adds a line to the first `length` bytes of the text. A line ends with LF, CRLF or CR. */
static bool read_line(croc_csv *csv, size_t length) {
    int byte = getc(csv->file);
    if (++csv->lines_read > CROC_CSV_LINES && byte != EOF) {
        return croc_csv_report(csv, "a file may have at most %d lines", CROC_CSV_LINES);
    }
    const char *hint = length ? "a quote is not closed, or the row is too long: " : "";
    for (; byte != EOF && byte != '\n' && byte != '\r' && length < CROC_CSV_LINE_BYTES; byte = getc(csv->file)) {
        if (byte == 0) {
            return croc_csv_report(csv, "this is not UTF-8 text (it has a zero byte); save it as CSV in UTF-8");
        }
        csv->text[length++] = (char)byte;
    }
    if (length >= CROC_CSV_LINE_BYTES) {
        return croc_csv_report(csv, "%sa line may have at most %d bytes", hint, CROC_CSV_LINE_BYTES - 1);
    }
    byte = byte == '\r' ? getc(csv->file) : '\n';
    if (byte != '\n' && byte != EOF) {
        ungetc(byte, csv->file);
    }
    csv->text[length] = '\0';
    return !ferror(csv->file) || croc_csv_report(csv, "cannot read it: %s", strerror(errno));
}

/* Moves what stands between quotes to `*to`. It may go on in the next line. */
static bool cut_quoted(croc_csv *csv, char **from, char **to) {
    for (++*from; **from != '"' || (*from)[1] == '"'; ++*from) {
        if (!**from && feof(csv->file)) {
            return croc_csv_report(csv, "a quote is not closed");
        }
        if (!**from) {
            size_t length = (size_t)(*from + 1 - csv->text);
            **from = '\n';
            if (!read_line(csv, length) || length >= CROC_CSV_LINE_BYTES) {
                return false;
            }
        }
        *from += **from == '"';
        *(*to)++ = **from;
    }
    ++*from;
    return true;
}

/* Takes one field off the line, in place, without its quotes or the blanks around it. `rest` ends as NULL. */
static bool cut_field(croc_csv *csv, char **rest, char **field) {
    const char *blanks = csv->separator == '\t' ? " " : " \t";
    char *from = *rest + strspn(*rest, blanks);
    char *to = *field = from;
    bool is_quoted = *from == '"';
    if (is_quoted && !cut_quoted(csv, &from, &to)) {
        return false;
    }
    char *end = is_quoted ? from + strspn(from, blanks) : strchrnul(from, csv->separator);
    if (*end && *end != csv->separator) {
        return croc_csv_report(csv, "a quote is not closed at its field's end. Write a quote within a field as two");
    }
    *rest = *end ? end + 1 : NULL;
    *(is_quoted ? to : end) = '\0';
    *field = is_quoted ? *field : trim(*field);
    return true;
}

/* How many of the marks stand outside quotes, and the first. */
static int find_marks(const char *line, const char *marks, char *first) {
    int count = 0;
    for (bool is_quoted = false; *line; line++) {
        is_quoted ^= *line == '"';
        if (!is_quoted && strchr(marks, *line) && count++ == 0) {
            *first = *line;
        }
    }
    return count;
}

/* Whether a row of so many fields whose first starts with '#' may be data: it is whole, and that column takes it. */
static bool may_be_data(const croc_csv *csv, int count) {
    bool is_possible = csv->width > 0;
    for (int i = 0; is_possible && csv->columns[i].title; i++) {
        is_possible = csv->places[i] == 0 ? csv->columns[i].kind == CROC_CSV_TEXT
                                          : csv->places[i] < count || csv->columns[i].kind != CROC_CSV_REQUIRED;
    }
    return is_possible;
}

/* What a spreadsheet writes for a formula that has failed, such as #DIV/0! or #N/A, is no comment. */
static bool is_error_value(const char *text) {
    size_t length = 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool has_mark = length > 3 && (text[length] == '!' || text[length] == '?');
    return (has_mark || strncmp(text, "#N/A", 4) == 0) && strchr(",;\t", text[length + has_mark]);
}

static bool is_comment(const char *text) {
    return *text == '#' && !is_error_value(text);
}

/* The separator is the header's first, until a line lacks it: joined files may differ. */
static bool split(croc_csv *csv, row *fields) {
    char *rest = strncmp(csv->text, "\xEF\xBB\xBF", 3) == 0 ? csv->text + 3 : csv->text;
    const char separator = csv->separator;
    char mark = ',';
    int marks = find_marks(rest, (const char[]){separator, '\0'}, &mark);
    fields->count = 0;
    if (is_comment(rest + strspn(rest, " "))) {
        if (may_be_data(csv, marks + 1)) {
            croc_csv_report(csv, "taking this line for a comment. If it is a row, put its first field in quotes");
        }
        return true;
    }
    if (!csv->width || !marks) {
        csv->separator = find_marks(rest, ",;\t", &mark) || !csv->width ? mark : separator;
    }
    for (int i = 0; rest; i++) {
        if (i == CROC_CSV_FIELDS) {
            return croc_csv_report(csv, "a row may have at most %d fields", CROC_CSV_FIELDS);
        }
        if (!cut_field(csv, &rest, &fields->fields[i])) {
            return false;
        }
        fields->count = is_blank(fields->fields[i]) ? fields->count : i + 1;
    }
    /* A spreadsheet may put a comment in quotes. */
    if (is_comment(fields->fields[0]) && !may_be_data(csv, fields->count)) {
        fields->count = 0;
        csv->separator = separator;
    }
    return true;
}

static int column_named(const croc_csv *csv, const char *title) {
    title += strspn(title, " ");
    for (int i = 0; csv->columns[i].title; i++) {
        size_t length = strlen(csv->columns[i].title);
        if (strncasecmp(csv->columns[i].title, title, length) == 0 && is_blank(title + length)) {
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
        if (csv->columns[i].kind == CROC_CSV_REQUIRED && !is_named[i]) {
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
        if (csv->columns[i].kind == CROC_CSV_REQUIRED && csv->places[i] < 0) {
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
            char *field = fields->fields[place];
            bool is_guarded = *field == '\'' && looks_like_formula(field);
            csv->values[i] = csv->columns[i].kind == CROC_CSV_TEXT ? field + is_guarded : trim(field);
        }
    }
    return true;
}

bool croc_csv_next(croc_csv *csv) {
    while (!csv->has_failed && !feof(csv->file)) {
        row fields;
        csv->line = csv->lines_read + 1;
        csv->has_failed = !read_line(csv, 0) || !split(csv, &fields);
        if (csv->has_failed || fields.count == 0) {
            continue;
        }
        if (!is_header(csv, &fields)) {
            csv->row_line = csv->line;
            csv->has_failed = !read_values(csv, &fields);
            return !csv->has_failed;
        }
        csv->has_failed = !read_header(csv, &fields);
    }
    return false;
}
