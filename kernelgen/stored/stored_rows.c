#include "stored_rows.h"

#include "correction_format.h"
#include "logic_parser.h"
#include "whole_file.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { NUMBERS_A_LINE = 24 };

static const struct {
    const char *key, *what, *title;
    bool (*read)(logic_parser *parser);
    uint32_t version;
} kinds[] = {
    [STORED_EXACT_ROWS] = {"exact", "exact rows", "Where rocblas-gemm-tune beat the cost model.", logic_parse_exact,
                           LOGIC_VERSION},
    [STORED_CORRECTIONS] = {"corrections", "corrections", "Written by crocblas-calibrate.", logic_parse_corrections,
                            CROC_CORRECTIONS_VERSION},
};

/* What a file holds now. */
typedef struct {
    const stored_file *file;
    logic_parser parser;
    const yaml_node_t *root, *rows; /* NULL if there are none */
    const char *unread;             /* the text whose comments are still to be copied */
    size_t unread_line;
} old_file;

/* The rows that a tool brings. */
typedef struct {
    bool (*replaces)(void *context, reader *in, const yaml_node_t *old_row);
    void (*write)(void *context, FILE *out);
    void *context;
    bool is_empty;
} news;

int compare_problems(const croc_tuned *a, const croc_tuned *b) {
    return memcmp(a, b, offsetof(croc_tuned, kernel));
}

static bool read_old(old_file *old, const stored_file *file, const char *path) {
    static int16_t weights[CROC_MOST_WEIGHTS];
    logic no_kernels = {.target = file->target, .weights = weights};
    *old = (old_file){file, {.out = &no_kernels}, .unread = ""};
    reader *in = &old->parser.in;
    bool is_open = reader_open(in, path, LOGIC_MAX_EXACT_BYTES);
    bool is_sound = is_open && kinds[file->kind].read(&old->parser);
    old->parser.out = NULL;
    if (is_sound) {
        old->root = yaml_document_get_root_node(&in->document);
        old->rows = reader_find(in, old->root, kinds[file->kind].key);
        old->unread = (const char *)in->text;
    } else if (is_open) {
        reader_close(in);
    }
    return is_sound;
}

static void close_old(old_file *old) {
    if (old->root) {
        reader_close(&old->parser.in);
    }
}

static bool open_old(old_file *old, const stored_file *file) {
    *old = (old_file){file, .unread = ""};
    if (!croc_has_contents(file->path)) {
        return true;
    }
    if (!read_old(old, file, file->path)) {
        warnx("%s is not a sound file of %s for %s, and is left as it is", file->path, kinds[file->kind].what,
              file->target);
        return false;
    }
    reader *in = &old->parser.in;
    if (old->parser.version != kinds[file->kind].version) {
        warnx("%s is of version %u, and is left as it is. Write to another file", file->path, old->parser.version);
        close_old(old);
        return false;
    }
    const char *source = reader_text(reader_find(in, old->root, "source"));
    if (old->rows && reader_item(in, old->rows, 0) && strcasecmp(source, file->source) != 0) {
        warnx("the rows of %s are %s, and the new ones %s, so it is left as it is", file->path, source, file->source);
        close_old(old);
        return false;
    }
    return true;
}

bool stored_file_is_fit(const stored_file *file) {
    old_file old;
    if (!open_old(&old, file)) {
        return false;
    }
    close_old(&old);
    return croc_can_write(file->path);
}

/* Copies the comments of the lines before `end`, which counts from 0. */
static void copy_comments(old_file *old, size_t end, FILE *out) {
    for (; *old->unread && old->unread_line < end; old->unread_line++) {
        const char *line = old->unread;
        line += strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        size_t length = strcspn(line, "\r\n");
        size_t at = 0;
        while (at < length && !(line[at] == '#' && (at == 0 || strchr(" \t", line[at - 1])))) {
            at++;
        }
        if (at < length) {
            fprintf(out, "%s%.*s\n", at ? "  " : "", (int)(length - at), line + at);
        }
        old->unread = line + length + (line[length] != '\0') + (strncmp(line + length, "\r\n", 2) == 0);
    }
}

static void write_word(const char *text, FILE *out) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    if (*text && !text[strspn(text, plain)] && strcmp(text, "-") != 0) {
        fputs(text, out);
        return;
    }
    fputc('"', out);
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        fprintf(out, *next < ' ' || *next > '~' || strchr("\"\\#", *next) ? "\\x%02x" : "%c", *next);
    }
    fputc('"', out);
}

/* The reader has checked the node, which bounds its size. */
static void write_node(reader *in, const yaml_node_t *node, FILE *out) {
    if (node->type == YAML_SCALAR_NODE) {
        write_word(reader_text(node), out);
    } else if (node->type == YAML_SEQUENCE_NODE) {
        bool is_long = reader_item(in, node, NUMBERS_A_LINE) != NULL;
        fputc('[', out);
        for (size_t i = 0; reader_item(in, node, i); i++) {
            bool breaks = reader_item(in, node, i)->type != YAML_SCALAR_NODE || (is_long && i % NUMBERS_A_LINE == 0);
            fprintf(out, "%s%s", i ? "," : "", breaks ? "\n          " : "");
            write_node(in, reader_item(in, node, i), out);
        }
        fputc(']', out);
    } else {
        const yaml_node_pair_t *pairs = node->data.mapping.pairs.start;
        fputc('{', out);
        for (const yaml_node_pair_t *pair = pairs; pair < node->data.mapping.pairs.top; pair++) {
            fprintf(out, "%s%s: ", pair > pairs ? ", " : "",
                    reader_text(yaml_document_get_node(&in->document, pair->key)));
            write_node(in, yaml_document_get_node(&in->document, pair->value), out);
        }
        fputc('}', out);
    }
}

static size_t line_of_rows(old_file *old) {
    for (const yaml_node_pair_t *pair = old->root->data.mapping.pairs.start; pair < old->root->data.mapping.pairs.top;
         pair++) {
        if (yaml_document_get_node(&old->parser.in.document, pair->value) == old->rows) {
            return yaml_document_get_node(&old->parser.in.document, pair->key)->start_mark.line;
        }
    }
    return SIZE_MAX;
}

static void write_head(old_file *old, FILE *out) {
    const stored_file *file = old->file;
    if (old->root) {
        copy_comments(old, line_of_rows(old), out);
    } else {
        fprintf(out, "# %s\n", kinds[file->kind].title);
    }
    fprintf(out, "version: %u\ntargets: [", kinds[file->kind].version);
    for (size_t i = 0; i == 0 || old->parser.targets[i]; i++) {
        fputs(i ? ", " : "", out);
        write_word(old->root ? old->parser.targets[i] : file->target, out);
    }
    fprintf(out, "]\nsource: %s\n", file->source);
}

static void write_all(old_file *old, const news *added, FILE *out) {
    reader *in = &old->parser.in;
    write_head(old, out);
    if (!added->is_empty || (old->rows && reader_item(in, old->rows, 0))) {
        fprintf(out, "%s:\n", kinds[old->file->kind].key);
    }
    for (size_t i = 0; old->rows && reader_item(in, old->rows, i); i++) {
        const yaml_node_t *row = reader_item(in, old->rows, i);
        copy_comments(old, row->start_mark.line + 1, out);
        if (!added->replaces(added->context, in, row)) {
            fputs("  - ", out);
            write_node(in, row, out);
            fputc('\n', out);
        }
    }
    copy_comments(old, SIZE_MAX, out);
    added->write(added->context, out);
}

/* The old rows and the new may pass a limit together. */
static bool is_readable(const stored_file *file, croc_draft *draft) {
    old_file written;
    if (!*draft->name || fflush(draft->file) != 0 || ferror(draft->file)) {
        return true;
    }
    if (!read_old(&written, file, draft->name)) {
        warnx("kernelgen would refuse %s with the new rows, so it is left as it is", file->path);
        return false;
    }
    close_old(&written);
    return true;
}

static bool rewrite(old_file *old, const news *added) {
    croc_draft draft;
    if (!croc_draft_open(&draft, old->file->path)) {
        return false;
    }
    write_all(old, added, draft.file);
    if (!is_readable(old->file, &draft)) {
        croc_draft_discard(&draft);
        return false;
    }
    return croc_draft_publish(&draft);
}

static bool store(const stored_file *file, const news *added) {
    int lock = croc_lock_file(file->path);
    old_file old;
    bool is_stored = open_old(&old, file);
    if (is_stored) {
        is_stored = (old.root && added->is_empty) || rewrite(&old, added);
        close_old(&old);
    }
    if (lock >= 0) {
        close(lock);
    }
    return is_stored;
}

typedef struct {
    const exact_row *rows;
    size_t count;
    bool is_present[LOGIC_MAX_EXACT_ROWS];
} exact_news;

static int by_problem(const void *problem, const void *row) {
    return compare_problems(problem, &((const exact_row *)row)->problem);
}

static bool replaces_exact_row(void *context, reader *in, const yaml_node_t *old_row) {
    exact_news *self = context;
    croc_tuned problem;
    const char *kernel = logic_parse_exact_row(in, old_row, &problem);
    const exact_row *found = self->count ? bsearch(&problem, self->rows, self->count, sizeof *found, by_problem) : NULL;
    if (found && strcasecmp(found->kernel, kernel) == 0 && found->problem.splits == problem.splits) {
        self->is_present[found - self->rows] = true;
        return false;
    }
    if (found) {
        reader_fail(in, old_row, "the new row for this problem replaces %s, with splits %u", kernel, problem.splits);
    }
    return found != NULL;
}

static void write_exact_rows(void *context, FILE *out) {
    const exact_news *self = context;
    for (size_t i = 0; i < self->count; i++) {
        const croc_tuned *p = &self->rows[i].problem;
        if (!self->is_present[i]) {
            fprintf(
                out,
                "  - {input: %s, output: %s, layout: %s, m: %u, n: %u, k: %u, batches: %u, lda: %u, ldb: %u, kernel: ",
                croc_types[p->input].name, croc_types[p->output].name, croc_layout_names[p->layout], p->m, p->n, p->k,
                p->batches, p->lda, p->ldb);
            write_word(self->rows[i].kernel, out);
            if (p->is_mixed) {
                fprintf(out, ", b_input: %s", croc_types[croc_tuned_b_input(p)].name);
            }
            if (p->mode != CROC_ANY_MODE) {
                fprintf(out, ", mode: %s", croc_tuned_mode_names[p->mode]);
            }
            fprintf(out, ", splits: %u}\n", p->splits);
        }
    }
}

bool store_exact_rows(const stored_file *file, const exact_row rows[], size_t count) {
    if (count > LOGIC_MAX_EXACT_ROWS) {
        warnx("a target has at most %d exact rows, not %zu, so %s is left as it is", LOGIC_MAX_EXACT_ROWS, count,
              file->path);
        return false;
    }
    return store(file, &(news){replaces_exact_row, write_exact_rows, &(exact_news){rows, .count = count}, count == 0});
}

typedef struct {
    uint64_t types;
    const char *rows;
} correction_news;

/* A network that also serves other types stays, and the new one, which comes later, overrules it. */
static bool replaces_network(void *context, reader *in, const yaml_node_t *old_row) {
    uint64_t types = 0;
    logic_parse_types(in, old_row, &types);
    bool is_replaced = (types & ~((const correction_news *)context)->types) == 0;
    if (is_replaced) {
        reader_fail(in, old_row, "the new fit replaces this network");
    }
    return is_replaced;
}

static void write_networks(void *context, FILE *out) {
    fputs(((const correction_news *)context)->rows, out);
}

bool store_corrections(const stored_file *file, uint64_t types, const char *rows) {
    return store(file, &(news){replaces_network, write_networks, &(correction_news){types, rows}, false});
}
