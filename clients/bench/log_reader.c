/* Reads the command lines that ROCBLAS_LAYER=2 and HIPBLASLT_LOG_MASK=32 log, among whatever else is in the file. */
#include "jobs.h"

#include "support.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 256, MAX_LINE_BYTES = 4096 };

typedef enum { LINE_BLANK, LINE_PROFILE, LINE_COMMAND, LINE_TRACE, LINE_MESSAGE, LINE_OTHER, LINE_KINDS } line_kind;

/* A line, and its repeats. */
typedef struct {
    const char *text;
    size_t length;
    long line, count;
} command;

typedef struct {
    command **items;
    size_t count;
    void *index; /* the root for tsearch */
} command_list;

typedef struct {
    const command *line;
    bench_options options;
} parsed_command;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* A script may keep the program's name in a variable. */
static bool is_command(const char *line) {
    size_t length = strcspn(line, " \t\r\n");
    bool is_bench = names_program(line, length, "rocblas-bench") || names_program(line, length, matmul_program);
    return (is_bench || *line == '$') && line[length + strspn(line + length, " \t")] == '-';
}

static line_kind kind_of(const char *line) {
    if (starts_with(line, "- { rocblas_function:")) {
        return LINE_PROFILE;
    }
    if (starts_with(line, "rocblas_") && line[strcspn(line, ",: \r\n")] == ',') {
        return LINE_TRACE;
    }
    if (starts_with(line, "crocBLAS: ")) {
        return LINE_MESSAGE;
    }
    line += strspn(line, " \t");
    return strchr("#\r\n", *line) ? LINE_BLANK : is_command(line) ? LINE_COMMAND : LINE_OTHER;
}

static int by_text(const void *left, const void *right) {
    const command *a = left;
    const command *b = right;
    return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                  : memcmp(a->text, b->text, a->length);
}

static void count_command(command_list *list, const char *text, long line) {
    command *fresh = host_allocate(1, sizeof *fresh);
    *fresh = (command){text, strcspn(text, "\r\n"), line, 0};
    command **found = (command **)tsearch(fresh, &list->index, by_text);
    if (!found) {
        die("out of host memory for the log");
    }
    if ((*found)->count++) {
        free(fresh);
    } else {
        list->items = (command **)host_grow((void *)list->items, list->count, sizeof(command *));
        list->items[list->count++] = fresh;
    }
}

static void parse_command(void *argument) {
    parsed_command *self = argument;
    char text[MAX_LINE_BYTES];
    char *words[MAX_WORDS + 1] = {NULL};
    int count = 0;
    bool fits = snprintf(text, sizeof text, "%.*s", (int)self->line->length, self->line->text) < MAX_LINE_BYTES;
    char *rest = NULL;
    for (char *word = strtok_r(text, " \t", &rest); fits && word && *word != '#'; word = strtok_r(NULL, " \t", &rest)) {
        fits = count < MAX_WORDS;
        words[count] = word;
        count += fits;
    }
    if (!fits) {
        die_at((origin){0}, "a line may have at most %d words and %d bytes", MAX_WORDS, MAX_LINE_BYTES - 1);
    }
    options_apply_line(&self->options, count, words);
}

static void read_commands(job_list *jobs, const source *text, const bench_options *defaults) {
    command_list list = {0};
    const char *end = text->text + text->size;
    long line = 1;
    for (char *at = text->text; at < end && list.count <= MAX_JOBS; at = line_after(at, end), line++) {
        if (kind_of(at) == LINE_COMMAND) {
            count_command(&list, at, line);
        }
    }
    for (size_t i = 0; i < list.count; i++) {
        parsed_command parsed = {list.items[i], *defaults};
        parsed.options.is_logged = true;
        parsed.options.call_count = list.items[i]->count;
        const char *fault = fault_of(parse_command, &parsed);
        jobs_add(jobs, &parsed.options, source_origin(text, list.items[i]->line), fault);
    }
    tdestroy(list.index, free);
    free((void *)list.items);
}

void jobs_read_log(job_list *jobs, source *text, const bench_options *defaults) {
    const char *end = text->text + text->size;
    long counts[LINE_KINDS] = {0};
    long first_other = 0;
    long line = 1;
    for (char *at = text->text; at < end; at = line_after(at, end), line++) {
        line_kind kind = kind_of(at);
        first_other = first_other || kind < LINE_TRACE ? first_other : line;
        if (++counts[kind] > MAX_JOBS && kind == LINE_PROFILE) {
            die_at(source_origin(text, line), "a file may give at most %d problems", MAX_JOBS);
        }
    }
    if (!counts[LINE_COMMAND] && !counts[LINE_TRACE] && !counts[LINE_MESSAGE]) {
        return;
    }
    if (!counts[LINE_COMMAND] && !counts[LINE_PROFILE]) {
        die_at(source_origin(text, first_other), "this log has no profile and no command line. Make it with "
                                                 "ROCBLAS_LAYER=4 or 2");
    }
    if (first_other) {
        warn_at(source_origin(text, first_other), "passing over %ld lines that are neither a profile's nor a command",
                counts[LINE_TRACE] + counts[LINE_MESSAGE] + counts[LINE_OTHER]);
    }
    read_commands(jobs, text, defaults);
    for (char *at = text->text, *next = NULL; at < end; at = next) {
        next = line_after(at, end);
        bool is_kept = kind_of(at) == LINE_PROFILE;
        for (; !is_kept && at < next && *at != '\r' && *at != '\n'; at++) {
            *at = ' ';
        }
    }
}
