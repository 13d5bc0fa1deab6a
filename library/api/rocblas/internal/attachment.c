/* rocSOLVER keeps its settings in the handle, through a std::shared_ptr<void>. The symbols name libstdc++'s, whose
 * layout is fixed by its ABI (bits/shared_ptr_base.h). */
#include "handle.h"

#if CROC_SONAME >= 4

typedef struct control_block {
    const struct {
        void (*destructors[2])(struct control_block *block);
        void (*dispose)(struct control_block *block); /* of the object */
        void (*destroy)(struct control_block *block); /* itself */
    } *methods;
    atomic_int owners;
    atomic_int watchers; /* weak pointers, and one more while there are owners */
} control_block;

typedef struct {
    void *object;
    control_block *control;
} shared_pointer;

ROCBLAS_EXPORT rocblas_status croc_get_attachment(rocblas_handle handle, shared_pointer *pointer) __asm__(
    "_Z29rocblas_internal_get_data_ptrP15_rocblas_handleRSt10shared_ptrIvE");
ROCBLAS_EXPORT rocblas_status croc_set_attachment(rocblas_handle handle, const shared_pointer *pointer) __asm__(
    "_Z29rocblas_internal_set_data_ptrP15_rocblas_handleRSt10shared_ptrIvE");

static control_block *retained(control_block *block) {
    if (block) {
        atomic_fetch_add(&block->owners, 1);
    }
    return block;
}

static void release(void *control) {
    control_block *block = control;
    if (block && atomic_fetch_sub(&block->owners, 1) == 1) {
        block->methods->dispose(block);
        if (atomic_fetch_sub(&block->watchers, 1) == 1) {
            block->methods->destroy(block);
        }
    }
}

rocblas_status croc_get_attachment(rocblas_handle handle, shared_pointer *pointer) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    control_block *old = pointer->control;
    *pointer = (shared_pointer){handle->attachment.object, retained(handle->attachment.control)};
    release(old);
    return rocblas_status_success;
}

rocblas_status croc_set_attachment(rocblas_handle handle, const shared_pointer *pointer) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    control_block *old = handle->attachment.control;
    handle->attachment = (croc_attachment){pointer->object, retained(pointer->control), release};
    release(old);
    return rocblas_status_success;
}

#endif
