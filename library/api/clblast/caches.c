/* ClearCache and FillCache. */
#include "call.h"
#include "preload.h"

pthread_rwlock_t face_cache_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

CLBlastStatusCode CLBlastClearCache(void) {
    pthread_rwlock_wrlock(&face_cache_lock);
    croc_opencl_forget();
    pthread_rwlock_unlock(&face_cache_lock);
    return CLBlastSuccess;
}

CLBlastStatusCode CLBlastFillCache(cl_device_id device) {
    if (!device) {
        return (CLBlastStatusCode)CL_INVALID_DEVICE;
    }
    pthread_rwlock_rdlock(&face_cache_lock);
    croc_device *found = NULL;
    croc_result result = croc_opencl_any_device(device, &found);
    if (found) {
        result = croc_preload(found);
        croc_opencl_let_go(found);
    }
    pthread_rwlock_unlock(&face_cache_lock);
    return face_status_of(result);
}
