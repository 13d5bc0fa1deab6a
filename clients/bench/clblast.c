/* Signatures and constants are those of CLBlast 1.5's clblast_c.h. */
#include "peer.h"

#include "gpu.h"
#include "support.h"

#include <dlfcn.h>
#include <rocblas/crocblas.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMN_MAJOR = 102 };

/* The functions of each precision. */
typedef enum { TEMPORARY_SIZE, PLAIN, STRIDED, FUNCTION_COUNT } function;

static ffi_type *two_floats[] = {&ffi_type_float, &ffi_type_float, NULL};
static ffi_type *two_doubles[] = {&ffi_type_double, &ffi_type_double, NULL};
static ffi_type float2 = {.type = FFI_TYPE_STRUCT, .elements = two_floats};
static ffi_type double2 = {.type = FFI_TYPE_STRUCT, .elements = two_doubles};

static struct {
    char letter;
    ffi_type *scalar;
    void (*functions[FUNCTION_COUNT])(void);
} precisions[NO_TYPE + 1] = {[F16] = {'H', .scalar = &ffi_type_uint16},
                             [F32] = {'S', .scalar = &ffi_type_float},
                             [F64] = {'D', .scalar = &ffi_type_double},
                             [C32] = {'C', .scalar = &float2},
                             [C64] = {'Z', .scalar = &double2}};

static const char *path;
static void *commands;

/* Without one, CLBlast would allocate in every call that pads its operands. */
static void *temporary;
static size_t temporary_bytes;

/* A bare name would find this project's own libclblast.so.1, which lies beside librocblas. */
static void clblast_load(void) {
    static const char *const usual[] = {"/usr/lib/" MULTIARCH "/libclblast.so.1", "/usr/lib64/libclblast.so.1",
                                        "/usr/lib/libclblast.so.1", "/usr/local/lib/libclblast.so.1"};
    static const char *const endings[] = {
        [TEMPORARY_SIZE] = "GemmTempBufferSize", [PLAIN] = "gemmWithTempBuffer", [STRIDED] = "gemmStridedBatched"};
    if (!gpu_is_opencl()) {
        die("--compare clblast needs an OpenCL device; set CROCBLAS_RUNTIME=opencl");
    }
    const char *given = getenv("CROCBLAS_BENCH_CLBLAST");
    bool is_given = given && *given;
    void *library = NULL;
    for (size_t i = 0; i < (is_given ? 1 : COUNT_OF(usual)) && !library; i++) {
        path = is_given ? given : usual[i];
        library = dlopen(path, RTLD_NOW);
    }
    if (!library) {
        die("cannot load CLBlast (%s); install it, or put its file in CROCBLAS_BENCH_CLBLAST", dlerror());
    }
    /* The original links OpenCL's loader, which ours opens only when it needs it. */
    if (!dlsym(library, "CLBlastClearCache") || !dlsym(library, "clEnqueueNDRangeKernel")) {
        die("%s is not the original CLBlast; put that file in CROCBLAS_BENCH_CLBLAST", path);
    }
    for (size_t type = 0; type < COUNT_OF(precisions); type++) {
        for (size_t which = 0; precisions[type].letter && which < FUNCTION_COUNT; which++) {
            char name[64] = "";
            append(name, sizeof name, "CLBlast%c%s", precisions[type].letter, endings[which]);
            bind_symbol(library, name, (void *)&precisions[type].functions[which]);
        }
    }
}

static const char *clblast_open(const peer_resources *lent) {
    commands = gpu_opencl_queue(lent->stream);
    return path;
}

static void clblast_close(void) {
    gpu_free(temporary);
    temporary = NULL;
    temporary_bytes = 0;
}

static const char *clblast_status_name(int status) {
    static char text[32];
    snprintf(text, sizeof text, "its status is %d", status);
    return text;
}

static void add_matrix(bound_call *call, function which, const blas_operand *matrix, const void *address) {
    size_t offset = 0;
    void *buffer = crocblas_opencl_buffer(address, &offset);
    if (which != TEMPORARY_SIZE) {
        CALL_ADD_WORDS(call, (intptr_t)buffer);
    }
    CALL_ADD_WORDS(call, (int64_t)(offset / elements[matrix->type].bytes), matrix->ld);
    if (which == STRIDED) {
        CALL_ADD_WORDS(call, matrix->stride);
    }
}

/* `last` is where the size goes, or the temporary buffer. CLBlast numbers its transposes as rocBLAS does. */
static void bind_function(bound_call *call, function which, const blas_problem *p, const blas_pointers *pointers,
                          void *last) {
    element_type type = p->operands[OPERAND_A].type;
    call_convert_scalars(call, p, pointers, type);
    call_begin(call, precisions[type].functions[which]);
    CALL_ADD_WORDS(call, COLUMN_MAJOR, p->trans_a, p->trans_b, p->m, p->n, p->k);
    const int matrices[] = {OPERAND_A, OPERAND_B, OPERAND_D};
    for (size_t i = 0; i < COUNT_OF(matrices); i++) {
        if (which != TEMPORARY_SIZE && matrices[i] != OPERAND_B) {
            call_add_value(call, precisions[type].scalar, matrices[i] == OPERAND_D ? &call->beta : &call->alpha);
        }
        add_matrix(call, which, &p->operands[matrices[i]], pointers->operands[matrices[i]]);
    }
    if (which == STRIDED) {
        CALL_ADD_WORDS(call, p->batch_count);
    }
    CALL_ADD_WORDS(call, (intptr_t)&commands);
    if (which != TEMPORARY_SIZE) {
        CALL_ADD_WORDS(call, 0); /* no event */
    }
    if (which != STRIDED) {
        CALL_ADD_WORDS(call, (intptr_t)last);
    }
    call_end(call);
}

static const char *bind_plain(bound_call *call, const blas_problem *problem, const blas_pointers *pointers) {
    size_t bytes = 0;
    bind_function(call, TEMPORARY_SIZE, problem, pointers, &bytes);
    int status = call_make(call);
    if (!status && bytes > temporary_bytes) {
        gpu_free(temporary);
        temporary = gpu_allocate(bytes);
        temporary_bytes = bytes;
    }
    size_t offset = 0;
    bind_function(call, PLAIN, problem, pointers, temporary ? crocblas_opencl_buffer(temporary, &offset) : NULL);
    return status ? clblast_status_name(status) : NULL;
}

static const char *clblast_bind(bound_call *call, const blas_problem *problem, const blas_pointers *pointers,
                                rocblas_pointer_mode mode, int algorithm) {
    (void)algorithm;
    const blas_operand *operands = problem->operands;
    element_type type = operands[OPERAND_A].type;
    if (!is_gemm(problem) || problem->routine == GEMM_TRIANGLE || problem->form == FORM_BATCHED ||
        problem->separate_d || mode != rocblas_pointer_mode_host) {
        return "the bench compares only GEMM in place, plain or strided";
    }
    if (!precisions[type].letter || operands[OPERAND_B].type != type || operands[OPERAND_D].type != type) {
        return "it has no GEMM in these types";
    }
    if (problem->batch_count == 1) {
        return bind_plain(call, problem, pointers);
    }
    bind_function(call, STRIDED, problem, pointers, NULL);
    return NULL;
}

const peer_library clblast_peer = {
    .name = "CLBlast",
    .column = "clblast",
    .load = clblast_load,
    .open = clblast_open,
    .close = clblast_close,
    .bind = clblast_bind,
    .status_name = clblast_status_name,
};
