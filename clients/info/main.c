/* crocblas-info: what the library finds on this machine, why a GEMM gets its kernel, and whether all is well. */
#include "gpu.h"
#include "self_test.h"
#include "support.h"
#include "tool.h"

#include <dlfcn.h>
#include <rocblas/crocblas.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "Usage: crocblas-info\n"
                            "       crocblas-info --explain -r bf16_r -m 4096 -n 32 -k 14336 [OPTION]...\n"
                            "       crocblas-info [--compile] [--self-test] [--device N]\n"
                            "Shows each GPU, its runtime and its catalog, and checks the catalog's files.\n\n"
                            "  --explain    say why a problem gets its kernel. It takes rocblas-bench's flags for the\n"
                            "               problem, --shapes and --yaml too, and neither runs nor allocates it\n"
                            "  --compile    also compile the kernels that the catalog lacks, which on OpenCL are all,\n"
                            "               into the disk cache, so that no program has to wait for them\n"
                            "  --self-test  also run every GEMM kernel and every routine once, check the results, and\n"
                            "               time three large products. It takes about a minute for each GPU\n"
                            "  --device N   only this GPU\n"
                            "  --version    print the version\n\n"
                            "The exit status is 1 if there is no GPU, a file is lost, or a result is wrong.\n";

/* Takes a flag out of the command line. */
static bool take_flag(int *argc, char **argv, const char *flag) {
    int kept = 1;
    for (int i = 1; i < *argc; i++) {
        argv[kept] = argv[i];
        kept += strcmp(argv[i], flag) != 0;
    }
    bool was_given = kept < *argc;
    *argc = kept;
    return was_given;
}

static void print_library(void) {
    char version[128] = "";
    rocblas_get_version_string(version, sizeof version);
    Dl_info library;
    bool is_placed = dladdr(dlsym(RTLD_DEFAULT, "crocblas_describe"), &library);
    printf("librocblas %s: %s\n", version, is_placed ? library.dli_fname : "linked in");
}

static bool describe(int device, bool compiles) {
    rocblas_handle handle = NULL;
    if (rocblas_create_handle(&handle) != rocblas_status_success) {
        return false;
    }
    printf("Device %d: ", device);
    bool is_whole = crocblas_describe(handle, stdout) == rocblas_status_success;
    bool is_compiled = compiles && crocblas_preload(handle) == rocblas_status_success;
    if (compiles) {
        printf("  compiled: %s\n", is_compiled ? "all kernels" : "not all kernels");
    }
    rocblas_destroy_handle(handle);
    return is_whole && is_compiled == compiles;
}

/* A size query makes the same plans as a call, and needs no operands. */
static bool explain(const bench_options *options) {
    job_list jobs = bench_read_jobs(options);
    bench self = bench_open(options);
    crocblas_explain(self.handle, stdout);
    for (long i = 0; i < jobs.count; i++) {
        jobs.items[i].options.workspace = 0;
        bench_case item = case_from_job(&jobs.items[i], false);
        bench_configure(&self, &item);
        printf("\n%s\n", problem_describe(&item.problem).text);
        const scalar_bits scalars = problem_scalar_bits(&item.problem);
        size_t bytes = 0;
        rocblas_start_device_memory_size_query(self.handle);
        rocblas_status status =
            blas_call(self.handle, &item.problem, &(blas_pointers){&scalars.alpha, &scalars.beta, {NULL}});
        rocblas_stop_device_memory_size_query(self.handle, &bytes);
        if (status == rocblas_status_size_increased || status == rocblas_status_size_unchanged) {
            printf("It takes %zu bytes of workspace.\n", bytes);
        } else {
            bench_refuse(&self, &item, rocblas_status_to_string(status));
        }
    }
    bench_close(&self);
    free(jobs.items);
    return !self.failures && !jobs.refused;
}

int main(int argc, char **argv) {
    croc_tool_begin();
    bool explains = take_flag(&argc, argv, "--explain");
    bool tests = take_flag(&argc, argv, "--self-test");
    bool compiles = take_flag(&argc, argv, "--compile");
    bench_options options = options_from_command_line(argc, argv);
    if (options.help && argc > 1) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (options.version) {
        croc_tool_print_version("crocblas-info");
        return EXIT_SUCCESS;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (options.parallel_devices || options.compare || options.latency || options.shuffle || options.method) {
        die("--parallel_devices, --compare, --latency, --shuffle and --method are for rocblas-bench");
    }
    options.is_table = true;
    if (explains && !tests && !compiles && argc > 1) {
        return explain(&options) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    bool names_device = argc > 1 && strncmp(argv[1], "--device", strlen("--device")) == 0;
    if (explains || argc > (names_device ? 3 : 1)) {
        die("give --explain with a problem, or else at most --compile, --self-test and --device; see --help");
    }
    print_library();
    int count = gpu_open();
    bool is_well = count > 0 || describe(0, false);
    int first = (int)options.device;
    for (int device = first; count > 0 && device < (names_device ? first + 1 : count); device++) {
        gpu_select(device);
        is_well &= describe(device, compiles);
        options.device = device;
        is_well &= !tests || self_test(&options);
    }
    return is_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
