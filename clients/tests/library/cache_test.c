/* The kernel cache gives back only what no other user can have written, and writes whole or not at all. Each case is a
 * process of its own, in a new folder. Those that need a second user are left out unless this is root. */
#include "kernel_cache.h"

#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition)

enum { MODULE_BYTES = 100000, OTHER_USER = 54321, KILLS = 40 };

static const char file[] = "module";
static char module[MODULE_BYTES], path[PATH_MAX];

static void check(bool holds, const char *condition) {
    if (!holds) {
        printf("false: %s\n", condition);
        exit(EXIT_FAILURE);
    }
}

static void use(const char *folder) {
    setenv("CROCBLAS_KERNEL_CACHE", folder, 1);
    CHECK(croc_cache_path(&croc_blas_bundles[CROC_BUNDLE_C], file, path));
}

static void store(void) {
    croc_cache_store(path, file, module, sizeof module);
}

static bool is_fetched(void) {
    size_t size = 0;
    void *image = croc_cache_fetch(path, file, &size);
    CHECK(!image || (size == sizeof module && memcmp(image, module, size) == 0));
    bool is_there = image;
    free(image);
    return is_there;
}

static size_t count(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t number = found.gl_pathc;
    globfree(&found);
    return number;
}

static struct stat about(const char *name) {
    struct stat found;
    CHECK(lstat(name, &found) == 0);
    return found;
}

/* The cache is a/b/cache, and way/link leads to a/b. A null name stands for the module's file. */
typedef struct {
    const char *cache, *changed;
    mode_t mode; /* 0 gives it to another user */
    const char *complaint;
} change;

static const change changes[] = {
    {"a/b/cache", NULL, 0644, NULL},
    {"a/b/cache", NULL, 0620, "module can be written by other users"},
    {"a/b/cache", NULL, 0602, "module can be written by other users"},
    {"a/b/cache", NULL, 0, "module belongs to another user"},
    {"a/b/cache", "a/b/cache", 0755, NULL},
    {"a/b/cache", "a/b/cache", 0770, "/cache can be written by other users"},
    {"a/b/cache", "a/b/cache", 01777, "/cache can be written by other users"},
    {"a/b/cache", "a/b/cache", 0, "/cache belongs to another user"},
    {"a/b/cache", "a", 01777, NULL},
    {"a/b/cache", "a", 0707, "/a can be written by other users"},
    {"a/b/cache", "a/b", 0775, "/b can be written by other users"},
    {"a/b/cache", "a", 0, "/a belongs to another user"},
    {"a/b/cache", ".", 0777, " can be written by other users"},
    {".//a/b/../b/cache/", "a", 0755, NULL},
    {"way/link/cache", "way", 01777, NULL},
    {"way/link/cache", "way", 0777, "/way can be written by other users"},
    {"way/link/cache", "way/link", 0, "/link belongs to another user"},
    {"way/link/cache", "a", 0777, "/a can be written by other users"},
};

static void check_complaint(const char *complaint) {
    char text[2 * PATH_MAX] = "";
    CHECK(fseek(stderr, 0, SEEK_SET) == 0);
    size_t length = fread(text, 1, sizeof text - 1, stderr);
    CHECK(complaint ? strstr(text, complaint) && strchr(text, '\n') == text + length - 1 : length == 0);
}

/* A bad file is replaced. In a bad folder nothing is touched. */
static void try_change(const change *made) {
    CHECK(mkdir("way", S_IRWXU) == 0 && symlink("../a/b", "way/link") == 0);
    use(made->cache);
    const char *changed = made->changed ? made->changed : path;
    CHECK((made->mode ? chmod(changed, made->mode) : lchown(changed, OTHER_USER, OTHER_USER)) == 0);
    CHECK(is_fetched() == !made->complaint);
    ino_t before = about(path).st_ino;
    store();
    bool is_usable = !made->complaint || !made->changed;
    CHECK(is_fetched() == is_usable && (about(path).st_ino != before) == is_usable);
    check_complaint(made->complaint);
}

static void try_other_kinds_of_file(void) {
    CHECK(rename(path, "elsewhere") == 0 && symlink("../../../elsewhere", path) == 0);
    CHECK(!is_fetched());
    store();
    CHECK(is_fetched() && S_ISREG(about(path).st_mode));
    CHECK(truncate(path, MODULE_BYTES) == 0 && !is_fetched());
    CHECK(unlink(path) == 0 && mkfifo(path, S_IRWXU) == 0 && !is_fetched());
    CHECK(symlink("loop", "loop") == 0);
    use("loop/cache");
    store();
    CHECK(!is_fetched());
    check_complaint("module is a link");
}

static void try_umasks(void) {
    CHECK(geteuid() != 0 || (chown(".", OTHER_USER, OTHER_USER) == 0 && setuid(OTHER_USER) == 0));
    static const mode_t masks[] = {0, 0002, 0777};
    for (size_t i = 0; i < sizeof masks / sizeof *masks; i++) {
        umask(masks[i]);
        use("new/cache");
        store();
        CHECK(is_fetched() && (about(path).st_mode & 07777) == 0600);
        CHECK((about("new").st_mode & 07777) == 0700 && (about("new/cache").st_mode & 07777) == 0700);
        CHECK(unlink(path) == 0 && rmdir("new/cache") == 0 && rmdir("new") == 0);
    }
    check_complaint(NULL);
}

/* The limit cuts a write short as a full disk does: in the module, and in its seal. */
static void try_full_disk(void) {
    for (rlim_t room = MODULE_BYTES + 1; room > 1; room /= 100) {
        CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room}) == 0);
        store();
        CHECK(is_fetched() && count("a/b/cache/*") == 1);
    }
}

static void try_kills(void) {
    for (unsigned i = 0; i < KILLS || count("a/b/cache/*") == 1; i++) {
        pid_t writer = fork();
        if (writer == 0) {
            for (;;) {
                store();
            }
        }
        usleep(500 + 50 * (i % KILLS));
        CHECK(writer > 0 && kill(writer, SIGKILL) == 0 && waitpid(writer, NULL, 0) == writer);
        CHECK(is_fetched());
    }
    store();
    CHECK(is_fetched() && count("a/b/cache/*") == 1);
}

static int remove_entry(const char *name, const struct stat *unused, int kind, struct FTW *place) {
    (void)unused, (void)kind, (void)place;
    return remove(name);
}

int main(void) {
    static void (*const others[])(void) = {try_other_kinds_of_file, try_umasks, try_full_disk, try_kills};
    enum { CHANGES = sizeof changes / sizeof *changes, CASES = CHANGES + sizeof others / sizeof *others };
    for (size_t i = 0; i < sizeof module; i++) {
        module[i] = (char)(i % 101);
    }
    int failures = 0;
    for (size_t i = 0; i < CASES; i++) {
        if (i < CHANGES && !changes[i].mode && geteuid() != 0) {
            continue;
        }
        char folder[] = "/tmp/crocblas-cache-XXXXXX";
        pid_t child = mkdtemp(folder) && fflush(stdout) == 0 ? fork() : -1;
        if (child == 0) {
            CHECK(chdir(folder) == 0 && freopen("messages", "w+", stderr));
            use("a/b/cache");
            CHECK(!is_fetched() && count("a") == 0);
            store();
            CHECK(is_fetched());
            i < CHANGES ? try_change(&changes[i]) : others[i - CHANGES]();
            exit(EXIT_SUCCESS);
        }
        int status = -1;
        if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
            printf("Case %zu has failed.\n", i);
            failures++;
        }
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    return failures != 0;
}
