#include "spmv.h"

#include "teams.h"

/* A part is long enough to repay its search. */
enum { SHORTEST_PART = 2000 };

/* The workgroups that a compute unit has registers and shared memory for. */
static const int64_t parts_a_unit[CROC_TYPE_COUNT] = {[CROC_F32] = 5, [CROC_F64] = 3, [CROC_C32] = 3, [CROC_C64] = 3};

/* One round of the device, since each further one waits for its searches. */
static int64_t parts_of(const croc_device *device, const croc_sparse *a) {
    int64_t length = (int64_t)a->rows + a->entries;
    return croc_least(croc_pieces(length, SHORTEST_PART), device->units * parts_a_unit[a->type]);
}

croc_result croc_spmv(croc_queue *queue, croc_value alpha, const croc_sparse *a, uint64_t x, croc_value beta,
                      uint64_t y, uint64_t z) {
    static const croc_portable sliced = {"solver_sparse", "croc_sliced_product"};
    static const croc_portable product = {"solver_sparse", "croc_csr_product"};
    static const croc_portable join = {"solver_sparse", "croc_csr_join"};
    croc_spmv_args args = {.a = croc_arrays_of(a), x, y, z, .alpha = alpha.bits, beta.bits, (uint32_t)a->rows};
    if (a->slice_rows || a->rows == 0) {
        args.slice_rows = (uint32_t)a->slice_rows;
        return croc_portable_launch(queue, &sliced, a->type, &args.grid, sizeof args,
                                    croc_pieces(a->rows, CROC_PORTABLE_THREADS), 1);
    }
    args.parts = (uint32_t)parts_of(queue->device, a);
    croc_scratch seams = {0};
    croc_result result =
        croc_workspace_insist(queue, args.parts > 1 ? (size_t)args.parts * CROC_SEAM_BYTES : 0, &seams);
    args.seams = seams.address;
    result = result ? result : croc_portable_launch(queue, &product, a->type, &args.grid, sizeof args, args.parts, 1);
    if (!result && args.parts > 1) {
        result = croc_portable_launch(queue, &join, a->type, &args.grid, sizeof args,
                                      croc_pieces(args.parts, CROC_SEAMS_A_GROUP), 1);
    }
    return croc_return_after(queue, &seams, result);
}

croc_result croc_sparse_fill(const croc_queue *queue, croc_type type, croc_sparse_fill_args args) {
    static const croc_portable kernel = {"solver_sparse", "croc_sparse_fill"};
    return croc_portable_launch(queue, &kernel, type, &args.grid, sizeof args,
                                croc_pieces(args.n, CROC_ELEMENTS_A_GROUP), 1);
}

croc_result croc_sparse_copy(const croc_queue *queue, void *to, const void *from, size_t bytes, bool is_upload) {
    const croc_copy copy = {to, from, .width = bytes, .height = 1, .is_upload = is_upload};
    croc_result result = bytes ? croc_queue_copy(queue, &copy) : CROC_OK;
    return result ? result : croc_queue_wait(queue);
}
