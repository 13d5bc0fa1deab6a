#include "journal.h"

#include "support.h"
#include "whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <unistd.h>

static void remember(journal *self, const croc_tuned *problem, const char *kernel) {
    self->rows = host_grow(self->rows, self->count, sizeof *self->rows);
    size_t bytes = strlen(kernel) + 1;
    self->rows[self->count++] = (journal_row){*problem, memcpy(host_allocate(bytes, 1), kernel, bytes), self->stored};
}

static int by_problem(const void *left, const void *right) {
    return compare_problems(&((const journal_row *)left)->problem, &((const journal_row *)right)->problem);
}

static int by_problem_then_latest(const void *left, const void *right) {
    const journal_row *a = left;
    const journal_row *b = right;
    int order = by_problem(a, b);
    return order ? order : (a->place < b->place) - (a->place > b->place);
}

static void keep_latest(journal *self) {
    if (self->count) {
        qsort(self->rows, self->count, sizeof *self->rows, by_problem_then_latest);
    }
    self->sorted = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->sorted && by_problem(&self->rows[self->sorted - 1], &self->rows[i]) == 0) {
            free(self->rows[i].kernel);
        } else {
            self->rows[self->sorted++] = self->rows[i];
        }
    }
    self->count = self->sorted;
}

/* Where the last line starts if it has no line end, and begins as the tuner's lines do; or else -1. */
static off_t find_torn_line(int file) {
    char tail[CROC_OVERRIDE_LINE_BYTES] = "";
    off_t size = lseek(file, 0, SEEK_END);
    off_t start = croc_max(size - (off_t)sizeof tail + 1, 0);
    const char *line_end = pread(file, tail, sizeof tail - 1, start) > 0 ? strrchr(tail, '\n') : NULL;
    const char *line = line_end ? line_end + 1 : "";
    const croc_override_line header = croc_overrides_header();
    bool starts_row = *line >= '1' && *line <= '0' + CROC_OVERRIDES_VERSION && (!line[1] || line[1] == ',');
    bool is_torn = *line && !strchr(line, '\r') && (starts_row || strncmp(line, header.text, strlen(line)) == 0);
    return is_torn ? start + (line - tail) : -1;
}

/* A copy that was interrupted may end within a row. As a comment, that is in no reader's way and is not lost. */
static bool comment_out_torn_line(const journal *self, long line) {
    int file = fileno(self->file);
    off_t start = find_torn_line(file);
    bool is_mended = start >= 0 && pwrite(file, "#", 1, start) == 1;
    if (is_mended) {
        fprintf(stderr, "%s:%ld: this last line was cut short, and is now a comment.\n", self->path, line);
    }
    return is_mended;
}

static void read_rows(journal *self) {
    croc_csv csv;
    croc_override row;
    size_t faults = 0;
    long sound_line = 0;
    croc_overrides_begin(&csv, self->file, self->path, "");
    while (self->stored <= CROC_MOST_OVERRIDES && croc_overrides_next(&csv, &row, &faults)) {
        self->stored++;
        sound_line = csv.line;
        if (strcasecmp(row.target, self->target) == 0) {
            remember(self, &row.tuned, row.kernel);
        }
    }
    if (self->stored > CROC_MOST_OVERRIDES) {
        die("%s has more than the %d rows that the library reads, and is left as it is", self->path,
            CROC_MOST_OVERRIDES);
    }
    bool may_be_torn = faults == 1 && sound_line != csv.line && !csv.has_failed && croc_overrides_is_cut_short(&csv);
    if ((faults || csv.has_failed) && !(may_be_torn && comment_out_torn_line(self, csv.line))) {
        die("%s is left as it is. Mend it, or give --output another file", self->path);
    }
    keep_latest(self);
}

journal journal_open(const char *path, const char *target) {
    enum { NEW_FILE_MODE = 0666 };
    journal self = {stdout, path ? path : "the standard output", target, .is_stream = !path || croc_is_stream(path)};
    if (!path || (self.is_stream && croc_is_same_file(path, "/dev/stdout"))) {
        return self;
    }
    int file = open(path, O_CLOEXEC | (self.is_stream ? O_WRONLY | O_APPEND : O_RDWR | O_CREAT), NEW_FILE_MODE);
    self.file = file < 0 ? NULL : fdopen(file, self.is_stream ? "a" : "r");
    if (!self.file) {
        die("cannot open %s: %s", path, strerror(errno));
    }
    if (!self.is_stream && flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        die("another run is writing %s. Give each its own file, and join them afterwards", path);
    }
    if (!self.is_stream) {
        read_rows(&self);
    }
    return self;
}

void journal_close(journal *self) {
    if (self->file != stdout) {
        fclose(self->file);
    }
    for (size_t i = 0; i < self->count; i++) {
        free(self->rows[i].kernel);
    }
    free(self->rows);
}

const journal_row *journal_find(const journal *self, const croc_tuned *problem) {
    const journal_row key = {*problem, .kernel = NULL};
    return self->sorted ? bsearch(&key, self->rows, self->sorted, sizeof key, by_problem) : NULL;
}

static void add_line(const journal *self, croc_override_line line) {
    if (self->is_stream && (fputs(line.text, self->file) < 0 || fflush(self->file) != 0)) {
        die("cannot write %s: %s", self->path, strerror(errno));
    }
    if (!self->is_stream && !croc_append_line(self->path, line.text)) {
        exit(EXIT_FAILURE);
    }
}

void journal_require_room(const journal *self) {
    if (self->stored == CROC_MOST_OVERRIDES) {
        die("%s has the %d rows that the library reads, and can take no more", self->path, CROC_MOST_OVERRIDES);
    }
}

void journal_add(journal *self, const croc_tuned *problem, const char *kernel, double us, double default_us) {
    /* An earlier part of the file may have other columns or separators. */
    if (!self->has_header) {
        add_line(self, croc_overrides_header());
        self->has_header = true;
    }
    add_line(self, croc_overrides_line(&(croc_override){self->target, kernel, .tuned = *problem}, us, default_us));
    self->stored++;
    remember(self, problem, kernel);
}

bool journal_store_exact(journal *self, const stored_file *file) {
    keep_latest(self);
    exact_row *rows = host_allocate(self->count, sizeof *rows);
    size_t count = 0;
    for (const journal_row *row = self->rows; row < self->rows + self->count; row++) {
        if (*row->kernel) {
            rows[count++] = (exact_row){row->problem, row->kernel};
        }
    }
    bool is_stored = store_exact_rows(file, rows, count);
    free(rows);
    return is_stored;
}
