#include "spelling.h"

#include "element.h"
#include "support.h"
#include "target.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    char text[1 << 15];
    const char *line_end;
    size_t order[MOST_KEYS], key_count;
    uint64_t *random;
} writer;

static size_t below(const writer *w, size_t limit) {
    return random_next(w->random) % limit;
}

static void put(writer *w, const char *text) {
    for (; *text; text++) {
        append(w->text, sizeof w->text, "%s", *text == '\n' ? w->line_end : (const char[]){*text, '\0'});
    }
}

static void put_sometimes(writer *w, const char *text) {
    put(w, below(w, 3) ? "" : text);
}

static void put_word(writer *w, const char *word) {
    const char *quote = below(w, 3) ? "" : "\"";
    size_t letter_case = below(w, 3);
    put(w, quote);
    for (; *word; word++) {
        const int letters[] = {*word, toupper(*word), tolower(*word)};
        put(w, (const char[]){(char)letters[letter_case], '\0'});
    }
    put(w, quote);
    put_sometimes(w, " ");
}

static void begin(writer *w, const records *list, uint64_t *random) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    *w = (writer){.line_end = line_ends[random_next(random) % COUNT_OF(line_ends)], .random = random};
    for (; list->keys[w->key_count]; w->key_count++) {
        size_t place = below(w, w->key_count + 1);
        w->order[w->key_count] = w->order[place];
        w->order[place] = w->key_count;
    }
    put_sometimes(w, "\xEF\xBB\xBF");
}

static void put_between_lines(writer *w) {
    put_sometimes(w, "\n");
    put_sometimes(w, "  \n");
    put_sometimes(w, "# a remark, in passing\n");
}

const char *spell_as_csv(const records *list, uint64_t *random) {
    static writer w;
    begin(&w, list, random);
    const char separator[] = {",;\t"[below(&w, 3)], '\0'};
    for (size_t row = 0; row <= list->count; row++) {
        put_between_lines(&w);
        for (size_t i = 0; i < w.key_count; i++) {
            put(&w, i ? separator : "");
            put_sometimes(&w, " ");
            put_word(&w, row ? list->values[row - 1][w.order[i]] : list->keys[w.order[i]]);
        }
        put_sometimes(&w, separator);
        put(&w, row < list->count || below(&w, 2) ? "\n" : "");
    }
    return as_file(w.text, strlen(w.text));
}

const char *spell_as_yaml(const records *list, const char *head, uint64_t *random) {
    static writer w;
    begin(&w, list, random);
    put_sometimes(&w, "---\n");
    put(&w, head);
    for (size_t row = 0; row < list->count; row++) {
        bool is_flow = below(&w, 2);
        put_between_lines(&w);
        put(&w, is_flow ? "- {" : "- ");
        for (size_t i = 0; i < w.key_count; i++) {
            const char *separator = is_flow ? ", " : "\n  ";
            put(&w, i ? separator : "");
            put_word(&w, list->keys[w.order[i]]);
            put(&w, ": ");
            put_word(&w, list->values[row][w.order[i]]);
        }
        put(&w, is_flow ? "}\n" : "\n");
    }
    return as_file(w.text, strlen(w.text));
}
