/* netlib-interrupt-test SCENE ORDER [PLUGIN] leaves calls of dgemm in the ways that programs do. After each, the
 * operands become unreadable, and the next call must be right. */
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition)

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *, const double *,
            const int *, const double *, const int *, const double *, double *, const int *);
__attribute__((visibility("default"))) void xerbla_(const char *name, const int *position, size_t length);
__attribute__((visibility("default"))) void multiply_and_check(void);

enum { ROUNDS = 40, MARK = 0x5a };

static int order;
static long call_microseconds;
static sigjmp_buf prompt;
static pthread_t main_thread;
static atomic_int signals, bad_position;
static atomic_bool is_over;

static void check(bool holds, const char *condition) {
    if (!holds) {
        printf("false: %s\n", condition);
        fflush(stdout);
        _Exit(EXIT_FAILURE);
    }
}

static size_t operand_bytes(void) {
    return 2 * sizeof(double) * (size_t)order * (size_t)order;
}

/* A, whose row i is all i + 1, and then C, which is all ones. */
static double *make_operands(void) {
    double *a = mmap(NULL, operand_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(a != MAP_FAILED);
    for (int i = 0; i < order * order; i++) {
        a[i] = i % order + 1;
        a[order * order + i] = 1;
    }
    return a;
}

/* Their addresses are never used again, so a late access is a fault. */
static void bury(double *a) {
    CHECK(mprotect(a, operand_bytes(), PROT_NONE) == 0 && madvise(a, operand_bytes(), MADV_DONTNEED) == 0);
}

static void multiply(double *a) {
    const double one = 1;
    dgemm_("N", "T", &order, &order, &order, &one, a, &order, a, &order, &one, a + (ptrdiff_t)order * order, &order);
}

void multiply_and_check(void) {
    double *a = make_operands();
    multiply(a);
    for (int j = 0; j < order; j++) {
        for (int i = 0; i < order; i++) {
            CHECK(a[(order + j) * order + i] == 1 + (double)order * (i + 1) * (j + 1));
        }
    }
    munmap(a, operand_bytes());
}

static void time_a_call(void) {
    struct timespec start, end;
    multiply_and_check();
    clock_gettime(CLOCK_MONOTONIC, &start);
    multiply_and_check();
    clock_gettime(CLOCK_MONOTONIC, &end);
    call_microseconds = (end.tv_sec - start.tv_sec) * 1000000 + (end.tv_nsec - start.tv_nsec) / 1000;
}

/* The signal goes to the process, as Ctrl-C does. */
static void interrupt(void (*handler)(int), long microseconds, bool repeats) {
    const struct timeval delay = {microseconds / 1000000, microseconds % 1000000};
    alarm(0);
    CHECK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL) == 0);
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){repeats ? delay : (struct timeval){0}, delay}, NULL) == 0);
}

static void jump(int number) {
    CHECK(pthread_equal(pthread_self(), main_thread));
    siglongjmp(prompt, number);
}

static __attribute__((noinline)) void watch_dead_stack(void) {
    volatile char stack[1 << 14];
    for (size_t i = 0; i < sizeof stack; i++) {
        stack[i] = MARK;
    }
    usleep(1000);
    for (size_t i = 0; i < sizeof stack; i++) {
        CHECK(stack[i] == MARK);
    }
}

static void leave_a_call(void (*handler)(int), long microseconds) {
    double *a = make_operands();
    if (!sigsetjmp(prompt, 1)) {
        interrupt(handler, microseconds, false);
        for (;;) {
            multiply(a);
        }
    }
    bury(a);
    watch_dead_stack();
}

static void *idle(void *unused) {
    while (!is_over) {
        usleep(1000);
    }
    return unused;
}

static void *compete(void *unused) {
    while (!is_over) {
        multiply_and_check();
    }
    return unused;
}

/* The first jump comes while the device is being opened, and the last just before the program ends. Later ones are
 * made from a stack of the handler's own. */
static void jump_beside(void *(*neighbour)(void *)) {
    static char handler_stack[1 << 16];
    leave_a_call(jump, 2000);
    multiply_and_check();
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, neighbour, NULL) == 0);
    time_a_call();
    for (int round = 0; round < ROUNDS; round++) {
        if (round == ROUNDS / 2) {
            CHECK(sigaltstack(&(stack_t){handler_stack, .ss_size = sizeof handler_stack}, NULL) == 0);
        }
        leave_a_call(jump, 1 + call_microseconds * (round * 7 % ROUNDS) / ROUNDS);
        if (round % 4 == 3) {
            multiply_and_check();
        }
    }
    is_over = true;
    CHECK(pthread_join(thread, NULL) == 0);
    leave_a_call(jump, 1 + call_microseconds / 2);
}

/* A thread that blocks nothing, as OpenBLAS has, must not get the signal. */
static void jumps(void) {
    jump_beside(idle);
}

static void contested_jumps(void) {
    jump_beside(compete);
}

static void jumps_from_a_local_stack(void) {
    char handler_stack[1 << 16];
    CHECK(sigaltstack(&(stack_t){handler_stack, .ss_size = sizeof handler_stack}, NULL) == 0);
    time_a_call();
    for (int round = 0; round < ROUNDS / 4; round++) {
        leave_a_call(jump, 1 + call_microseconds * round / (ROUNDS / 4));
        multiply_and_check();
    }
    CHECK(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
}

static void many_jumps(void) {
    time_a_call();
    size_t before = 0;
    for (int round = 0; round < 10 * ROUNDS; round++) {
        leave_a_call(jump, 1 + call_microseconds * (round % ROUNDS) / ROUNDS / 2);
        if (round == ROUNDS) {
            multiply_and_check();
            before = mallinfo2().uordblks;
        }
    }
    multiply_and_check();
    CHECK(mallinfo2().uordblks < before + 16384);
}

static void count_signal(int number) {
    (void)number;
    signals++;
}

static void call_again(int number) {
    multiply_and_check();
    count_signal(number);
}

static void fork_and_exit(int number) {
    pid_t child = fork();
    if (child == 0) {
        exit(EXIT_SUCCESS); /* NOLINT(bugprone-signal-handler): programs do */
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    count_signal(number);
}

static void handlers_that_return(void) {
    time_a_call();
    void (*const handlers[])(int) = {count_signal, call_again, fork_and_exit};
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++) {
        signals = 0;
        interrupt(handlers[i], i ? 1 + call_microseconds / 2 : 500, i == 0);
        while (signals < (i ? 1 : ROUNDS)) {
            multiply_and_check();
        }
    }
}

static void end_program(int number) {
    (void)number;
    exit(EXIT_SUCCESS); /* NOLINT(bugprone-signal-handler): programs do */
}

static void exit_amid_a_call(void) {
    time_a_call();
    CHECK(atexit(multiply_and_check) == 0);
    leave_a_call(end_program, 1 + call_microseconds / 2);
}

static void *multiply_until_cancelled(void *a) {
    for (;;) {
        /* NOLINTNEXTLINE(bugprone-bad-signal-to-kill-thread,cert-pos47-c) */
        pthread_setcanceltype(signals % 2 ? PTHREAD_CANCEL_ASYNCHRONOUS : PTHREAD_CANCEL_DEFERRED, NULL);
        multiply(a);
        pthread_testcancel();
    }
    return NULL;
}

static void cancellations(void) {
    time_a_call();
    for (signals = 0; signals < ROUNDS / 4; signals++) {
        double *a = make_operands();
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, multiply_until_cancelled, a) == 0);
        usleep((useconds_t)(call_microseconds * signals / (ROUNDS / 4)));
        CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
        bury(a);
        multiply_and_check();
    }
}

void xerbla_(const char *name, const int *position, size_t length) {
    bad_position = strncmp(name, "DGEMM", length < 5 ? length : 5) == 0 ? *position : -1;
    siglongjmp(prompt, 1);
}

static void jumps_from_xerbla(void) {
    for (signals = 0; signals < 2; signals++) {
        bad_position = 0;
        if (!sigsetjmp(prompt, 1)) {
            dgemm_("N", "N", &order, &order, &order, &(double){1}, NULL, &(int){1}, NULL, &order, &(double){1}, NULL,
                   &order);
        }
        CHECK(bad_position == 8);
        multiply_and_check();
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"jumps", jumps},          {"contested", contested_jumps},    {"local", jumps_from_a_local_stack},
                  {"many", many_jumps},      {"returns", handlers_that_return}, {"exit", exit_amid_a_call},
                  {"cancel", cancellations}, {"xerbla", jumps_from_xerbla}};
    order = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    main_thread = pthread_self();
    if (argc > 3) {
        CHECK(dlopen(argv[3], RTLD_NOW));
    }
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes && order > 0; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            printf("Scene %s:\n", scenes[i].name);
            fflush(stdout);
            scenes[i].play();
            return EXIT_SUCCESS;
        }
    }
    puts("usage: netlib-interrupt-test jumps|contested|local|many|returns|exit|cancel|xerbla ORDER [PLUGIN]");
    return EXIT_FAILURE;
}
