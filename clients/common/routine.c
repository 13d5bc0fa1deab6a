#include "routine.h"

#include "entry.h"
#include "rocblas_table.h"
#include "support.h"

#include <dlfcn.h>
#include <ffi.h>
#include <stdio.h>
#include <string.h>
#include <threads.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == sizeof(int64_t),
               "entry_invoke passes a pointer or a 32-bit integer from the start of an int64_t");
_Static_assert((int)API_MAX_ARGUMENTS <= (int)MAX_ENTRY_ARGUMENTS, "an entry has room for any row");

/* The table says where an argument goes in the library's own record of a call, which tells what it is. */
static const struct {
    const char *member;
    argument_role role;
} roles[] = {
    {"handle", ROLE_HANDLE},
    {"uplo", ROLE_UPLO},
    {"side", ROLE_SIDE},
    {"diag", ROLE_DIAG},
    {"m", ROLE_M},
    {"n", ROLE_N},
    {"k", ROLE_K},
    {"kl", ROLE_KL},
    {"ku", ROLE_KU},
    {"batch_count", ROLE_BATCH_COUNT},
    {"element_bytes", ROLE_ELEMENT_BYTES},
    {"alpha", ROLE_ALPHA},
    {"beta", ROLE_BETA},
    {"alpha.type", ROLE_SCALAR_TYPE},
    {"compute_type", ROLE_COMPUTE_TYPE},
    {"fp8_compute_type", ROLE_COMPOSITE_TYPE},
    {"geam_ex_op", ROLE_GEAM_OPERATION},
    {"algo", ROLE_ALGO},
    {"solution_index", ROLE_SOLUTION_INDEX},
    {"flags", ROLE_FLAGS},
    /* These follow an operand's name. */
    {"", ROLE_POINTER},
    {".operation", ROLE_OPERATION},
    {".ld", ROLE_LD_OR_INC},
    {".inc", ROLE_LD_OR_INC},
    {".stride", ROLE_STRIDE},
    {".type", ROLE_TYPE},
};

static const char *const operand_members[OPERAND_COUNT] = {"a", "b", "c", "d", "x", "y", "result"};

static blas_routine *routines;
static int count;

static routine_id find_routine(const char *name) {
    for (routine_id id = 0; id < count; id++) {
        if (strcmp(routines[id].name, name) == 0) {
            return id;
        }
    }
    return NO_ROUTINE;
}

static routine_id add_routine(const char *name) {
    routines = host_grow(routines, (size_t)count, sizeof *routines);
    routines[count] = (blas_routine){0};
    snprintf(routines[count].name, MAX_ENTRY_NAME, "%s", name);
    return count++;
}

static entry_argument read_argument(const api_entry *row, const api_argument *given) {
    const api_parameter *parameter = given->parameter;
    entry_argument result = {.name = api_spelling(given),
                             .operand = NO_OPERAND,
                             .type = NO_TYPE,
                             .is_64_bit = true,
                             .is_written = given->is_written};
    const char *member = parameter->member;
    size_t length = strcspn(member, ".");
    for (int operand = 0; operand < OPERAND_COUNT; operand++) {
        if (strlen(operand_members[operand]) == length && strncmp(member, operand_members[operand], length) == 0) {
            result.operand = operand;
        }
    }
    result.named_operand = result.operand;
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        if (strcmp(roles[i].member, member + (result.operand == NO_OPERAND ? 0 : length)) == 0) {
            result.role = roles[i].role;
        }
    }
    if (parameter->kind == INTEGER || parameter->kind == COUNT) {
        result.is_64_bit = row->is_64;
    } else if (parameter->kind == FIXED) {
        result.is_64_bit = result.role == ROLE_HANDLE || result.role == ROLE_OTHER;
    } else if (parameter->kind == INDEX) {
        result.type = row->is_64 ? I64 : I32;
    } else if (parameter->kind != STRIDE && given->type->datatype) {
        result.type = element_named(given->type->datatype);
    }
    return result;
}

/* A row's name without its precision. */
static void spell(char name[MAX_ENTRY_NAME], const char *pattern, batch_form form) {
    static const char *const infixes[] = {"", "_batched", "_strided_batched"};
    *name = '\0';
    for (const char *letter = pattern; *letter; letter++) {
        const char itself[] = {(char)(*letter == '?' ? '\0' : *letter), '\0'};
        append(name, MAX_ENTRY_NAME, "%s", *letter == '%' ? infixes[form] : itself);
    }
}

static void add_entry(const api_entry *row, void *context) {
    (void)context;
    char stem[MAX_ENTRY_NAME];
    spell(stem, row->family->name, FORM_PLAIN);
    routine_id id = find_routine(stem);
    id = id == NO_ROUTINE ? add_routine(stem) : id;
    blas_routine *routine = &routines[id];
    routine->core = row->family->core;
    routine->traits = row->family->traits;
    routine->entries = host_grow(routine->entries, (size_t)routine->count, sizeof *routine->entries);

    blas_entry *entry = &routine->entries[routine->count++];
    const char *precision = row->precision->name;
    *entry = (blas_entry){.precision = precision,
                          .routine = id,
                          .form = (batch_form)row->form,
                          .is_64 = row->is_64,
                          .real_scalar = strcmp(precision, "cs") == 0 || strcmp(precision, "zd") == 0};
    append(entry->name, MAX_ENTRY_NAME, "%s", row->name + strlen("rocblas_"));
    spell(entry->bench_name, row->family->name, entry->form);
    for (; entry->count < (int)row->count; entry->count++) {
        entry->arguments[entry->count] = read_argument(row, &row->arguments[entry->count]);
    }
    const entry_argument *c = entry_find(entry, ROLE_POINTER, OPERAND_C);
    if (c && c->is_written && !entry_find(entry, ROLE_POINTER, OPERAND_D)) {
        for (entry_argument *each = entry->arguments; each < entry->arguments + entry->count; each++) {
            each->operand = each->operand == OPERAND_C ? OPERAND_D : each->operand;
        }
    }
    void *address = dlsym(RTLD_DEFAULT, row->name);
    memcpy((void *)&entry->function, (const void *)&address, sizeof address);
}

static void read_table(void) {
    static const char *const first[] = {
        [GEMM_CLASSIC] = "gemm", [GEMM_EX] = "gemm_ex", [GEMM_EX3] = "gemm_ex3", [GEMM_TRIANGLE] = "gemmt"};
    for (size_t i = 0; i < COUNT_OF(first); i++) {
        add_routine(first[i]);
    }
    api_visit_entries(&rocblas_face, NEWEST_SO, add_entry, NULL);
}

int routine_count(void) {
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, read_table);
    return count;
}

const blas_routine *routine_at(routine_id id) {
    if (id < 0 || id >= routine_count()) {
        die("there is no routine %d", id);
    }
    return &routines[id];
}

routine_id routine_named(const char *name) {
    return routine_count() ? find_routine(name) : NO_ROUTINE;
}

const entry_argument *entry_find(const blas_entry *entry, argument_role role, int operand) {
    for (const entry_argument *each = entry->arguments; each < entry->arguments + entry->count; each++) {
        if (each->role == role && each->operand == operand) {
            return each;
        }
    }
    return NULL;
}

const entry_argument *entry_first_operand(const blas_entry *entry) {
    const entry_argument *first = entry->arguments;
    while (first->role != ROLE_POINTER) {
        first++;
    }
    return first;
}

int entry_invoke(const blas_entry *entry, void (*function)(void), int64_t values[]) {
    ffi_type *types[MAX_ENTRY_ARGUMENTS];
    void *addresses[MAX_ENTRY_ARGUMENTS];
    for (int i = 0; i < entry->count; i++) {
        types[i] = entry->arguments[i].is_64_bit ? &ffi_type_sint64 : &ffi_type_sint32;
        addresses[i] = &values[i];
    }
    ffi_cif signature;
    if (ffi_prep_cif(&signature, FFI_DEFAULT_ABI, (unsigned)entry->count, &ffi_type_sint32, types) != FFI_OK) {
        die("libffi cannot call %s", entry->name);
    }
    ffi_sarg status = 0;
    ffi_call(&signature, function, &status, addresses);
    return (int)status;
}
