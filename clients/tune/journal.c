#include "journal.h"

#include "support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>

int compare_problems(const croc_tuned *a, const croc_tuned *b) {
    return memcmp(a, b, offsetof(croc_tuned, kernel));
}

static void remember(journal *self, const croc_tuned *problem, const char *kernel) {
    self->rows = host_grow(self->rows, self->count, sizeof *self->rows);
    size_t bytes = strlen(kernel) + 1;
    self->rows[self->count++] = (journal_row){*problem, memcpy(host_allocate(bytes, 1), kernel, bytes)};
}

static void flush(FILE *file, const char *path) {
    if (fflush(file) != 0 || ferror(file)) {
        die("cannot write %s: %s", path, strerror(errno));
    }
}

static void read_rows(journal *self) {
    croc_csv csv;
    croc_override row;
    size_t faults = 0;
    croc_overrides_begin(&csv, self->file, self->path, "");
    while (croc_overrides_next(&csv, &row, &faults)) {
        if (strcasecmp(row.target, self->target) == 0) {
            remember(self, &row.tuned, row.kernel);
        }
    }
    if (faults || csv.has_failed) {
        die("%s is left as it is. Mend it, or give --output another file", self->path);
    }
    self->is_resumed = fseek(self->file, 0, SEEK_END) == 0 && ftell(self->file) > 0;
}

journal journal_open(const char *path, const char *target) {
    journal self = {path ? fopen(path, "a+") : stdout, path ? path : "standard output", target, .count = 0};
    if (!self.file) {
        die("cannot open %s: %s", path, strerror(errno));
    }
    if (path && flock(fileno(self.file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        die("another run is writing %s. Give each its own file, and join them afterwards", path);
    }
    if (path) {
        read_rows(&self);
    }
    return self;
}

void journal_close(journal *self) {
    flush(self->file, self->path);
    if (self->file != stdout) {
        fclose(self->file);
    }
    for (size_t i = 0; i < self->count; i++) {
        free(self->rows[i].kernel);
    }
    free(self->rows);
}

const journal_row *journal_find(const journal *self, const croc_tuned *problem) {
    for (size_t i = self->count; i-- > 0;) {
        if (compare_problems(&self->rows[i].problem, problem) == 0) {
            return &self->rows[i];
        }
    }
    return NULL;
}

void journal_add(journal *self, const croc_tuned *problem, const char *kernel, double us, double default_us) {
    if (!self->has_header) {
        /* An earlier part of the file may have other columns or separators, or lack its last line end. */
        fputs(self->is_resumed ? "\n" : "", self->file);
        croc_overrides_write_header(self->file);
        self->has_header = true;
    }
    croc_overrides_write(self->file, &(croc_override){self->target, kernel, *problem}, us, default_us);
    flush(self->file, self->path);
    remember(self, problem, kernel);
}

static bool is_word(const char *text) {
    return *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

void journal_write_logic(const journal *self, const char *path, const char *source) {
    FILE *file = fopen(path, "w");
    if (!file) {
        die("cannot write %s: %s", path, strerror(errno));
    }
    fprintf(file, "# Where rocblas-gemm-tune beat the cost model.\nversion: 1\ntargets: [%s]\nsource: %s\n",
            self->target, source);
    const char *opening = "exact:\n";
    for (const journal_row *row = self->rows; row < self->rows + self->count; row++) {
        const croc_tuned *p = &row->problem;
        if (is_word(row->kernel) && journal_find(self, p) == row) {
            fprintf(file,
                    "%s  - {input: %s, output: %s, layout: %s, m: %u, n: %u, k: %u, batches: %u, lda: %u, ldb: %u, "
                    "kernel: %s, splits: %u}\n",
                    opening, croc_types[p->input].name, croc_types[p->output].name, croc_layout_names[p->layout], p->m,
                    p->n, p->k, p->batches, p->lda, p->ldb, row->kernel, p->splits);
            opening = "";
        }
    }
    flush(file, path);
    fclose(file);
}
