/* The paths of Level 3 that turn on aliasing, on scalars in device memory and on the room in the workspace. The data
 * are small Gaussian integers, so every result is exact. */
#include "check.h"
#include "gpu.h"
#include "handle.h"
#include "support.h"
#include "symm_trmm.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/* N is past one leaf of every routine, and no multiple of a tile. */
enum { N = 139, COLUMNS = 3, MOST_BUFFERS = 8 };

typedef double complex number;
typedef number square[N][N], panel[COLUMNS][N]; /* by columns */

static rocblas_handle handle;
static rocblas_fill uplo;
static square stored, triangle; /* A with NaN in its other triangle, and with 0 there */
static panel x, product;        /* A * x */
static void *buffers[MOST_BUFFERS];
static size_t buffer_count;

static void *upload(const void *host, size_t bytes) {
    void *device = buffers[buffer_count++] = gpu_allocate(bytes);
    gpu_upload(device, host, bytes);
    return device;
}

static void *scalar(number value) {
    return upload(&value, sizeof value);
}

static bool is_stored(int row, int column) {
    return uplo == rocblas_fill_lower ? row >= column : row <= column;
}

static number entry(int row, int column) {
    return (row * 7 + column * 3) % 5 - 2 + ((row + column * 5) % 3 - 1) * (number)I;
}

/* The diagonal has units, and the rest squares to 0, so that the inverse has small integers too. */
static void make_data(void) {
    static const number units[] = {1, I, -1, -I};
    memset(product, 0, sizeof product);
    for (int j = 0; j < N; j++) {
        for (int i = 0; i < N; i++) {
            number value = i == j ? units[i % 4] : i % 3 == 1 && j % 3 != 1 ? entry(i, j) : 0;
            triangle[j][i] = is_stored(i, j) ? value : 0;
            stored[j][i] = is_stored(i, j) ? value : NAN;
            for (int column = 0; column < COLUMNS; column++) {
                x[column][j] = entry(j, column);
                product[column][i] += triangle[j][i] * x[column][j];
            }
        }
    }
}

static bool holds(const void *device, number factor, panel expected) {
    panel found;
    gpu_download(found, device, sizeof found);
    int wrong = 0;
    for (int i = 0; i < N * COLUMNS; i++) {
        wrong += found[i / N][i % N] != factor * expected[i / N][i % N];
    }
    return wrong == 0;
}

static void multiply_in_place_through_two_arrays(void) {
    void *a = upload(stored, sizeof stored);
    void *b = upload(x, sizeof x);
    CHECK(!rocblas_ztrmm_batched(handle, rocblas_side_left, uplo, rocblas_operation_none, rocblas_diagonal_non_unit, N,
                                 COLUMNS, scalar(2 * I), upload((void *)&a, sizeof a), N, upload((void *)&b, sizeof b),
                                 N, upload((void *)&b, sizeof b), N, 1));
    CHECK(holds(b, 2 * I, product));
}

/* C = x^T * A + C from the right, with A the Hermitian matrix of the stored triangle. */
static void multiply_by_a_hermitian_matrix(void) {
    number b[N][COLUMNS];
    panel expected; /* holds C as it is stored, which is COLUMNS by N */
    for (int i = 0; i < N * COLUMNS; i++) {
        int row = i % COLUMNS;
        int column = i / COLUMNS;
        number total = b[column][row] = x[row][column];
        for (int k = 0; k < N; k++) {
            number a = triangle[column][k] + conj(triangle[k][column]);
            total += x[row][k] * (k == column ? a / 2 : a);
        }
        expected[i / N][i % N] = total;
    }
    void *one = scalar(1);
    void *c = upload(b, sizeof b);
    CHECK(!rocblas_zhemm(handle, rocblas_side_right, uplo, COLUMNS, N, one, upload(stored, sizeof stored), N,
                         upload(b, sizeof b), COLUMNS, one, c, COLUMNS));
    CHECK(holds(c, 1, expected));
}

/* Only rocSOLVER's entry point has a stride for alpha. */
static void multiply_with_an_alpha_per_batch(void) {
    const number alphas[] = {3, -I};
    const panel empty[2] = {0};
    char *c = upload(empty, sizeof empty);
    croc_product each = {2,
                         {{{(uintptr_t)upload(alphas, sizeof alphas), sizeof *alphas}}, CROC_C64, .is_address = true},
                         .accumulator = CROC_C64,
                         .a = croc_matrix_at((uintptr_t)upload(stored, sizeof stored), CROC_C64, N, N),
                         .b = croc_matrix_at((uintptr_t)upload(x, sizeof x), CROC_C64, N, COLUMNS),
                         .c = croc_matrix_at((uintptr_t)c, CROC_C64, N, COLUMNS),
                         .skipped_zeros = CROC_ZEROS_OF_A};
    each.a = croc_matrix_triangle(each.a, uplo == rocblas_fill_lower ? CROC_LOWER : CROC_UPPER);
    each.a.view.at.batch_stride = each.b.view.at.batch_stride = 0;
    CHECK(croc_symm_trmm(&handle->context, &each) == CROC_OK);
    CHECK(holds(c, alphas[0], product) && holds(c + sizeof(panel), alphas[1], product));
}

/* A device of one unit needs GEMM for N columns, and is filled by the lowest strips. */
static void multiply_in_strips(void) {
    static square b;
    for (int column = 0; column < N; column++) {
        memcpy(b[column], x[column % COLUMNS], sizeof *b);
    }
    croc_device *device = handle->context.queue.device;
    uint32_t units = device->units;
    char *c = upload(b, sizeof b);
    device->units = 1;
    CHECK(!rocblas_ztrmm(handle, rocblas_side_left, uplo, rocblas_operation_none, rocblas_diagonal_non_unit, N, N,
                         scalar(3), upload(stored, sizeof stored), N, (void *)c, N, (void *)c, N));
    device->units = units;
    CHECK(holds(c, 3, product) && holds(c + (N / COLUMNS - 1) * sizeof(panel), 3, product));
}

/* One element stands for A, so the simulator reports any step that reads it as a matrix. */
static void read_nothing_under_a_zero_alpha(void) {
    void *a = scalar(NAN);
    void *zero = scalar(0);
    void *solved = upload(stored, sizeof(panel));
    void *multiplied = upload(stored, sizeof(panel));
    CHECK(!rocblas_ztrsm(handle, rocblas_side_left, uplo, rocblas_operation_none, rocblas_diagonal_non_unit, N, COLUMNS,
                         zero, a, N, solved, N));
    CHECK(!rocblas_ztrmm(handle, rocblas_side_left, uplo, rocblas_operation_none, rocblas_diagonal_non_unit, N, COLUMNS,
                         zero, a, N, multiplied, N, multiplied, N));
    CHECK(holds(solved, 0, x) && holds(multiplied, 0, x));
}

static void invert_in_place(void) {
    static square inverse;
    void *a = upload(stored, sizeof stored);
    CHECK(!rocblas_ztrtri(handle, uplo, rocblas_diagonal_non_unit, N, a, N, a, N));
    gpu_download(inverse, a, sizeof inverse);
    int wrong = 0;
    for (int i = 0; i < N * N; i++) {
        number total = 0;
        for (int k = 0; k < N; k++) {
            total += triangle[k][i % N] * inverse[i / N][k];
        }
        wrong += total != (i % N == i / N);
    }
    CHECK(wrong == 0);
}

/* The first column of A gives 2^24 in each element, which single sums could not add the rest to. Beta takes it away
 * again. C's imaginary diagonal and other triangle are NaN. */
static void sum_singles_in_double(void) {
    enum { ORDER = 37 };
    float complex a[COLUMNS][ORDER];
    float complex c[ORDER][ORDER];
    for (int i = 0; i < ORDER * ORDER; i++) {
        int row = i % ORDER;
        int column = i / ORDER;
        a[column % COLUMNS][row] = column % COLUMNS ? (float complex)entry(row, column % COLUMNS) : 0x1p12F;
        c[column][row] = is_stored(row, column) ? __builtin_complex(0x1p24F, row == column ? NAN : 0) : NAN;
    }
    void *device = upload(c, sizeof c);
    CHECK(!rocblas_herk_ex(handle, uplo, rocblas_operation_none, ORDER, COLUMNS, scalar(1), upload(a, sizeof a),
                           rocblas_datatype_f32_c, ORDER, scalar(-1), device, rocblas_datatype_f32_c, ORDER,
                           rocblas_datatype_f64_c));
    gpu_download(c, device, sizeof c);
    int wrong = 0;
    for (int i = 0; i < ORDER * ORDER; i++) {
        int row = i % ORDER;
        int column = i / ORDER;
        number expected = entry(row, 1) * conj(entry(column, 1)) + entry(row, 2) * conj(entry(column, 2));
        wrong += is_stored(row, column) ? c[column][row] != expected : !isnan(crealf(c[column][row]));
    }
    CHECK(wrong == 0);
}

int main(void) {
    static void (*const tests[])(void) = {multiply_in_place_through_two_arrays,
                                          multiply_by_a_hermitian_matrix,
                                          multiply_with_an_alpha_per_batch,
                                          multiply_in_strips,
                                          read_nothing_under_a_zero_alpha,
                                          invert_in_place,
                                          sum_singles_in_double};
    static const size_t rooms[] = {1, 100 << 10, 4 << 20}; /* for nothing, for halves of a leaf, and for all */
    if (gpu_open() == 0 || rocblas_create_handle(&handle) ||
        rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device)) {
        die("needs a device");
    }
    for (size_t i = 0; i < 2 * COUNT_OF(rooms); i++) {
        uplo = i % 2 ? rocblas_fill_upper : rocblas_fill_lower;
        make_data();
        void *workspace = gpu_allocate(rooms[i / 2]);
        CHECK(!rocblas_set_workspace(handle, workspace, rooms[i / 2]));
        for (size_t j = 0; j < COUNT_OF(tests); j++) {
            tests[j]();
            while (buffer_count > 0) {
                gpu_free(buffers[--buffer_count]);
            }
        }
        gpu_free(workspace);
    }
    rocblas_destroy_handle(handle);
    return failures != 0;
}
