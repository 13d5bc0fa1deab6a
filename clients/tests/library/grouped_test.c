/* Grouped GEMM, through rocBLAS's call and with sizes on the device: its results, and which kernels it launches. The
 * data are small integers, so every sum is exact. It runs on a GPU too. */
#include "check.h"
#include "driver.h"
#include "element.h"
#include "gpu.h"
#include "group_args.h"
#include "grouped_gemm.h"
#include "handle.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { M, N, K, A = 0, B, C, D, OPERANDS, MOST_GROUPS = 128, MOST_PRODUCTS = 512, GAP = 16 };

typedef struct {
    element_type input, output, compute;
} type_set;

static const type_set all_types[] = {{F32, F32, F32},  {F64, F64, F64}, {C32, C32, C32}, {C64, C64, C64},
                                     {F16, F16, F16},  {F16, F16, F32}, {F16, F32, F32}, {BF16, BF16, F32},
                                     {BF16, F32, F32}, {I8, I32, I32}};

static const rocblas_operation operations[] = {rocblas_operation_none, rocblas_operation_transpose,
                                               rocblas_operation_conjugate_transpose};

/* The arrays of a call, and all its matrices in one piece of memory. */
static struct {
    type_set types;
    int count, products, sizes[CROC_SIZE_COUNT][MOST_GROUPS], batches[MOST_GROUPS];
    rocblas_operation operations[2][MOST_GROUPS];
    _Alignas(number) char scalars[2][MOST_GROUPS * sizeof(number)];
    size_t offsets[OPERANDS][MOST_PRODUCTS], bytes;
    char *before, *memory, *device_scalars;
    void **arrays;
} set;

static struct {
    int joint, stores, generated, gemms;
} launches;

static rocblas_handle handle;
static void *stream;
static const croc_driver *true_driver;
static croc_kernel *stand_in;

static element_type type_of(int which) {
    return which < C ? set.types.input : set.types.output;
}

static number scalar_of(int which, int group) {
    return element_read(set.types.compute, set.scalars[which] + (size_t)group * elements[set.types.compute].bytes);
}

/* Leading dimensions are `gap` longer than they must be. A real type drops the scalars' imaginary parts. */
static void add_group(int m, int n, int k, int batches, int options, number alpha, number beta, int gap) {
    int group = set.count++;
    set.operations[A][group] = operations[options % 3];
    set.operations[B][group] = operations[options / 3 % 3];
    const int rows[] = {options % 3 ? k : m, options / 3 % 3 ? n : k, m, m};
    const int columns[] = {options % 3 ? m : k, options / 3 % 3 ? k : n, n, n};
    set.sizes[M][group] = m;
    set.sizes[N][group] = n;
    set.sizes[K][group] = k;
    set.batches[group] = batches;
    for (int which = A; which < OPERANDS; which++) {
        int ld = set.sizes[CROC_SIZE_LDA + which][group] = rows[which] + (which == D ? 2 * gap : gap);
        for (int i = 0; i < batches; i++) {
            set.offsets[which][set.products + i] = set.bytes;
            set.bytes += croc_round_up((size_t)ld * (size_t)columns[which] * elements[type_of(which)].bytes, GAP) + GAP;
        }
    }
    set.products += batches;
    element_write(set.types.compute, set.scalars[0] + (size_t)group * elements[set.types.compute].bytes, alpha);
    element_write(set.types.compute, set.scalars[1] + (size_t)group * elements[set.types.compute].bytes, beta);
}

static size_t offset_of(int which, int group, int product, int row, int column) {
    bool is_transposed = which < C && set.operations[which][group] != rocblas_operation_none;
    size_t ld = (size_t)set.sizes[CROC_SIZE_LDA + which][group];
    size_t index = is_transposed ? (size_t)row * ld + (size_t)column : (size_t)column * ld + (size_t)row;
    return set.offsets[which][product] + index * elements[type_of(which)].bytes;
}

static bool is_read(int which, int group) {
    return which < D && number_size(scalar_of(which == C, group)) != 0;
}

/* All that must not be read is NaN, or has a null pointer. */
static void upload(void) {
    static void *pointers[OPERANDS][MOST_PRODUCTS];
    uint64_t seed = set.bytes;
    set.before = memset(host_allocate(set.bytes, 1), 0xff, set.bytes);
    set.memory = gpu_allocate(set.bytes);
    for (int which = A; which < OPERANDS; which++) {
        for (int group = 0, product = 0; group < set.count; group++) {
            int rows = set.sizes[which == B ? K : M][group], columns = set.sizes[which == A ? K : N][group];
            for (int end = product + set.batches[group]; product < end; product++) {
                bool is_there = (which == D || is_read(which, group)) && rows && columns;
                pointers[which][product] = is_there ? set.memory + set.offsets[which][product] : NULL;
                for (int i = 0; is_read(which, group) && i < rows * columns; i++) {
                    element_write(type_of(which), set.before + offset_of(which, group, product, i % rows, i / rows),
                                  element_random(type_of(which), DATA_INTEGERS, &seed));
                }
            }
        }
    }
    set.arrays = (void **)gpu_allocate(sizeof pointers);
    set.device_scalars = gpu_allocate(sizeof set.scalars);
    gpu_upload(set.memory, set.before, set.bytes);
    gpu_upload((void *)set.arrays, (void *)pointers, sizeof pointers);
    gpu_upload(set.device_scalars, set.scalars, sizeof set.scalars);
}

static void start(type_set types) {
    free(set.before);
    gpu_free(set.memory);
    gpu_free((void *)set.arrays);
    gpu_free(set.device_scalars);
    memset(&set, 0, sizeof set);
    set.types = types;
}

static number input_at(int which, int group, int product, int row, int column) {
    const number value = element_read(type_of(which), set.before + offset_of(which, group, product, row, column));
    bool conjugates = which < C && set.operations[which][group] == rocblas_operation_conjugate_transpose;
    return conjugates ? number_conjugate(value) : value;
}

static number plus_product(number sum, number a, number b) {
    const number product = number_product(a, b);
    return (number){sum.re + product.re, sum.im + product.im};
}

static bool is_right(const char *after, int group, int product, int row, int column) {
    number sum = {0, 0};
    for (int i = 0; is_read(A, group) && i < set.sizes[K][group]; i++) {
        sum = plus_product(sum, input_at(A, group, product, row, i), input_at(B, group, product, i, column));
    }
    sum = number_product(scalar_of(0, group), sum);
    sum = is_read(C, group) ? plus_product(sum, scalar_of(1, group), input_at(C, group, product, row, column)) : sum;
    const number found = element_read(set.types.output, after + offset_of(D, group, product, row, column));
    const number wanted = element_round(set.types.output, sum);
    return found.re == wanted.re && found.im == wanted.im;
}

/* Whether D is right, in a sample of a large product, and all else as it was. The memory is then ready again. */
static bool judge(void) {
    const char *error = gpu_finish();
    if (error) {
        die("the device reports %s", error);
    }
    char *after = host_allocate(set.bytes, 1);
    gpu_download(after, set.memory, set.bytes);
    int wrong = 0;
    for (int group = 0, product = 0; group < set.count; group++) {
        int m = set.sizes[M][group], n = set.sizes[N][group];
        int step = (int)((int64_t)m * n * set.sizes[K][group] >> 16) | 1;
        for (int end = product + set.batches[group]; product < end; product++) {
            for (int i = 0; i < m * n; i++) {
                wrong += i % step == 0 && !is_right(after, group, product, i % m, i / m);
                memset(after + offset_of(D, group, product, i % m, i / m), 0xff, elements[set.types.output].bytes);
            }
        }
    }
    bool is_kept = memcmp(after, set.before, set.bytes) == 0;
    if (wrong || !is_kept) {
        fprintf(stderr, "%d groups of %s into %s: %d wrong elements%s\n", set.count, elements[set.types.input].name,
                elements[set.types.output].name, wrong, is_kept ? "" : ", and a stray write");
    }
    free(after);
    gpu_upload(set.memory, set.before, set.bytes);
    return !wrong && is_kept;
}

static void **array_of(int which) {
    return set.arrays + (ptrdiff_t)which * MOST_PRODUCTS;
}

static rocblas_status call(rocblas_pointer_mode mode) {
    const char *scalars = mode == rocblas_pointer_mode_host ? set.scalars[0] : set.device_scalars;
    rocblas_datatype input = elements[set.types.input].datatype, output = elements[set.types.output].datatype;
    int (*lds)[MOST_GROUPS] = set.sizes + CROC_SIZE_LDA;
    memset(&launches, 0, sizeof launches);
    CHECK(!rocblas_set_pointer_mode(handle, mode));
    return rocblas_gemm_grouped_batched_ex(
        handle, set.operations[A], set.operations[B], set.sizes[M], set.sizes[N], set.sizes[K], scalars,
        (const void **)array_of(A), input, lds[A], (const void **)array_of(B), input, lds[B],
        scalars + sizeof set.scalars[0], (const void **)array_of(C), output, lds[C], array_of(D), output, lds[D],
        set.count, set.batches, elements[set.types.compute].datatype, rocblas_gemm_algo_standard, 0);
}

static bool runs(rocblas_pointer_mode mode) {
    return CHECK(!call(mode)) && judge();
}

static bool runs_in_a_graph(void) {
    gpu_capture_begin(stream);
    rocblas_status status = call(rocblas_pointer_mode_device);
    void *graph = gpu_capture_end(stream);
    bool is_right_twice = !status;
    for (int replay = 0; replay < 2; replay++) {
        gpu_graph_launch(graph, stream);
        is_right_twice &= judge();
    }
    gpu_graph_destroy(graph);
    return is_right_twice;
}

static bool runs_without_workspace(void) {
    void *byte = gpu_allocate(1);
    bool is_right_so = !rocblas_set_workspace(handle, byte, 1) && runs(rocblas_pointer_mode_host);
    CHECK(!rocblas_set_workspace(handle, NULL, 0));
    gpu_free(byte);
    return is_right_so;
}

static void read_group(const croc_group_list *list, int64_t index, croc_gemm_group *group) {
    croc_type compute = croc_types[list->model.a.type].accumulator;
    *group =
        (croc_gemm_group){.batches = 1,
                          .operations = {(croc_operation)set.operations[A][0], (croc_operation)set.operations[B][0]},
                          .alpha = croc_value_at(set.scalars[0], compute, compute),
                          .beta = croc_value_at(set.scalars[1], compute, compute)};
    for (size_t i = 0; i < CROC_SIZE_COUNT; i++) {
        group->sizes[i] = set.sizes[i][index];
    }
}

static bool runs_with_sizes_on_the_device(void) {
    croc_group_list list = {set.count, .read = read_group};
    croc_view *const views[] = {&list.model.a, &list.model.b, &list.model.c, &list.model.d};
    for (int which = A; which < OPERANDS; which++) {
        *views[which] =
            (croc_view){{.base = (uintptr_t)array_of(which)}, .type = croc_type_named(elements[type_of(which)].name)};
    }
    list.model.a_rounding = list.model.b_rounding = list.model.a.type;
    char *sizes = gpu_allocate(sizeof set.sizes);
    gpu_upload(sizes, set.sizes, sizeof set.sizes);
    for (size_t i = 0; i < CROC_SIZE_COUNT; i++) {
        list.sizes[i] = (uintptr_t)sizes + i * sizeof *set.sizes;
    }
    memset(&launches, 0, sizeof launches);
    bool is_right_so = !croc_grouped_gemm_run(&handle->context, &list) && judge();
    gpu_free(sizes);
    return is_right_so;
}

static bool launched(int joint, int generated, bool has_gemms) {
    bool is_so = launches.joint == joint && launches.generated == generated && (launches.gemms > 0) == has_gemms;
    if (!is_so) {
        fprintf(stderr, "%d groups of %s: %d joint launches, %d generated, and %d of GEMM\n", set.count,
                elements[set.types.input].name, launches.joint, launches.generated, launches.gemms);
    }
    return is_so;
}

static const number zero = {0, 0}, one = {1, 0}, two = {2, -1}, minus_three = {-3, 2};

/* Every pair of transposes, among groups that are empty in each way or read only some of their operands. */
static void test_uneven_groups(type_set types) {
    start(types);
    add_group(0, 4, 3, 2, 0, one, one, 1);
    for (int i = 0; i < 9; i++) {
        add_group(1 + i * 13 % 40, 1 + i * 29 % 37, 1 + i * 17 % 64, 1 + i % 2, i, two, i % 4 ? minus_three : zero,
                  i % 3);
    }
    add_group(5, 0, 3, 1, 1, one, one, 1);
    add_group(5, 4, 3, 0, 2, one, one, 1);
    add_group(7, 3, 0, 2, 3, two, minus_three, 1);
    add_group(3, 34, 9, 1, 4, zero, one, 0);
    add_group(2, 2, 2, 1, 5, zero, zero, 0);
    upload();
    CHECK(runs(rocblas_pointer_mode_host) && launched(1, 0, false));
    CHECK(runs_in_a_graph() && launched(1, 0, false));
}

/* More than an argument block holds. One launch takes them from workspace, and without any, one takes each block. */
static void test_many_groups(void) {
    enum { COUNT = 2 * CROC_GROUPS_IN_BLOCK + 5 };
    start(all_types[0]);
    for (int i = 0; i < COUNT; i++) {
        add_group(1 + i % 5, 1 + i % 3, 100 + i % 7, 1, i, one, i % 2 ? two : zero, 1);
    }
    upload();
    CHECK(runs(rocblas_pointer_mode_host) && launched(1, 0, false) && launches.stores == 3);
    CHECK(runs_in_a_graph() && launched(1, 0, false));
    CHECK(runs_without_workspace() && launched(3, 0, false));

    size_t bytes = 0;
    CHECK(!rocblas_start_device_memory_size_query(handle));
    CHECK(call(rocblas_pointer_mode_host) == rocblas_status_size_increased && launched(0, 0, false));
    CHECK(!rocblas_stop_device_memory_size_query(handle, &bytes) && bytes >= COUNT * sizeof(croc_packed_group));
}

static void test_large_groups(void) {
    start((type_set){BF16, BF16, F32});
    add_group(400, 384, 384, 1, 0, one, zero, 0);
    add_group(384, 390, 400, 1, 1, two, one, 8);
    upload();
    CHECK(runs(rocblas_pointer_mode_host) && launched(0, 0, true));

    /* Among small ones, a deep one still gets split-K. */
    start(all_types[1]);
    for (int i = 0; i < 12; i++) {
        add_group(i % 4 * 11, 1 + i % 3, i == 5 ? 6000 : i, 1, 3, two, minus_three, 1);
    }
    upload();
    CHECK(runs(rocblas_pointer_mode_device) && launched(1, 0, true));
    CHECK(runs_with_sizes_on_the_device() && launched(1, 0, true));
    CHECK(runs_without_workspace());
}

static void add_experts(type_set types, int options, bool differ) {
    int scale = gpu_is_simulated() ? 1 : 8;
    start(types);
    for (int i = 0; i < CROC_GROUPS_IN_BLOCK + 3; i++) {
        bool is_odd = differ && i % 2;
        add_group(8 * scale, i % 5 == 2 ? 0 : 1 + i * 7 % 9 * scale, differ && i == 4 ? 0 : 384, 1 + is_odd, options,
                  differ && i == 6 ? zero : two, is_odd ? zero : minus_three, 8);
    }
}

static void test_generated_kernel(type_set types, int options, bool has_maps) {
    add_experts(types, options, true);
    set.sizes[CROC_SIZE_LDB][4] = 0; /* which a group without a product may have */
    upload();
    CHECK(runs(rocblas_pointer_mode_host) && launched(0, 1, false));
    CHECK(runs(rocblas_pointer_mode_device) && launched(0, 1, false));
    CHECK(stand_in || (runs_in_a_graph() && launched(0, 1, false)));
    CHECK(runs_without_workspace() && !launches.generated);
    if (types.compute == F32) {
        add_experts(types, options, false);
        upload();
        CHECK(runs_with_sizes_on_the_device() && launched(0, 1, false));
        add_experts(types, options, false);
        add_group(8, 3, 376, 1, options, one, one, 8);
        upload();
        CHECK(runs(rocblas_pointer_mode_host) && launches.generated == !has_maps);
    }
}

static uint64_t field_of(const croc_group_table *table, uint32_t group, int field) {
    uint64_t value = 0;
    gpu_download(&value,
                 (void *)(uintptr_t)(table->records + (uint64_t)group * table->record_bytes + table->offsets[field]),
                 field < CROC_GROUP_MATRIX ? sizeof(uint32_t) : sizeof value);
    return value;
}

/* What group_args.h asks of a kernel for one group, on the host, which reaches the simulator's memory. */
static void stand_in_for_group(const croc_group_table *table, uint32_t group) {
    uint64_t fields[CROC_GROUP_FIELD_COUNT];
    for (int i = 0; i < CROC_GROUP_FIELD_COUNT; i++) {
        fields[i] = field_of(table, group, i);
        CHECK(!fields[i] || i < CROC_GROUP_BIAS_CODE || (i >= CROC_GROUP_MATRIX && i < CROC_GROUP_FIRST_SCALAR));
    }
    const number alpha = element_read(F32, &fields[CROC_GROUP_ALPHA]),
                 beta = element_read(F32, &fields[CROC_GROUP_BETA]);
    const uint64_t m = fields[CROC_GROUP_M], *starts = fields + CROC_GROUP_MATRIX,
                   *lds = fields + CROC_GROUP_LINE_STRIDE;
    const element_type input = set.types.input, output = set.types.output;
    for (uint64_t i = 0; i < m * fields[CROC_GROUP_N] * fields[CROC_GROUP_BATCHES]; i++) {
        uint64_t row = i % m, column = i / m;
        number sum = {0, 0};
        for (uint64_t l = 0; alpha.re != 0 && l < fields[CROC_GROUP_K]; l++) {
            uint64_t in_a = stand_in->layout == CROC_TN ? row * lds[A] + l : l * lds[A] + row;
            sum = plus_product(sum, element_read(input, (void *)(uintptr_t)(starts[A] + in_a * 2)),
                               element_read(input, (void *)(uintptr_t)(starts[B] + (column * lds[B] + l) * 2)));
        }
        const void *c = (void *)(uintptr_t)(starts[C] + (column * lds[C] + row) * elements[output].bytes);
        sum = plus_product(number_product(alpha, sum), beta, beta.re != 0 ? element_read(output, c) : zero);
        element_write(output, (void *)(uintptr_t)(starts[D] + (column * lds[D] + row) * elements[output].bytes), sum);
    }
}

static int count_launch(const croc_function *function, uint32_t groups, void *on, void *arguments, size_t bytes) {
    const croc_kernel *row =
        function->module ? NULL : (const void *)((const char *)function - offsetof(croc_kernel, function));
    bool takes_groups = row && (row->traits.capabilities & CROC_TAKES_GROUPS);
    launches.joint += strcmp(function->symbol, "croc_grouped_gemm") == 0;
    launches.stores += strcmp(function->symbol, "croc_store_groups") == 0;
    launches.generated += takes_groups;
    launches.gemms += row && !takes_groups;
    if (!stand_in || !takes_groups) {
        return true_driver->launch(function, groups, on, arguments, bytes);
    }
    const croc_gemm_grouped_args *args = arguments;
    bool is_wide = args->model.common.flags >> CROC_GEMM_ACCUMULATOR_OUTPUT & 1;
    CHECK(!gpu_finish() && is_wide == (set.types.output == F32) && !(args->model.common.flags & CROC_FUSION_FLAGS));
    for (uint32_t group = 0; group < args->groups.count; group++) {
        stand_in_for_group(&args->groups, group);
    }
    return 0;
}

static int check_map(const croc_tensor *tensor, croc_tensor_map *map) {
    CHECK(map && (tensor->address | tensor->strides[0]) % CROC_MAP_UNIT == 0);
    return 0;
}

static void set_boxes(croc_catalog *catalog, uint32_t lines) {
    for (croc_kernel *kernel = catalog->kernels; kernel < catalog->kernels + catalog->count; kernel++) {
        if (kernel->traits.capabilities & CROC_TAKES_GROUPS) {
            kernel->traits.box_a = kernel->traits.box_b = kernel->traits.box_d = lines;
        }
    }
}

/* A simulated chip's kernels then pass for Hopper's for the while, and the host stands in for them. */
static void try_generated_kernel(croc_catalog *catalog, type_set types, croc_layout layout) {
    croc_type type = croc_type_named(elements[types.input].name);
    croc_kernel *kernel = catalog->kernels;
    while (kernel < catalog->kernels + catalog->count &&
           !(kernel->type == type && kernel->layout == layout && (kernel->traits.capabilities & CROC_TAKES_GROUPS))) {
        kernel++;
    }
    if (kernel == catalog->kernels + catalog->count) {
        CHECK(!gpu_is_simulated());
        return;
    }
    test_generated_kernel(types, layout == CROC_TN, kernel->traits.box_a);
    if (gpu_is_simulated()) {
        stand_in = kernel;
        set_boxes(catalog, 64);
        test_generated_kernel(types, layout == CROC_TN, true);
        set_boxes(catalog, 0);
        stand_in = NULL;
    }
}

int main(void) {
    if (gpu_open() == 0 || rocblas_create_handle(&handle)) {
        die("needs a device");
    }
    stream = gpu_stream_create();
    CHECK(!rocblas_set_stream(handle, stream));
    croc_device *device = handle->context.queue.device;
    croc_driver counting = *(true_driver = device->driver);
    counting.launch = count_launch;
    counting.map = counting.map ? counting.map : check_map;
    device->driver = &counting;
    for (size_t i = 0; i < COUNT_OF(all_types); i++) {
        test_uneven_groups(all_types[i]);
    }
    test_many_groups();
    test_large_groups();
    try_generated_kernel(device->user_data, (type_set){BF16, BF16, F32}, CROC_TN);
    try_generated_kernel(device->user_data, (type_set){BF16, F32, F32}, CROC_NN);
    try_generated_kernel(device->user_data, (type_set){F16, F16, F16}, CROC_NN);
    start(all_types[0]);
    device->driver = true_driver;
    rocblas_destroy_handle(handle);
    gpu_stream_destroy(stream);
    return failures != 0;
}
