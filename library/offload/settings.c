#include "settings.h"

#include "result.h"
#include "threads.h"
#include "worker.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Much below either, the copies take longer than a good BLAS on a server's cores: see docs/netlib.md. */
static const double default_min_flops = 1e9;
enum { DEFAULT_MIN_EXTENT = 192, LARGEST_TILE = 1 << 15 };

/* A launcher's own comes before Slurm's, which under mpirun is that of the launcher's daemon. */
static const char *const rank_variables[] = {
    "OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
    "MVP_COMM_WORLD_LOCAL_RANK",  "MPI_LOCALRANKID",
    "PALS_LOCAL_RANKID",          "SLURM_LOCALID",
};

static offload_settings settings;
static atomic_bool is_read;

/* Leaves `number` alone, and returns false, unless the variable has a whole number within the bounds. */
static bool read_number(const char *name, double least, double most, double *number) {
    const char *text = getenv(name);
    if (!text || !*text) {
        return false;
    }
    /* The program's own locale may have a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end = NULL;
    double read = plain ? strtod_l(text, &end, plain) : strtod(text, &end);
    if (plain) {
        freelocale(plain);
    }
    if (end == text || end[strspn(end, " \t\r\n")] || !(read >= least && read <= most) ||
        read != __builtin_floor(read)) {
        croc_fail(CROC_FAILED, "%s is '%s', and is ignored. Unset it, or give a whole number from %g to %g.", name,
                  text, least, most);
        return false;
    }
    *number = read;
    return true;
}

static void read_settings(void) {
    settings.min_flops = default_min_flops;
    if (!read_number("CROCBLAS_OFFLOAD_MIN_FLOPS", 0, __builtin_inf(), &settings.min_flops)) {
        settings.min_extent = DEFAULT_MIN_EXTENT;
    }
    double number = 0;
    settings.memory_bytes = read_number("CROCBLAS_OFFLOAD_MEMORY", 1 << 12, 1e15, &number) ? (size_t)number : SIZE_MAX;
    settings.tile = read_number("CROCBLAS_OFFLOAD_TILE", 1, LARGEST_TILE, &number) ? (int)number : 0;
    settings.reports = read_number("CROCBLAS_OFFLOAD_REPORT", 0, 1, &number) && number == 1;
    for (size_t i = 0; i < sizeof rank_variables / sizeof *rank_variables; i++) {
        if (read_number(rank_variables[i], 0, INT32_MAX, &number)) {
            settings.local_rank = (uint32_t)number;
            break;
        }
    }
    const char *host_blas = secure_getenv("CROCBLAS_HOST_BLAS");
    settings.host_blas = host_blas && *host_blas ? strdup(host_blas) : NULL;
    is_read = true;
}

const offload_settings *offload_read_settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!is_read) {
        sigset_t previous;
        croc_block_signals(&previous);
        pthread_once(&once, read_settings);
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
    }
    return &settings;
}
