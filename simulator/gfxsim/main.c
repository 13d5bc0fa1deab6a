/* gfxsim: runs a program with the simulator's libamdhip64 first on its library path, and counts the findings. */
#include "settings.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* As env(1) and timeout(1) have them. */
enum { EXIT_OWN_FAULT = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL = 128 };

static const char usage[] =
    "usage: gfxsim --arch A[,B...] [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "Runs a HIP program, and the programs that it starts, on simulated AMD GPUs.\n"
    "\n"
    "  --arch A[,B...]       one device for each entry, or 'none'. An entry may carry settings,\n"
    "                        as in gfx90a:xnack+, gfx90a:cus=110 or gfx90a:cooperative-\n"
    "  --borrow A            run a program's built-in kernels for A where it has none for the device\n"
    "  --profile             print each launch's modelled time, pipe use and stalls. Events give modelled time\n"
    "  --estimate            model each launch from a few workgroups and skip the rest. Results are incomplete\n"
    "  --trace               print each launch as it runs\n"
    "  --eager               run work as it is submitted, not as late as HIP allows\n"
    "  --lockstep            let a workgroup's waves take turns after every instruction\n"
    "  --stop                end a process at its first finding\n"
    "  --fail KIND:N[+],...  fail each process's Nth alloc, load, launch or cooperative (a launch, which\n"
    "                        is refused as too large); with +, all later ones too\n"
    "  --max-instructions N  report a wave that runs more than N instructions\n"
    "  --list                print the architectures\n"
    "  --version             print the version\n"
    "  --help                print this\n"
    "\n"
    "The exit status is 123 after any finding, 125 if gfxsim itself fails, and otherwise the program's.\n";

static const struct option options[] = {
    {"arch", required_argument, NULL, 0}, {"borrow", required_argument, NULL, 0},
    {"fail", required_argument, NULL, 0}, {"max-instructions", required_argument, NULL, 0},
    {"profile", no_argument, NULL, 0},    {"estimate", no_argument, NULL, 0},
    {"trace", no_argument, NULL, 0},      {"eager", no_argument, NULL, 0},
    {"lockstep", no_argument, NULL, 0},   {"stop", no_argument, NULL, 0},
    {"list", no_argument, NULL, 'l'},     {"version", no_argument, NULL, 'v'},
    {"help", no_argument, NULL, 'h'},     {0}};

/* In the order of `options`. */
static const char *const variables[] = {SETTING_ARCH,     SETTING_BORROW,   SETTING_FAIL,  SETTING_MAX_INSTRUCTIONS,
                                        SETTING_PROFILE,  SETTING_ESTIMATE, SETTING_TRACE, SETTING_EAGER,
                                        SETTING_LOCKSTEP, SETTING_STOP};

static volatile sig_atomic_t child;

static int complain(const char *action, const char *object) {
    fprintf(stderr, "gfxsim: cannot %s %s: %s\n", action, object, strerror(errno));
    return EXIT_OWN_FAULT;
}

static void list_architectures(void) {
    for (const sim_arch *arch = sim_archs; arch->name; arch++) {
        printf("%-8s %s, %u compute units\n", arch->name, arch->product, arch->compute_units);
    }
}

/* Sets a variable to `first`, `separator` and `second`, or to the one of the two that is not empty. */
static bool set_joined(const char *variable, const char *first, const char *separator, const char *second) {
    char *value = NULL;
    bool both = first && *first && second && *second;
    if (asprintf(&value, "%s%s%s", first ? first : "", both ? separator : "", second ? second : "") < 0) {
        return false;
    }
    bool done = setenv(variable, value, 1) == 0;
    free(value);
    return done;
}

static bool put_library_first(void) {
    char self[PATH_MAX];
    char folder[PATH_MAX + 32];
    if (!realpath("/proc/self/exe", self)) {
        complain("find", "its own file");
        return false;
    }
    snprintf(folder, sizeof folder, "%s/lib/gfxsim", dirname(dirname(self)));
    if (access(folder, R_OK | X_OK) != 0) {
        complain("use its libraries in", folder);
        return false;
    }
    if (strpbrk(folder, ":;")) {
        fprintf(stderr, "gfxsim: %s has a colon or a semicolon in it, so it cannot be on a library path\n", folder);
        return false;
    }
    return set_joined("LD_LIBRARY_PATH", folder, ":", getenv("LD_LIBRARY_PATH"));
}

static void forward(int signal_number) {
    if (child > 0) {
        kill(child, signal_number);
    }
}

/* Gives the program's exit status. */
static int run(char **command) {
    static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    pid_t started = fork();
    if (started < 0) {
        return complain("start", command[0]);
    }
    if (started == 0) {
        execvp(command[0], command);
        int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
        complain("run", command[0]);
        _exit(status);
    }
    child = started;
    for (size_t index = 0; index < sizeof forwarded / sizeof forwarded[0]; index++) {
        sigaction(forwarded[index], &(struct sigaction){.sa_handler = forward, .sa_flags = SA_RESTART}, NULL);
    }
    int status = 0;
    if (waitpid(started, &status, 0) < 0) {
        return complain("wait for", command[0]);
    }
    child = 0;
    if (WIFSIGNALED(status)) {
        fprintf(stderr, "gfxsim: %s was ended by a signal: %s\n", command[0], strsignal(WTERMSIG(status)));
        return EXIT_SIGNAL + WTERMSIG(status);
    }
    return WEXITSTATUS(status);
}

static int run_and_count(char **command) {
    const char *folder = getenv("TMPDIR");
    char tally[PATH_MAX];
    /* The program may change its directory. */
    snprintf(tally, sizeof tally, "%s/gfxsim.XXXXXX", folder && folder[0] == '/' ? folder : P_tmpdir);
    int file = mkostemp(tally, O_CLOEXEC);
    if (file < 0) {
        return complain("create", tally);
    }
    int status = setenv(SETTING_TALLY, tally, 1) == 0 ? run(command) : complain("set", SETTING_TALLY);
    off_t findings = lseek(file, 0, SEEK_END);
    unlink(tally);
    close(file);
    if (findings != 0) {
        fprintf(stderr, "gfxsim: %lld finding%s\n", (long long)findings, findings == 1 ? "" : "s");
        return EXIT_FINDINGS;
    }
    return status;
}

int main(int count, char **arguments) {
    /* An outer gfxsim's flags must not leak in. */
    for (size_t index = 0; index < sizeof variables / sizeof variables[0]; index++) {
        unsetenv(variables[index]);
    }
    for (int index = 0, found = 0; (found = getopt_long(count, arguments, "+h", options, &index)) != -1;) {
        if (found == 'l') {
            list_architectures();
            return EXIT_SUCCESS;
        }
        if (found == 'v') {
            puts("gfxsim (crocBLAS) " CROC_VERSION);
            return EXIT_SUCCESS;
        }
        if (found != 0) {
            fputs(usage, found == 'h' ? stdout : stderr);
            return found == 'h' ? EXIT_SUCCESS : EXIT_OWN_FAULT;
        }
        if (!set_joined(variables[index], getenv(variables[index]), ",", optarg ? optarg : "1")) {
            return complain("set", variables[index]);
        }
    }
    if (optind == count) {
        fputs(usage, stderr);
        return EXIT_OWN_FAULT;
    }
    sim_settings settings;
    sim_error error;
    if (!settings_read(&settings, &error)) {
        fprintf(stderr, "gfxsim: %s\n", error.text);
        return EXIT_OWN_FAULT;
    }
    return put_library_first() ? run_and_count(arguments + optind) : EXIT_OWN_FAULT;
}
