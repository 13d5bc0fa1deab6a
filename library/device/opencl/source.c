#include "source.h"

#include "bundle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 64, LINE_BYTES = 160 };

typedef struct {
    const croc_function *function;
    croc_source *source;
    const char *files;
    FILE *out;
    const char *included[MOST_FILES];
    size_t included_count;
} joiner;

/* Returns the file's text, or NULL if there is none or it has been included. A name may leave out its folder. */
static const char *claim(joiner *self, const char *wanted) {
    const char *name = self->files;
    for (; *name; name = croc_next_string(croc_next_string(name))) {
        const char *slash = strchr(name, '/');
        if (strcmp(name, wanted) == 0 || (slash && strcmp(slash + 1, wanted) == 0)) {
            break;
        }
    }
    for (size_t i = 0; i < self->included_count; i++) {
        if (self->included[i] == name) {
            return NULL;
        }
    }
    if (!*name || self->included_count == MOST_FILES) {
        return NULL;
    }
    self->included[self->included_count++] = name;
    return croc_next_string(name);
}

/* OpenCL takes no struct with a bool as an argument, hence the words. The first array's size is negative unless both
 * compilers lay the block out alike. */
static void put_entry(joiner *self, const char *type, const char *parameter) {
    const croc_block *block = self->source->block = croc_block_named(type);
    if (!block) {
        return;
    }
    fprintf(self->out,
            "typedef struct { ulong at[sizeof(%s) == %zu ? %zu : -1]; } croc_words;\n"
            "kernel __attribute__((reqd_work_group_size(%u, 1, 1))) void %s(croc_words croc_given",
            type, block->bytes, block->bytes / sizeof(uint64_t), self->function->threads, self->function->symbol);
    for (size_t i = 0; block->fields[i].kind; i++) {
        fprintf(self->out, ", global char *croc_buffer%zu", i);
    }
    fprintf(self->out, ") {\nunion { croc_words words; %s block; } croc_both;\ncroc_both.words = croc_given;\n", type);
    for (size_t i = 0; block->fields[i].kind; i++) {
        fprintf(self->out, "croc_both.words.at[%zu] += (ulong)croc_buffer%zu;\n",
                block->fields[i].place / sizeof(uint64_t), i);
    }
    fprintf(self->out, "const %s %s = croc_both.block;\n", type, parameter);
}

/* Returns whether the kernel's body is wanted. */
static bool take_kernel(joiner *self, const char *symbol, const char *type, const char *parameter) {
    croc_source *source = self->source;
    if (source->symbol_count < CROC_MOST_MODULE_KERNELS) {
        snprintf(source->symbols[source->symbol_count++], CROC_SYMBOL_BYTES, "%s", symbol);
    }
    bool is_wanted = self->function->symbol && strcmp(symbol, self->function->symbol) == 0;
    if (is_wanted) {
        put_entry(self, type, parameter);
    }
    return is_wanted;
}

/* A header is included once, where it is first named, so that must not be in a branch that the preprocessor drops. */
static void put_file(joiner *self, const char *name) {
    bool is_skipping = false;
    for (const char *line = claim(self, name); line && *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] != '\0';
        char start[LINE_BYTES] = "";
        char word[CROC_SYMBOL_BYTES], type[CROC_SYMBOL_BYTES], parameter[CROC_SYMBOL_BYTES];
        if (*line == '#' || *line == 'K') {
            memcpy(start, line, length < sizeof start ? length : sizeof start - 1);
        }
        if (is_skipping) {
            is_skipping = *line != '}';
        } else if (*start && sscanf(start, "#include %*[<\"]%63[^>\"]", word) == 1) {
            put_file(self, word);
        } else if (*start && sscanf(start, "KERNEL %63[^(](const %63s %63[^)]", word, type, parameter) == 3) {
            is_skipping = !take_kernel(self, word, type, parameter);
        } else {
            fwrite(line, 1, length, self->out);
        }
        line += length;
    }
}

bool croc_source_of(const croc_function *function, croc_source *source) {
    *source = (croc_source){0};
    char *files = croc_bundle_unpack(&croc_blas_bundles[CROC_BUNDLE_C]);
    FILE *out = files ? open_memstream(&source->text, &source->bytes) : NULL;
    if (out) {
        char name[CROC_SYMBOL_BYTES];
        snprintf(name, sizeof name, "%s.c", function->module);
        fprintf(out, "#define ACC_%s 1\n", croc_types[function->accumulator].name);
        put_file(&(joiner){function, source, files, out, .included_count = 0}, name);
    }
    free(files);
    if (!out || (ferror(out) | fclose(out))) {
        free(source->text);
        return false;
    }
    return true;
}
