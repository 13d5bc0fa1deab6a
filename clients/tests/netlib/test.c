/* netlib-test LIBRARY ORACLE SCENE SIZE [ROUTINE] compares the double complex Level 3 routines of two libraries, on
 * problems about SIZE across. What a call may not read is NaN, and what it may not write must keep its bits. In the
 * scene "specials", only the elements that are finite in the oracle's result count. */
#include <complex.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_LETTERS = 4, MOST_POINTERS = 13, THREADS = 4, FORKS = 8, PADDING = 3 };

typedef double complex number;

/* Fortran passes only addresses, and then the strings' lengths, which may be left out if they are 1. */
typedef void routine(void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *,
                     void *);

typedef struct {
    const char *name;
    const char *letters[MOST_LETTERS]; /* the values of each */
    const char *rest; /* m, n and k; a and b for the scalars; A, B and C for a matrix with its leading dimension */
} family;

static const family families[] = {
    {"zgemm_", {"NTC", "NTC"}, "mnkaABbC"},
    {"zgemmtr_", {"UL", "NTC", "NTC"}, "nkaABbC"},
    {"zsymm_", {"LR", "UL"}, "mnaABbC"},
    {"zhemm_", {"LR", "UL"}, "mnaABbC"},
    {"zsyrk_", {"UL", "NT"}, "nkaAbC"},
    {"zherk_", {"UL", "NC"}, "nkaAbC"},
    {"zsyr2k_", {"UL", "NT"}, "nkaABbC"},
    {"zher2k_", {"UL", "NC"}, "nkaABbC"},
    {"ztrmm_", {"LR", "UL", "NTC", "NU"}, "mnaAC"},
    {"ztrsm_", {"LR", "UL", "NTC", "NU"}, "mnaAC"},
};

static void *libraries[2];
static int size;
static const char *only;
static bool has_specials, has_zeros;
static atomic_int failures;

/* Only `rows` by `columns` of it are numbers, or their triangle `uplo`. A triangle is far from singular. */
static number *make_matrix(int rows, int columns, char uplo, unsigned seed) {
    number *matrix = malloc((size_t)(size + PADDING) * (size_t)size * sizeof *matrix);
    if (!matrix) {
        exit(EXIT_FAILURE);
    }
    for (int j = 0; j < size; j++) {
        for (int i = 0; i < size + PADDING; i++) {
            number value = (rand_r(&seed) % 19 - 9) / 12.0;
            value += (rand_r(&seed) % 17 - 8) / 12.0 * I;
            bool is_there = i < rows && j < columns && (uplo == 'U' ? i <= j : uplo != 'L' || i >= j);
            value = !uplo ? value : i == j ? value + 3 : value / size;
            value = has_zeros && i != j && (j % 3 == 0 || rand_r(&seed) % 2) ? 0 : value;
            matrix[(size_t)j * (size_t)(size + PADDING) + (size_t)i] = is_there ? value : NAN * (1 + I);
        }
    }
    return matrix;
}

/* One stored element of one operand becomes an infinity or a NaN. */
static void spoil(number *const matrices[], unsigned seed) {
    number *matrix = matrices[seed % 3];
    for (int tries = 0; tries < 10; tries++) {
        number *element = &matrix[rand_r(&seed) % ((size + PADDING) * size)];
        if (!isnan(creal(*element))) {
            *element = rand_r(&seed) % 2 ? INFINITY : NAN;
            return;
        }
    }
}

/* Returns C. Every third call has beta = 0, and every seventh alpha = 0. */
static number *call(void *library, const family *tested, char letters[], int count, unsigned turn) {
    bool is_update = tested->rest[0] == 'n';
    bool has_side = !is_update && !strchr(tested->rest, 'k');
    int extents[] = {is_update ? size - 1 : size, size - 1, size - 2};
    int step = size + PADDING;
    number scalars[] = {turn % 7 == 6 ? 0 : 0.5 - 2 * I, turn % 3 == 2 ? 0 : -1.5 + I};
    bool reads_factors = scalars[0] != 0;
    bool reads_c = strchr(tested->rest, 'b') ? scalars[1] != 0 : reads_factors;
    number *matrices[] = {
        make_matrix(reads_factors ? size : 0, size, (char)(has_side ? letters[1] : 0), turn),
        make_matrix(reads_factors ? size : 0, size, 0, turn + 1),
        make_matrix(reads_c ? extents[0] : 0, extents[1], (char)(is_update ? letters[0] : 0), turn + 2)};
    if (has_specials) {
        spoil(matrices, turn / 3 + turn);
    }
    void *p[MOST_POINTERS] = {0};
    for (int i = 0; i < count; i++) {
        p[i] = &letters[i];
    }
    for (const char *each = tested->rest; *each; each++) {
        if (*each <= 'C') {
            p[count++] = matrices[*each - 'A'];
            p[count++] = &step;
        } else {
            p[count++] = *each <= 'b' ? (void *)&scalars[*each - 'a'] : &extents[*each == 'k' ? 2 : *each - 'm'];
        }
    }
    void *address = dlsym(library, tested->name);
    if (!address) { /* an oracle too old for zgemmtr has zgemm, whose other triangle is put back below */
        address = dlsym(library, "zgemm_");
        p[0] = p[1], p[1] = p[2], p[2] = p[3];
    }
    routine *function = NULL;
    memcpy((void *)&function, (const void *)&address, sizeof address);
    function(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11], p[12]);
    for (int j = 0; j < size && p[0] != letters; j++) {
        for (int i = letters[0] == 'U' ? j + 1 : 0; i < (letters[0] == 'U' ? size : j); i++) {
            matrices[2][(size_t)j * (size_t)step + (size_t)i] = NAN * (1 + I);
        }
    }
    free(matrices[0]);
    free(matrices[1]);
    return matrices[2];
}

static void compare(const family *tested, char letters[], int count, unsigned turn) {
    number *found = call(libraries[0], tested, letters, count, turn);
    number *expected = call(libraries[1], tested, letters, count, turn);
    for (size_t i = 0; i < (size_t)(size + PADDING) * (size_t)size; i++) {
        bool is_same = memcmp((const char *)&found[i], (const char *)&expected[i], sizeof *found) == 0;
        bool is_excused = has_specials && !isfinite(cabs(expected[i]));
        if (!is_same && !is_excused && !(cabs(found[i] - expected[i]) <= 1e-13 * size)) {
            printf("%s %.*s: element %zu is %g%+gi, not %g%+gi\n", tested->name, count, letters, i, creal(found[i]),
                   cimag(found[i]), creal(expected[i]), cimag(expected[i]));
            failures++;
            break;
        }
    }
    free(found);
    free(expected);
}

/* Many a system's BLAS lacks zgemmtr, so it has to be named. */
static bool is_chosen(const family *tested) {
    return only ? strcmp(only, tested->name) == 0 : strcmp(tested->name, "zgemmtr_") != 0;
}

/* Each choice of letters for each routine, or with `is_brief` the first. */
static void *compare_all(void *is_brief) {
    unsigned turn = 0;
    for (const family *tested = families; tested < families + sizeof families / sizeof *families; tested++) {
        for (size_t choice = 0; is_chosen(tested) && !(choice && is_brief); choice++) {
            char letters[MOST_LETTERS] = {0};
            int count = 0;
            size_t rest = choice;
            for (; count < MOST_LETTERS && tested->letters[count]; count++) {
                letters[count] = tested->letters[count][rest % strlen(tested->letters[count])];
                rest /= strlen(tested->letters[count]);
            }
            if (rest) {
                break;
            }
            compare(tested, letters, count, turn++);
        }
    }
    return NULL;
}

static void compare_in_child(void) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        compare_all(&size);
        exit(failures != 0);
    }
    int status = 0;
    failures += child < 0 || waitpid(child, &status, 0) < 0 || status != 0;
}

/* One child comes before the device's first use, and the others while threads are using it. */
static void compare_in_threads(int forks) {
    if (forks) {
        compare_in_child();
        compare_all(&size);
    }
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        if (pthread_create(&threads[i], NULL, compare_all, NULL)) {
            exit(EXIT_FAILURE);
        }
    }
    for (int i = 0; i < forks; i++) {
        compare_in_child();
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

/* The library's own handlers must name the argument as the caller counts it, and return. The good calls open the
 * shortcut to the host's BLAS, which must not take the bad ones. */
static void pass_bad_arguments(void) {
    enum { ROW_MAJOR = 101, NO_TRANS = 111 };
    void (*fortran)(const char *, const int *, const int *, void *, void *, const int *, void *, const int *, void *,
                    void *, const int *) = NULL;
    void (*cblas)(int, int, int, int, int, int, double, void *, int, void *, int, double, void *, int) = NULL;
    void (*cblas_gemv)(int, int, int, int, double, void *, int, void *, int, double, void *, int) = NULL;
    void *addresses[] = {dlsym(libraries[0], "dgemv_"), dlsym(libraries[0], "cblas_dgemm"),
                         dlsym(libraries[0], "cblas_dgemv")};
    memcpy((void *)&fortran, (const void *)&addresses[0], sizeof *addresses);
    memcpy((void *)&cblas, (const void *)&addresses[1], sizeof *addresses);
    memcpy((void *)&cblas_gemv, (const void *)&addresses[2], sizeof *addresses);
    fortran("n", &size, &(int){0}, &(double){1}, NULL, &size, NULL, &size, &(double){1}, NULL, &size);
    cblas_gemv(ROW_MAJOR, NO_TRANS, 0, size, 1, NULL, size, NULL, 1, 1, NULL, 1);
    cblas_gemv(0, NO_TRANS, 0, size, 1, NULL, size, NULL, 1, 1, NULL, 1);
    fortran("n", &size, &size, &(double){1}, NULL, &(int){1}, NULL, &size, &(double){1}, NULL, &size);
    cblas(ROW_MAJOR, NO_TRANS, NO_TRANS, size, size, size, 1, NULL, 1, NULL, size, 1, NULL, size);
    cblas(ROW_MAJOR, NO_TRANS, 0, size, size, size, 1, NULL, size, NULL, size, 1, NULL, size);
}

int main(int argc, char **argv) {
    size = argc > 4 ? (int)strtol(argv[4], NULL, 10) : 0;
    const char *scene = size > 2 ? argv[3] : "";
    only = argc > 5 ? argv[5] : NULL;
    for (int i = 0; i < 2 && *scene; i++) {
        libraries[i] = dlopen(argv[i + 1], RTLD_LAZY);
        if (!libraries[i]) {
            puts(dlerror());
            return EXIT_FAILURE;
        }
    }
    has_specials = strcmp(scene, "specials") == 0;
    has_zeros = has_specials && !dlsym(libraries[1], "openblas_get_config"); /* which skips other zeros */
    if (has_specials || strcmp(scene, "all") == 0 || strcmp(scene, "brief") == 0) {
        compare_all(*scene == 'b' ? &size : NULL);
    } else if (strcmp(scene, "threads") == 0 || strcmp(scene, "forks") == 0) {
        compare_in_threads(*scene == 'f' ? FORKS : 0);
    } else if (strcmp(scene, "errors") == 0) {
        pass_bad_arguments();
    } else {
        puts("usage: netlib-test LIBRARY ORACLE all|brief|specials|threads|forks|errors SIZE [ROUTINE]");
        return EXIT_FAILURE;
    }
    puts(failures ? "Some results are wrong." : "The results are right.");
    return failures != 0;
}
