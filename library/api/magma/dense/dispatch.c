/* The way of every call: check, run, and report. */
#include "auxiliary.h"
#include "call.h"
#include "magma_auxiliary.h"
#include "queue.h"

static int32_t serve_checked(dense_call *call) {
    const croc_lapack_call *lapack = &call->lapack;
    bool is_empty = dense_is_empty(call);
    if (!is_empty && croc_lapack_admit(lapack)) {
        return MAGMA_ERR_NOT_SUPPORTED;
    }
    uint64_t infos = (uintptr_t)lapack->arrays[CROC_LAPACK_INFOS].pointer;
    if (dense_is_query(call) || lapack->batch_count == 0 || (is_empty && !infos)) {
        return 0;
    }
    magma_visit visit;
    magma_int_t status = magma_enter(call->queue, &visit);
    if (status) {
        return status;
    }
    status = magma_leave(&visit, is_empty ? croc_clear_infos(visit.context, lapack->batch_count, lapack->type, infos)
                                          : croc_lapack_run(visit.context, lapack, &call->outcome));
    uint64_t bad = (uint64_t)call->outcome.bad_sizes << DENSE_SIZES | (uint64_t)call->outcome.null_arrays
                                                                          << DENSE_ARRAY;
    status = status ? status : dense_blame(call, bad);
    return status ? status : call->outcome.info;
}

int32_t dense_serve(dense_call *call) {
    if (call->lapack.iterations) {
        *call->lapack.iterations = 0;
    }
    int32_t info = dense_check(call);
    if (!info) {
        info = serve_checked(call);
    }
    if (info < 0) {
        magma_xerbla(call->routine->name, -info);
        call->outcome.norm = info;
    } else {
        dense_answer_lengths(call);
    }
    if (call->info) {
        *call->info = info;
    }
    return info;
}
