#include "matrix_market.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_WORDS = 5, FIRST_ROOM = 1024 };

typedef enum { MATRIX, VECTOR } object;
typedef enum { COORDINATE, ARRAY } layout;
typedef enum { REAL, INTEGER, UNSIGNED, COMPLEX, PATTERN } field;
typedef enum { GENERAL, SYMMETRIC, SKEW, HERMITIAN } symmetry;

typedef struct {
    double parts[2];
    int32_t row, column;
    int64_t line; /* negated for a mirror image */
} entry;

typedef struct {
    FILE *file;
    const char *name;
    int32_t limit;
    croc_result result; /* the first failure */

    int64_t line;
    char text[CROC_MATRIX_MARKET_LINE + 1];
    char *words[MOST_WORDS];
    int word_count; /* those that `words` has no room for included */

    object object;
    layout layout;
    field field;
    symmetry symmetry;
    croc_sparse matrix;
    entry *entries;
    size_t count, room;

    /* Of a matrix with a symmetry: a line whose entry has its mirror image in the file too, and one whose has not. */
    int64_t paired_line, single_line;
} reader;

__attribute__((format(printf, 2, 3))) static bool refuse(reader *in, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!in->result) {
        in->result = croc_fail(CROC_UNSUITED, "%s, line %lld: %s.", in->name, (long long)in->line, cause);
    }
    return false;
}

static bool split_words(reader *in) {
    static const char blanks[] = " \t\v\f";
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *start = in->text + (strncmp(in->text, byte_order_mark, 3) == 0 ? 3 : 0);
    for (const char *letter = start; *letter; letter++) {
        if (!isprint((unsigned char)*letter) && !strchr(blanks, *letter)) {
            return refuse(in, "byte %td is 0x%02x. Only comments may have more than plain ASCII", letter - in->text + 1,
                          (unsigned char)*letter);
        }
    }
    char *rest = NULL;
    int count = 0;
    for (char *word = strtok_r(start, blanks, &rest); word; word = strtok_r(NULL, blanks, &rest)) {
        if (count < MOST_WORDS) {
            in->words[count] = word;
        }
        count++;
    }
    in->word_count = count;
    return true;
}

/* A line ends with LF, CRLF or CR. Returns false at the end of the file, and on failure. */
static bool read_line(reader *in, bool drops_comment) {
    int letter = getc_unlocked(in->file);
    bool has_line = letter != EOF;
    in->line += has_line;
    size_t length = 0;
    for (bool is_comment = false; letter != EOF && letter != '\n' && letter != '\r'; letter = getc_unlocked(in->file)) {
        is_comment |= drops_comment && letter == '%';
        if (letter == 0) {
            return refuse(in, "this is not plain text. Unpack the file, or save it as UTF-8");
        }
        if (!is_comment && length == CROC_MATRIX_MARKET_LINE) {
            return refuse(in, "the line is longer than %d characters", CROC_MATRIX_MARKET_LINE);
        }
        if (!is_comment) {
            in->text[length++] = (char)letter;
        }
    }
    int next = letter == '\r' ? getc_unlocked(in->file) : letter;
    if (next != '\n' && next != EOF) {
        ungetc(next, in->file);
    }
    if (next == EOF && ferror(in->file)) {
        in->result = croc_fail(CROC_FAILED, "cannot read %s: %s.", in->name, strerror(errno));
        return false;
    }
    in->text[length] = 0;
    return split_words(in) && has_line;
}

static bool read_words(reader *in, bool drops_comments) {
    while (read_line(in, drops_comments)) {
        if (in->word_count > 0) {
            return true;
        }
    }
    return false;
}

/* Many programs write "double", and NIST's mmwrite.m writes "mtx" for a full matrix. */
static const char *standard_word(const char *word) {
    static const char *const synonyms[][2] = {{"double", "real"}, {"mtx", "matrix"}};
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++) {
        if (strcasecmp(word, synonyms[i][0]) == 0) {
            return synonyms[i][1];
        }
    }
    return word;
}

static bool read_banner(reader *in) {
    static const struct {
        const char *name, *choices[6], *listed;
    } slots[] = {
        {"object", {"matrix", "vector"}, "matrix or vector"},
        {"format", {"coordinate", "array"}, "coordinate or array"},
        {"field",
         {"real", "integer", "unsigned-integer", "complex", "pattern"},
         "real, integer, unsigned-integer, complex or pattern"},
        {"symmetry",
         {"general", "symmetric", "skew-symmetric", "hermitian"},
         "general, symmetric, skew-symmetric or hermitian"},
    };
    if (!read_words(in, false)) {
        in->line += !in->line;
        return refuse(in, "the file is empty");
    }
    if (in->word_count != MOST_WORDS || strcasecmp(in->words[0] + strspn(in->words[0], "%"), "MatrixMarket") != 0) {
        return refuse(in, "expected a header such as \"%%%%MatrixMarket matrix coordinate real general\"");
    }
    unsigned chosen[MOST_WORDS - 1] = {0};
    for (size_t i = 0; i < MOST_WORDS - 1; i++) {
        const char *word = standard_word(in->words[i + 1]);
        while (slots[i].choices[chosen[i]] && strcasecmp(word, slots[i].choices[chosen[i]]) != 0) {
            chosen[i]++;
        }
        if (!slots[i].choices[chosen[i]]) {
            return refuse(in, "the %s is \"%.40s\", and must be %s", slots[i].name, in->words[i + 1], slots[i].listed);
        }
    }
    in->object = (object)chosen[0];
    in->layout = (layout)chosen[1];
    in->field = (field)chosen[2];
    in->symmetry = (symmetry)chosen[3];
    if (in->field == UNSIGNED && in->symmetry == SKEW) {
        return refuse(in, "unsigned integers are skew-symmetric only modulo a width that the file does not give. "
                          "Write the matrix as general");
    }
    return in->field != PATTERN || in->layout == COORDINATE || refuse(in, "a pattern cannot be an array");
}

static bool parse_count(reader *in, const char *word, const char *what, int32_t least, int32_t most, int32_t *count) {
    char *end = NULL;
    long long value = strtoll(word, &end, 10);
    if (*end || value < least || value > most) {
        return refuse(in, "the %s is \"%.40s\", and must be a whole number from %d to %d", what, word, least, most);
    }
    *count = (int32_t)value;
    return true;
}

/* A vector is read as one column. */
static int index_count(const reader *in) {
    return in->object == VECTOR ? 1 : 2;
}

static bool read_sizes(reader *in, int32_t *listed) {
    static const char *const expected[][2] = {[MATRIX] = {"rows, columns and entries", "rows and columns"},
                                              [VECTOR] = {"rows and entries", "rows alone"}};
    croc_sparse *a = &in->matrix;
    if (!read_words(in, true) || in->word_count != index_count(in) + (in->layout == COORDINATE)) {
        return refuse(in, "expected the numbers of %s", expected[in->object][in->layout]);
    }
    a->columns = 1;
    if (!parse_count(in, in->words[0], "number of rows", 0, in->limit, &a->rows) ||
        (in->object == MATRIX && !parse_count(in, in->words[1], "number of columns", 0, in->limit, &a->columns))) {
        return false;
    }
    if (in->symmetry != GENERAL && a->rows != a->columns) {
        return refuse(in, "a matrix with a symmetry must be square, and this is %d by %d", a->rows, a->columns);
    }
    if (in->layout == COORDINATE) {
        return parse_count(in, in->words[index_count(in)], "number of entries", 0, in->limit, listed);
    }
    int64_t all = (int64_t)a->rows * a->columns;
    *listed = (int32_t)(in->symmetry == GENERAL ? all : (all + a->rows) / 2);
    return all <= in->limit || refuse(in, "the array has more than %d entries", in->limit);
}

static bool overflows(const reader *in, double value) {
    return croc_is_single(in->matrix.type) ? isinf((float)value) : isinf(value);
}

static bool parse_value(reader *in, char *word, double *value) {
    char *end = NULL;
    errno = 0;
    *value = strtod(word, &end);
    /* Fortran's exponent of double precision. */
    if (*end == 'd' || *end == 'D') {
        char *mark = end;
        char letter = *mark;
        *mark = 'e';
        errno = 0;
        *value = strtod(word, &end);
        *mark = letter;
    }
    if (*end) {
        return refuse(in, "\"%.40s\" is not a number%s", word, *end == ',' ? ". Write a decimal point" : "");
    }
    if (overflows(in, *value) && (errno == ERANGE || isfinite(*value))) {
        return refuse(in, "%.40s is too large for %s precision", word,
                      croc_is_single(in->matrix.type) ? "single" : "double");
    }
    if (in->field == UNSIGNED && *value < 0) {
        return refuse(in, "%.40s is negative, and the header says unsigned", word);
    }
    return (in->field != INTEGER && in->field != UNSIGNED) || *value == floor(*value) ||
           refuse(in, "%.40s is not an integer, which the header promises", word);
}

static bool keep(reader *in, entry kept) {
    if (in->count == (size_t)in->limit) {
        return refuse(in, "with both triangles, the matrix has more than %d entries", in->limit);
    }
    /* The room grows with what is read, since the size line may promise anything. */
    if (in->count == in->room) {
        in->room += in->room / 2 + FIRST_ROOM;
        entry *grown = reallocarray(in->entries, in->room, sizeof *grown);
        if (!grown) {
            in->result = croc_fail(CROC_NO_MEMORY, "%s does not fit in host memory.", in->name);
            return false;
        }
        in->entries = grown;
    }
    in->entries[in->count++] = kept;
    return true;
}

static bool is_zero(const entry *given) {
    return given->parts[0] == 0 && given->parts[1] == 0;
}

/* NIST's mmwrite.m names a full matrix's symmetry without a look at its diagonal, so an array's may be anything. */
static bool check_and_keep(reader *in, entry read) {
    bool is_real = read.parts[1] == 0;
    if (!is_real && !croc_types[in->matrix.type].is_complex) {
        return refuse(in, "the entry has an imaginary part. Read the file in a complex precision");
    }
    if (in->layout == ARRAY) {
        return is_zero(&read) || keep(in, read);
    }
    if (read.row == read.column && (in->symmetry == SKEW ? !is_zero(&read) : in->symmetry == HERMITIAN && !is_real)) {
        return refuse(in, "the diagonal of a %s",
                      in->symmetry == SKEW ? "skew-symmetric matrix must be zero" : "Hermitian matrix must be real");
    }
    return keep(in, read);
}

static bool add_mirror_images(reader *in) {
    for (size_t i = 0, listed = in->count; i < listed && in->symmetry != GENERAL; i++) {
        const entry read = in->entries[i];
        const entry mirror = {{in->symmetry == SKEW ? -read.parts[0] : read.parts[0],
                               in->symmetry == SYMMETRIC ? read.parts[1] : -read.parts[1]},
                              .row = read.column,
                              .column = read.row,
                              .line = -read.line};
        in->line = read.line;
        if (read.row != read.column && !keep(in, mirror)) {
            return false;
        }
    }
    return true;
}

/* An array's entry is at `row` and `column`, which count from 1. */
static bool read_entry(reader *in, int32_t row, int32_t column) {
    static const struct {
        int count;
        const char *words;
    } values[] = {[REAL] = {1, "a value"},
                  [INTEGER] = {1, "a value"},
                  [UNSIGNED] = {1, "a value"},
                  [COMPLEX] = {2, "a real and an imaginary part"},
                  [PATTERN] = {0, "no value"}};
    static const char *const places[] = {"", "a row and ", "a row, a column and "};
    int indices = in->layout == COORDINATE ? index_count(in) : 0;
    if (in->word_count != indices + values[in->field].count) {
        return refuse(in, "expected %s%s, and found %d word%s", places[indices], values[in->field].words,
                      in->word_count, in->word_count == 1 ? "" : "s");
    }
    if ((indices > 0 && !parse_count(in, in->words[0], "row", 1, in->matrix.rows, &row)) ||
        (indices > 1 && !parse_count(in, in->words[1], "column", 1, in->matrix.columns, &column))) {
        return false;
    }
    entry read = {{1, 0}, row - 1, column - 1, in->line};
    for (int part = 0; part < values[in->field].count; part++) {
        if (!parse_value(in, in->words[indices + part], &read.parts[part])) {
            return false;
        }
    }
    return check_and_keep(in, read);
}

/* The entries have been placed as if the array listed its diagonal. This moves them on to the places below it. */
static void skip_diagonal(reader *in) {
    int64_t n = in->matrix.rows;
    int64_t column = 0;
    int64_t before = 0; /* the places in earlier columns */
    for (entry *each = in->entries, *end = each + in->count; each < end; each++) {
        int64_t place = each->column * n - (int64_t)each->column * (each->column + 1) / 2 + each->row;
        for (; place - before >= n - 1 - column; column++) {
            before += n - 1 - column;
        }
        each->row = (int32_t)(column + 1 + place - before);
        each->column = (int32_t)column;
    }
}

/* The format leaves out the diagonal of a skew-symmetric array, and NIST's mmwrite.m lists it. The count tells. */
static bool read_entries(reader *in, int32_t listed) {
    int32_t column = 1;
    int32_t row = 1;
    int32_t enough = in->layout == ARRAY && in->symmetry == SKEW ? listed - in->matrix.rows : listed;
    for (int32_t done = 0; done < listed; done++) {
        if (!read_words(in, true)) {
            if (done != enough) {
                return refuse(in, "the file ends after %d of its %d entries", done, done < enough ? enough : listed);
            }
            if (in->count > 0) {
                skip_diagonal(in);
            }
            return !in->result;
        }
        if (!read_entry(in, row, column)) {
            return false;
        }
        if (in->layout == ARRAY && ++row > in->matrix.rows) {
            column++;
            row = in->symmetry == GENERAL ? 1 : column;
        }
    }
    return read_words(in, true) ? refuse(in, "the file has more than the %d entries that it announces", listed)
                                : !in->result;
}

static int compare_columns(const void *left, const void *right, void *entries) {
    int32_t first = *(const int32_t *)left;
    int32_t second = *(const int32_t *)right;
    int32_t difference = ((const entry *)entries)[first].column - ((const entry *)entries)[second].column;
    return difference ? difference : first - second;
}

static bool add_duplicate(reader *in, entry *total, const entry *next) {
    in->line = llabs(next->line);
    for (int part = 0; part < 2; part++) {
        bool are_finite = isfinite(total->parts[part]) && isfinite(next->parts[part]);
        total->parts[part] += next->parts[part];
        if (are_finite && overflows(in, total->parts[part])) {
            return refuse(in, "the sum with the entry on line %lld overflows", llabs(total->line));
        }
    }
    return true;
}

static bool is_same(double left, double right) {
    return left == right || (isnan(left) && isnan(right));
}

/* Eigen lists both triangles under a symmetric header, and to add them would double the matrix. So a file may have the
 * equal mirror image of every entry, or of none. `sums` are what one place has from its own lines and from the others'.
 */
static bool match_mirror(reader *in, const entry sums[2]) {
    if (sums[0].line && sums[1].line) {
        in->line = sums[0].line > -sums[1].line ? sums[0].line : -sums[1].line;
        if (!is_same(sums[0].parts[0], sums[1].parts[0]) || !is_same(sums[0].parts[1], sums[1].parts[1])) {
            return refuse(in,
                          "line %lld has this entry's mirror image, and they disagree. List one triangle, or call "
                          "the matrix general",
                          (long long)(sums[0].line - sums[1].line - in->line));
        }
        in->paired_line = is_zero(&sums[0]) ? in->paired_line : in->line;
    } else if (sums[1].line && !is_zero(&sums[1])) {
        in->single_line = -sums[1].line;
    }
    if (in->paired_line && in->single_line) {
        in->line = in->paired_line;
        return refuse(in,
                      "this entry's mirror image is listed, and that of line %lld is not. List one triangle, or "
                      "call the matrix general",
                      (long long)in->single_line);
    }
    return true;
}

static void store(croc_sparse *a, const entry *total) {
    const float singles[] = {(float)total->parts[0], (float)total->parts[1]};
    size_t bytes = croc_types[a->type].bytes;
    memcpy((char *)a->values + (size_t)a->entries * bytes,
           croc_is_single(a->type) ? (const void *)singles : total->parts, bytes);
    a->indices[a->entries++] = total->column;
}

/* The array of indices first holds the entries' order, and is overwritten no faster than that is used. */
static void assemble(reader *in) {
    croc_sparse *a = &in->matrix;
    int32_t count = a->entries = (int32_t)in->count;
    in->result = croc_sparse_allocate(a);
    if (in->result) {
        return;
    }
    int32_t *order = a->indices;
    for (int32_t i = 0; i < count; i++) {
        a->starts[in->entries[i].row]++;
    }
    for (int32_t row = 0; row < a->rows; row++) {
        a->starts[row + 1] += a->starts[row];
    }
    for (int32_t i = count; i-- > 0;) {
        order[--a->starts[in->entries[i].row]] = i;
    }
    a->entries = 0;
    for (int32_t row = 0, next = 0; row < a->rows; row++) {
        int32_t end = a->starts[row + 1];
        if (end - next > 1) {
            qsort_r(order + next, (size_t)(end - next), sizeof *order, compare_columns, in->entries);
        }
        while (next < end) {
            entry sums[2] = {{.line = 0}, {.line = 0}};
            for (int32_t column = in->entries[order[next]].column;
                 next < end && in->entries[order[next]].column == column; next++) {
                const entry *term = &in->entries[order[next]];
                if (!sums[term->line < 0].line) {
                    sums[term->line < 0] = *term;
                } else if (!add_duplicate(in, &sums[term->line < 0], term)) {
                    return;
                }
            }
            if (!match_mirror(in, sums)) {
                return;
            }
            store(a, &sums[!sums[0].line]);
        }
        a->starts[row + 1] = a->entries;
    }
}

croc_result croc_matrix_market_read(FILE *file, const char *name, croc_type type, int32_t limit,
                                    croc_matrix_market *market) {
    /* The program's locale may have a decimal comma, or other capitals. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    locale_t previous = uselocale(plain);
    reader in = {file, name, limit, .matrix.type = type};
    int32_t listed = 0;
    if (read_banner(&in) && read_sizes(&in, &listed) && read_entries(&in, listed) && add_mirror_images(&in)) {
        assemble(&in);
    }
    uselocale(previous);
    freelocale(plain);
    free(in.entries);
    if (in.result) {
        croc_sparse_free(&in.matrix);
    }
    *market = (croc_matrix_market){in.matrix, in.symmetry == SYMMETRIC || in.symmetry == HERMITIAN};
    return in.result;
}
