#include "template.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VARIABLES = 256, MOST_FIELDS = 8 };

static struct {
    char *name, *value;
} variables[MOST_VARIABLES];
static size_t variable_count;

static void *allocated(void *memory) {
    if (!memory) {
        api_reject("out of memory");
    }
    return memory;
}

void api_bind(const char *name, const char *format, ...) {
    if (variable_count == MOST_VARIABLES) {
        api_reject("'%s' is one variable too many", name);
    }
    va_list arguments;
    va_start(arguments, format);
    char *value = NULL;
    variables[variable_count].value = allocated(vasprintf(&value, format, arguments) < 0 ? NULL : value);
    variables[variable_count++].name = allocated(strdup(name));
    va_end(arguments);
}

static const char *value_of(const char *name) {
    for (size_t i = variable_count; i-- > 0;) {
        if (strcmp(variables[i].name, name) == 0) {
            return variables[i].value;
        }
    }
    api_reject("there is no variable '%s' here", name);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool opens_block(const char *at) {
    return starts_with(at, "@for ") || starts_with(at, "@if ") || starts_with(at, "@define ");
}

static bool closes_block(const char *at) {
    return starts_with(at, "@end@") || starts_with(at, "@else@");
}

/* What follows the directive at `at`. */
static const char *past(const char *at) {
    const char *last = strchr(at + 1, '@');
    if (!last) {
        api_reject("'%.40s' has no second at sign", at);
    }
    return last + 1;
}

/* The @end@ of the block that starts at `text`, or if it comes first and is wanted, its @else@. */
static const char *end_of(const char *text, bool stops_at_else) {
    for (const char *at = strchr(text, '@'); at; at = strchr(past(at), '@')) {
        if (opens_block(at)) {
            at = end_of(past(at), false);
        } else if (stops_at_else ? closes_block(at) : starts_with(at, "@end@")) {
            return at;
        }
    }
    api_reject("the block '%.40s' has no end", text);
}

static bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word)) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length])) {
            return true;
        }
    }
    return false;
}

static bool holds(char *condition) {
    bool is_negated = *condition == '!';
    char *choices = condition + is_negated;
    char *value = api_expanded(value_of(strsep(&choices, "=")));
    bool is_true = !choices && *value && strcmp(value, "0") != 0;
    while (choices) {
        is_true |= has_word(value, strsep(&choices, "|"));
    }
    free(value);
    return is_true != is_negated;
}

static void run_rows(char *names, const char *given, const api_block *block) {
    const char *fields[MOST_FIELDS];
    size_t count = 0;
    while (names && count < MOST_FIELDS) {
        fields[count++] = strsep(&names, " ");
    }
    char *rows = api_expanded(strchr(given, ' ') ? given : value_of(given));
    for (char *rest = rows; rest;) {
        char *row = strsep(&rest, ","), *state = NULL;
        for (size_t i = 0; i < count; i++) {
            const char *word = strtok_r(i ? NULL : row, " \n", &state);
            if (!word) {
                api_reject("a row of '%s' has no %s", given, fields[i]);
            }
            api_bind(fields[i], "%s", strcmp(word, "-") == 0 ? "" : word);
        }
        api_run(block);
    }
    free(rows);
}

/* Carries out the directive at `at`, and returns what follows it and its block. */
static const char *obey(FILE *out, const char *at) {
    const api_block block = {out, past(at), variable_count};
    const char *end = opens_block(at) ? end_of(block.text, false) : at;
    char *directive = allocated(strndup(at + 1, (size_t)(block.text - at - 2)));
    char *subject = directive + strcspn(directive, " ") + opens_block(at);
    char *in = strstr(subject, " in ");
    if (starts_with(at, "@define ")) {
        api_bind(subject, "%.*s", (int)(end - block.text), block.text);
    } else if (starts_with(at, "@if ")) {
        const char *otherwise = end_of(block.text, true);
        api_run(&(api_block){out,
                             holds(subject)     ? block.text
                             : otherwise == end ? end
                                                : past(otherwise),
                             variable_count});
    } else if (!opens_block(at)) {
        if (*directive) {
            api_run(&(api_block){out, value_of(directive), variable_count});
        } else {
            fputc('@', out);
        }
    } else if (in) {
        *in = '\0';
        run_rows(subject, in + strlen(" in "), &block);
    } else if (!api_run_list(subject, &block)) {
        api_reject("there is no list '%s' here", subject);
    }
    free(directive);
    return past(end);
}

void api_run(const api_block *block) {
    for (const char *at = block->text; *at && !closes_block(at);) {
        size_t plain = strcspn(at, "@");
        fwrite(at, 1, plain, block->out);
        at = plain ? at + plain : obey(block->out, at);
    }
    while (variable_count > block->outer_variables) {
        free(variables[--variable_count].name);
        free(variables[variable_count].value);
    }
}

/* Once it has inlined this, GCC 12 takes the text for a local variable. */
__attribute__((noinline)) char *api_expanded(const char *pattern) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = allocated(open_memstream(&text, &length));
    api_run(&(api_block){out, pattern, variable_count});
    return allocated(fclose(out) == 0 ? text : NULL);
}

/* Expansion would stop there in silence. */
static void reject_stray_end(const char *text) {
    for (const char *at = strchr(text, '@'); at; at = strchr(past(at), '@')) {
        if (closes_block(at)) {
            api_reject("'%.40s' ends no block", at);
        }
        at = opens_block(at) ? end_of(past(at), false) : at;
    }
}

char *api_read_template(const char *path) {
    FILE *file = fopen(path, "r");
    char *text = NULL, *line = NULL;
    size_t length = 0, room = 0;
    FILE *out = allocated(open_memstream(&text, &length));
    while (file && getline(&line, &room, file) > 0) {
        const char *start = line + strspn(line, " ");
        bool is_alone = (opens_block(start) || closes_block(start)) && *past(start) == '\n';
        if (is_alone || starts_with(start, "@define ")) {
            fwrite(start, 1, strcspn(start, "\n"), out);
        } else if (!starts_with(start, "@#")) {
            fputs(line, out);
        }
    }
    if (!file || ferror(file) || fclose(file) != 0) {
        api_reject("cannot read %s", path);
    }
    free(line);
    reject_stray_end(allocated(fclose(out) == 0 ? text : NULL));
    return text;
}
