/* fuzz-READER SEED_FILE...: runs a target on seeded mutations of the files, each in a process of its own. */
#include "element.h"
#include "support.h"
#include "target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 600, MOST_CHANGES = 4, LONGEST_RUN = 24, ROOM = 1 << 14, SECONDS = 20 };

typedef struct {
    uint8_t bytes[2 * ROOM];
    size_t size;
} input;

/* Puts a word, or a run of the text itself, in the place of a few bytes. */
static void mutate(input *text, uint64_t *random) {
    static const char *const words[] = {"",   "0",  "7",      "-1",   "4096", "2147483648", "99999999999999999999",
                                        "\n", "\r", ",",      "\"",   "[",    "]",          "{",
                                        "}",  ": ", "*first", "\xff", "\xdd"};
    size_t from = random_next(random) % text->size;
    size_t length = (size_t)croc_min((int64_t)(random_next(random) % LONGEST_RUN), (int64_t)(text->size - from));
    uint8_t added[LONGEST_RUN];
    memcpy(added, text->bytes + from, length);
    if (random_next(random) % 4) {
        const char *word = words[random_next(random) % COUNT_OF(words)];
        length = strlen(word);
        memcpy(added, word, length + 1);
    }
    size_t at = random_next(random) % text->size;
    size_t removed = (size_t)croc_min((int64_t)(random_next(random) % 3), (int64_t)(text->size - at - 1));
    memmove(text->bytes + at + length, text->bytes + at + removed, text->size - at - removed);
    memcpy(text->bytes + at, added, length);
    text->size += length - removed;
}

static bool survives(const input *text) {
    pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS);
        _exit(freopen("/dev/null", "w", stderr) ? LLVMFuzzerTestOneInput(text->bytes, text->size) : EXIT_FAILURE);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv) {
    static input seed;
    static input text;
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        seed.size = file ? fread(seed.bytes, 1, ROOM, file) : 0;
        if (!file || fclose(file) != 0 || seed.size == 0) {
            die("cannot read %s", argv[i]);
        }
        /* What a target sets up on first use is then there in every process. */
        LLVMFuzzerTestOneInput(seed.bytes, seed.size);
        for (uint64_t round = 0; round < ROUNDS; round++) {
            uint64_t random = round;
            text = seed;
            for (uint64_t change = 0; change < round % (MOST_CHANGES + 1); change++) {
                mutate(&text, &random);
            }
            if (!survives(&text)) {
                fwrite(text.bytes, 1, text.size, stdout);
                die("the input above, from %s, ends the reader", argv[i]);
            }
        }
    }
    return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
