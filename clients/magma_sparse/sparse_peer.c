/* Signatures and constants are those of CUDA 13's cusparse.h and library_types.h. */
#include "sparse_peer.h"

#include "gpu.h"
#include "support.h"

#include <dlfcn.h>

enum { NOT_TRANSPOSED = 0, BASE_ZERO = 0, INDEX_32I = 2, NOT_SUPPORTED = 10 };

static const int data_types[NO_TYPE] = {[F32] = 0, [F64] = 1};
static const int algorithms[PEER_ALGORITHMS] = {0, 2, 3};
const char *const peer_algorithm_names[PEER_ALGORITHMS] = {"ALG_DEFAULT", "CSR_ALG1", "CSR_ALG2"};

/* The last argument is the buffer, or where its size goes. */
typedef int product_call(void *handle, int operation, const void *alpha, const void *a, const void *x, const void *beta,
                         void *y, int compute_type, int algorithm, void *buffer);

static struct {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*version)(void *handle, int *version);
    int (*set_stream)(void *handle, void *stream);
    const char *(*explain)(int status);
    int (*create_csr)(void **matrix, int64_t rows, int64_t columns, int64_t entries, void *starts, void *indices,
                      void *values, int starts_type, int indices_type, int base, int type);
    int (*create_vector)(void **vector, int64_t size, void *values, int type);
    int (*destroy_matrix)(const void *matrix);
    int (*destroy_vector)(const void *vector);
    product_call *size_buffer, *preprocess, *multiply;
} calls;

static void *handle;

static void check(int status, const char *action) {
    if (status) {
        die("cuSPARSE cannot %s: %s", action, calls.explain(status));
    }
}

int peer_open(void *stream) {
    static const char *const files[] = {"libcusparse.so.12", "/usr/local/cuda/lib64/libcusparse.so", "libcusparse.so"};
    static const struct {
        const char *name;
        void *slot;
    } symbols[] = {
        {"cusparseCreate", &calls.create},
        {"cusparseDestroy", &calls.destroy},
        {"cusparseGetVersion", &calls.version},
        {"cusparseSetStream", &calls.set_stream},
        {"cusparseGetErrorString", &calls.explain},
        {"cusparseCreateCsr", &calls.create_csr},
        {"cusparseCreateDnVec", &calls.create_vector},
        {"cusparseDestroySpMat", &calls.destroy_matrix},
        {"cusparseDestroyDnVec", &calls.destroy_vector},
        {"cusparseSpMV_bufferSize", &calls.size_buffer},
        {"cusparseSpMV_preprocess", &calls.preprocess},
        {"cusparseSpMV", &calls.multiply},
    };
    void *library = NULL;
    for (size_t i = 0; i < COUNT_OF(files) && !library; i++) {
        library = dlopen(files[i], RTLD_NOW);
    }
    if (!library) {
        die("cannot load cuSPARSE (%s); put its folder in LD_LIBRARY_PATH, or give --alone", dlerror());
    }
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        bind_symbol(library, symbols[i].name, symbols[i].slot);
    }
    int version = 0;
    check(calls.create(&handle), "create a handle");
    check(calls.version(handle, &version), "tell its version");
    check(calls.set_stream(handle, stream), "take the stream");
    return version;
}

void peer_close(void) {
    check(calls.destroy(handle), "destroy its handle");
}

static int call_with(product_call *call, const peer_product *product, void *last) {
    static const float single_one = 1;
    static const double one = 1;
    static const double zero = 0;
    return call(handle, NOT_TRANSPOSED, product->type == F32 ? (const void *)&single_one : &one, product->a, product->x,
                &zero, product->y, data_types[product->type], algorithms[product->algorithm], last);
}

peer_product peer_prepare(int algorithm, const host_csr *on_device, int32_t entries, void *x, void *y) {
    const host_csr *a = on_device;
    peer_product product = {a->type, .algorithm = algorithm};
    check(calls.create_csr(&product.a, a->rows, a->columns, entries, a->starts, a->indices, a->values, INDEX_32I,
                           INDEX_32I, BASE_ZERO, data_types[a->type]),
          "describe the matrix");
    check(calls.create_vector(&product.x, a->columns, x, data_types[a->type]), "describe x");
    check(calls.create_vector(&product.y, a->rows, y, data_types[a->type]), "describe y");
    size_t bytes = 0;
    check(call_with(calls.size_buffer, &product, &bytes), "size its buffer");
    product.buffer = gpu_allocate(bytes);
    int status = call_with(calls.preprocess, &product, product.buffer);
    check(status == NOT_SUPPORTED ? 0 : status, "analyse the matrix"); /* an algorithm may have no analysis */
    return product;
}

void peer_multiply(const peer_product *product) {
    check(call_with(calls.multiply, product, product->buffer), "multiply");
}

void peer_release(const peer_product *product) {
    check(calls.destroy_matrix(product->a), "free the matrix");
    check(calls.destroy_vector(product->x), "free x");
    check(calls.destroy_vector(product->y), "free y");
    gpu_free(product->buffer);
}
