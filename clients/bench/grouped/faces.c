/* crocblas-grouped-bench: times rocBLAS's grouped GEMM and MAGMA's gemm_vbatched. */
#include "element.h"
#include "gpu.h"
#include "support.h"
#include "tool.h"

#include <magma_v2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: crocblas-grouped-bench TYPE GROUPS M N K [GROUP_SIZE]\n"
    "Times one set of TN products on device 0, in each way that takes it, and prints CSV.\n\n"
    "  TYPE     f16, bf16, f32, f64, c32, c64 or i8\n"
    "  M, N, K  a number, or LEAST:MOST for a random one in each group\n\n"
    "The ways are rocblas_gemm_grouped_batched_ex, one rocblas_gemm_batched_ex for each group, and\n"
    "magmablas_?gemm_vbatched. A time is the median between two events. An element of each product is checked.\n";

enum { M, N, K, AXES, A = 0, B, D, OPERANDS, ROUNDS = 21, ALIGNMENT = 256 };

static struct {
    element_type types[OPERANDS], compute;
    int groups, group_size, products;
    int *sizes[AXES], *group_sizes, *product_sizes[AXES]; /* the last on the device */
    rocblas_operation *operations[2];
    char *alphas, *betas, *host[OPERANDS], *device[OPERANDS];
    size_t *offsets[OPERANDS]; /* of each product, and then the end */
    void **arrays[OPERANDS];
    rocblas_handle handle;
    magma_queue_t queue;
} set;

static uint64_t seed = 1;

static int draw(const char *range) {
    char *end = NULL;
    long least = strtol(range, &end, 10);
    long most = *end == ':' ? strtol(end + 1, &end, 10) : least;
    if (*end || least < 1 || most < least || most > 1 << 20) {
        die("'%s' must be a number from 1 to 1048576, or two as LEAST:MOST", range);
    }
    return (int)(least + (long)(random_next(&seed) % (uint64_t)(most - least + 1)));
}

static void *on_device(const void *host, size_t bytes) {
    void *device = gpu_allocate(bytes);
    gpu_upload(device, host, bytes);
    return device;
}

static void make_operand(int which, const int *rows, const int *columns) {
    size_t count = (size_t)set.products, bytes = elements[set.types[which]].bytes;
    size_t *offsets = set.offsets[which] = host_allocate(count + 1, sizeof *offsets);
    for (size_t i = 0; i < count; i++) {
        size_t group = i / (size_t)set.group_size;
        offsets[i + 1] = croc_round_up(offsets[i] + (size_t)rows[group] * (size_t)columns[group] * bytes, ALIGNMENT);
    }
    set.host[which] = host_allocate(offsets[count], 1);
    for (size_t at = 0; at < offsets[count] && which != D && !gpu_only_estimates(); at += bytes) {
        element_write(set.types[which], set.host[which] + at, element_random(set.types[which], DATA_INTEGERS, &seed));
    }
    set.device[which] = on_device(set.host[which], offsets[count]);
    void **pointers = (void **)host_allocate(count, sizeof *pointers);
    for (size_t i = 0; i < count; i++) {
        pointers[i] = set.device[which] + offsets[i];
    }
    set.arrays[which] = (void **)on_device((void *)pointers, count * sizeof *pointers);
    free((void *)pointers);
}

static void make_groups(char **ranges) {
    size_t groups = (size_t)set.groups, scalar_bytes = elements[set.compute].bytes;
    set.group_sizes = host_allocate(groups, sizeof(int));
    set.operations[A] = host_allocate(groups, sizeof(rocblas_operation));
    set.operations[B] = host_allocate(groups, sizeof(rocblas_operation));
    set.alphas = host_allocate(groups, scalar_bytes);
    set.betas = host_allocate(groups, scalar_bytes);
    for (size_t i = 0; i < groups; i++) {
        set.group_sizes[i] = set.group_size;
        set.operations[A][i] = rocblas_operation_transpose;
        set.operations[B][i] = rocblas_operation_none;
        element_write(set.compute, set.alphas + i * scalar_bytes, (number){1, 0});
    }
    int *each = host_allocate((size_t)set.products, sizeof(int));
    for (int axis = M; axis < AXES; axis++) {
        set.sizes[axis] = host_allocate(groups, sizeof(int));
        for (int i = 0; i < set.products; i++) {
            each[i] = set.sizes[axis][i / set.group_size] = i % set.group_size ? each[i - 1] : draw(ranges[axis]);
        }
        set.product_sizes[axis] = on_device(each, (size_t)set.products * sizeof(int));
    }
    free(each);
    make_operand(A, set.sizes[K], set.sizes[M]);
    make_operand(B, set.sizes[K], set.sizes[N]);
    make_operand(D, set.sizes[M], set.sizes[N]);
}

static void check_status(rocblas_status status) {
    if (status) {
        die("librocblas gives %s", rocblas_status_to_string(status));
    }
}

static void run_grouped(void) {
    rocblas_datatype input = elements[set.types[A]].datatype, output = elements[set.types[D]].datatype;
    int **sizes = set.sizes;
    check_status(rocblas_gemm_grouped_batched_ex(
        set.handle, set.operations[A], set.operations[B], sizes[M], sizes[N], sizes[K], set.alphas,
        (const void **)set.arrays[A], input, sizes[K], (const void **)set.arrays[B], input, sizes[K], set.betas,
        (const void **)set.arrays[D], output, sizes[M], set.arrays[D], output, sizes[M], set.groups, set.group_sizes,
        elements[set.compute].datatype, rocblas_gemm_algo_standard, 0));
}

static void run_each_group(void) {
    rocblas_datatype input = elements[set.types[A]].datatype, output = elements[set.types[D]].datatype;
    for (int i = 0, first = 0; i < set.groups; i++, first += set.group_size) {
        int m = set.sizes[M][i], k = set.sizes[K][i];
        void *d = (void *)(set.arrays[D] + first);
        check_status(rocblas_gemm_batched_ex(
            set.handle, set.operations[A][i], set.operations[B][i], m, set.sizes[N][i], k, set.alphas,
            (void *)(set.arrays[A] + first), input, k, (void *)(set.arrays[B] + first), input, k, set.betas, d, output,
            m, d, output, m, set.group_size, elements[set.compute].datatype, rocblas_gemm_algo_standard, 0, 0));
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define VBATCHED(function, T)                                                                                          \
    function(MagmaTrans, MagmaNoTrans, sizes[M], sizes[N], sizes[K], *(T *)set.alphas, (const T **)set.arrays[A],      \
             sizes[K], (const T **)set.arrays[B], sizes[K], *(T *)set.betas, (T **)set.arrays[D], sizes[M],            \
             set.products, set.queue)
/* NOLINTEND(bugprone-macro-parentheses) */

static void run_vbatched(void) {
    int **sizes = set.product_sizes;
    if (set.types[A] == F32) {
        VBATCHED(magmablas_sgemm_vbatched, float);
    } else if (set.types[A] == F64) {
        VBATCHED(magmablas_dgemm_vbatched, double);
    } else if (set.types[A] == C32) {
        VBATCHED(magmablas_cgemm_vbatched, magmaFloatComplex);
    } else {
        VBATCHED(magmablas_zgemm_vbatched, magmaDoubleComplex);
    }
}

static number element_of(int which, int product, size_t index) {
    element_type type = set.types[which];
    return element_read(type, set.host[which] + set.offsets[which][product] + index * elements[type].bytes);
}

static void check_results(const char *way) {
    gpu_download(set.host[D], set.device[D], set.offsets[D][set.products]);
    for (int product = 0; product < set.products; product++) {
        int group = product / set.group_size;
        size_t m = (size_t)set.sizes[M][group], k = (size_t)set.sizes[K][group];
        size_t row = random_next(&seed) % m, column = random_next(&seed) % (size_t)set.sizes[N][group];
        number sum = {0, 0};
        for (size_t i = 0; i < k; i++) {
            const number term =
                number_product(element_of(A, product, row * k + i), element_of(B, product, column * k + i));
            sum = (number){sum.re + term.re, sum.im + term.im};
        }
        const number found = element_of(D, product, column * m + row), wanted = element_round(set.types[D], sum);
        if (found.re != wanted.re || found.im != wanted.im) {
            die("%s gives %g for %g in product %d", way, found.re, wanted.re, product);
        }
    }
}

static void time_way(const char *way, void (*run)(void), void *stream, char **words) {
    void *start = gpu_event_create(), *stop = gpu_event_create();
    int rounds = gpu_is_simulated() ? 1 : ROUNDS;
    double times[ROUNDS];
    gpu_fill(set.device[D], element_poison(set.types[D]), set.offsets[D][set.products]);
    for (int round = 0; round < rounds; round++) {
        gpu_event_record(start, stream);
        run();
        gpu_event_record(stop, stream);
        const char *error = gpu_finish();
        if (error) {
            die("%s ends in %s", way, error);
        }
        times[round] = gpu_microseconds_between(start, stop);
    }
    if (!gpu_only_estimates()) {
        check_results(way);
    }
    printf("%s,%s,%d,%d,%s,%s,%s,%.1f\n", way, words[1], set.groups, set.group_size, words[3], words[4], words[5],
           median_of(times, rounds));
    gpu_event_destroy(start);
    gpu_event_destroy(stop);
}

int main(int count, char **words) {
    croc_tool_begin();
    element_type type = count == 6 || count == 7 ? element_named(words[1]) : NO_TYPE;
    if (type > I8) {
        bool asks = count == 2 && strcmp(words[1], "--help") == 0;
        fputs(usage, asks ? stdout : stderr);
        return !asks;
    }
    set.types[A] = set.types[B] = type;
    set.types[D] = elements[type].output;
    set.compute = elements[type].accumulator;
    set.groups = draw(words[2]);
    set.group_size = count == 7 ? draw(words[6]) : 1;
    if (__builtin_mul_overflow(set.groups, set.group_size, &set.products)) {
        die("there are too many products");
    }
    if (!gpu_open() || magma_init() != MAGMA_SUCCESS) {
        die("there is no GPU");
    }
    make_groups(words + 3);
    check_status(rocblas_create_handle(&set.handle));
    magma_queue_create(0, &set.queue);
    void *stream = gpu_is_nvidia() ? (void *)magma_queue_get_cuda_stream(set.queue)
                                   : (void *)magma_queue_get_hip_stream(set.queue);
    check_status(rocblas_set_stream(set.handle, stream));
    puts("way,type,groups,group_size,m,n,k,us");
    time_way("grouped", run_grouped, stream, words);
    time_way("each_group", run_each_group, stream, words);
    if (type >= F32 && type <= C64) {
        time_way("vbatched", run_vbatched, stream, words);
    }
    rocblas_destroy_handle(set.handle);
    magma_queue_destroy(set.queue);
    return magma_finalize() != MAGMA_SUCCESS;
}
