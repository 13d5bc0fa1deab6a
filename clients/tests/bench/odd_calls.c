/* odd-calls N: calls every Nth entry point with each wrong or odd value of each argument in turn, for the library to
 * log. The operands are null, so no call runs. */
#include "blas_problem.h"
#include "gpu.h"
#include "support.h"

#include <stdlib.h>

enum { ORDER = 3, MOST_VALUES = 4 };

typedef struct {
    int count;
    int64_t values[MOST_VALUES];
} odd_values;

static odd_values odd_values_of(const entry_argument *given) {
    switch (given->role) {
    case ROLE_OTHER:
    case ROLE_HANDLE:
    case ROLE_POINTER:
        return (odd_values){0};
    case ROLE_UPLO:
    case ROLE_SIDE:
    case ROLE_DIAG:
    case ROLE_OPERATION:
        return (odd_values){4, {0, rocblas_fill_full, rocblas_side_both, rocblas_operation_conjugate_transpose}};
    case ROLE_TYPE:
    case ROLE_SCALAR_TYPE:
    case ROLE_COMPUTE_TYPE:
        return (odd_values){4, {0, rocblas_datatype_u8_r, rocblas_datatype_i8_r, rocblas_datatype_f64_c}};
    case ROLE_ALPHA:
    case ROLE_BETA:
        return (odd_values){1, {0}};
    default:
        return (odd_values){4, {-1, 0, 1, given->is_64_bit ? INT64_MAX : INT32_MIN}};
    }
}

static void call_oddly(rocblas_handle handle, const blas_entry *entry) {
    blas_problem p = problem_of(entry);
    p.m = p.n = p.k = ORDER;
    p.kl = p.ku = 1;
    p.batch_count = 2;
    p.algo = rocblas_gemm_algo_solution_index;
    p.scalar_type = p.compute = F32;
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        p.operands[operand] = (blas_operand){F32, operand < MATRIX_COUNT ? ORDER + 1 : 1, (int64_t)ORDER * ORDER * 2};
    }
    const number one = {1, 0};
    for (int i = 0; i < entry->count; i++) {
        const odd_values odd = odd_values_of(&entry->arguments[i]);
        for (int choice = 0; choice < odd.count; choice++) {
            int64_t values[MAX_ENTRY_ARGUMENTS];
            number alpha = one;
            element_write(entry_first_operand(entry)->type == NO_TYPE ? F32 : entry_first_operand(entry)->type, &alpha,
                          one);
            problem_arguments(entry, handle, &p, &(blas_pointers){&alpha, &alpha, {NULL}}, values);
            values[i] = odd.values[choice];
            entry_invoke(entry, entry->function, values);
        }
    }
}

int main(int argc, char **argv) {
    rocblas_handle handle = NULL;
    long every = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (every < 1 || !gpu_open() || rocblas_create_handle(&handle) != rocblas_status_success) {
        die("give a step of 1 or more, and a device");
    }
    long seen = 0;
    for (routine_id id = 0; id < routine_count(); id++) {
        const blas_routine *routine = routine_at(id);
        for (const blas_entry *entry = routine->entries; entry < routine->entries + routine->count; entry++) {
            if (entry->function && entry_find(entry, ROLE_HANDLE, NO_OPERAND) && seen++ % every == 0) {
                call_oddly(handle, entry);
            }
        }
    }
    rocblas_destroy_handle(handle);
    return EXIT_SUCCESS;
}
