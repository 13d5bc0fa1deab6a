/* With LD_AUDIT, records which of a library's exported functions a program really enters, however it finds them. Each
 * gets a breakpoint, which its first call removes. It is for x86-64.
 *
 * In the current folder, <library's file name>.exports holds what nm prints, and the names are appended to `called`. */
#include <err.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

/* Not int3: PoCL's LLVM takes over the signals, and hands one back only by having its instruction run again. */
enum { INVALID_OPCODE = 0x06, MOST_BREAKPOINTS = 1 << 20 };

typedef struct {
    unsigned char *address, original;
    const char *line; /* the name, and a line feed */
} breakpoint;

static breakpoint breakpoints[MOST_BREAKPOINTS];
static _Atomic size_t count;
static int record = -1;

/* The newest first, since a library may be loaded where another was. */
static void on_trap(int number, siginfo_t *about, void *context) {
    (void)number, (void)context;
    for (const breakpoint *hit = breakpoints + count; hit-- > breakpoints;) {
        if (hit->address == about->si_addr && write(record, hit->line, strlen(hit->line)) > 0) {
            *hit->address = hit->original;
            return;
        }
    }
    _exit(EXIT_FAILURE);
}

static void add_breakpoint(unsigned char *address, const char *line) {
    size_t page_bytes = (size_t)getpagesize();
    unsigned char *page = address - (size_t)address % page_bytes;
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): a breakpoint is removed while the code runs */
    if (count == MOST_BREAKPOINTS || mprotect(page, page_bytes, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
        err(EXIT_FAILURE, "cannot set a breakpoint");
    }
    if (*address != INVALID_OPCODE) {
        breakpoints[count] = (breakpoint){address, *address, strdup(line)};
        count++;
        *address = INVALID_OPCODE;
    }
}

EXPORT unsigned la_version(unsigned version) {
    record = open("called", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    sigaction(SIGILL, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    return version;
}

/* NOLINTNEXTLINE(readability-non-const-parameter,readability-inconsistent-declaration-parameter-name): link.h's */
EXPORT unsigned la_objopen(struct link_map *map, Lmid_t lmid, uintptr_t *cookie) {
    (void)lmid, (void)cookie;
    char text[BUFSIZ];
    snprintf(text, sizeof text, "%s.exports", basename(map->l_name));
    FILE *exports = fopen(text, "re");
    if (!exports) {
        return 0;
    }
    while (fgets(text, sizeof text, exports)) {
        add_breakpoint((unsigned char *)(map->l_addr + strtoul(text, NULL, 16)), strrchr(text, ' ') + 1);
    }
    fclose(exports);
    return 0;
}
