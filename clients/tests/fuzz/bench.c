/* The bench's reader of shapes files or of YAML, as FILE_OPTION says, and the calls that it makes of what it has read.
 *
 * These readers end the program on a mistake. The linker sends that here, and what they held is then freed for them. */
#include "bench.h"
#include "aliases.h"
#include "target.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BLOCKS = 1 << 16 };

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's and the sanitizer's names */
__attribute__((noreturn)) void __wrap_exit(int status);
__attribute__((noreturn)) void __real_exit(int status);
FILE *__wrap_fopen(const char *path, const char *mode);
FILE *__real_fopen(const char *path, const char *mode);
int __wrap_fclose(FILE *file);
int __real_fclose(FILE *file);
__attribute__((weak)) int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                                                    void (*)(const volatile void *));

static jmp_buf refusal;
static _Thread_local bool is_reading;
static FILE *open_file;
static uintptr_t blocks[MOST_BLOCKS];
static size_t block_count;

void __wrap_exit(int status) {
    if (is_reading) {
        promise(status == EXIT_FAILURE, "a refusal has the status 1");
        longjmp(refusal, 1);
    }
    __real_exit(status);
}

FILE *__wrap_fopen(const char *path, const char *mode) {
    FILE *file = __real_fopen(path, mode);
    open_file = is_reading ? file : open_file;
    return file;
}

int __wrap_fclose(FILE *file) {
    open_file = file == open_file ? NULL : open_file;
    return __real_fclose(file);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

static void note_allocation(const volatile void *block, size_t size) {
    (void)size;
    if (is_reading && block_count < MOST_BLOCKS) {
        blocks[block_count++] = (uintptr_t)block;
    }
}

static void note_release(const volatile void *block) {
    for (size_t i = is_reading ? block_count : 0; i-- > 0;) {
        if (blocks[i] == (uintptr_t)block) {
            blocks[i] = blocks[--block_count];
            return;
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static bench_options options;
    if (!options.iters) {
        options = options_from_command_line(1, (char *[]){"bench", NULL});
        /* The lists of routines and of their names are made on first use, and stay. */
        aliases_named("");
        if (__sanitizer_install_malloc_and_free_hooks) {
            __sanitizer_install_malloc_and_free_hooks(note_allocation, note_release);
        }
    }
    options.FILE_OPTION = as_file(bytes, size);
    block_count = 0;
    is_reading = true;
    if (setjmp(refusal) == 0) {
        free(bench_read_jobs(&options).items);
        promise(!open_file && block_count == 0, "a file that is read leaves nothing behind");
    }
    if (open_file) {
        __wrap_fclose(open_file);
    }
    is_reading = false;
    while (block_count > 0) {
        free((void *)blocks[--block_count]);
    }
    return 0;
}
