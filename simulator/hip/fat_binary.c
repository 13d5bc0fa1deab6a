/* The calls that clang's HIP front end emits to register a translation unit's kernels and variables. */
#include "module.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { WRAPPER_MAGIC = 0x48495046 }; /* "HIPF", from clang's CGCUDANV.cpp */

typedef struct {
    uint32_t magic, version;
    const void *bundle;
} fat_wrapper;

typedef struct symbol {
    const void *host_address;
    const char *name;
    struct fat_binary *binary;
    struct symbol *next; /* in its binary */
    allocation *managed; /* the variable itself, to which each device has a pointer */
} symbol;

/* Loaded onto a device when that first needs it. */
typedef struct fat_binary {
    const void *bundle;
    module *modules[MAX_DEVICES];
    symbol *symbols;
} fat_binary;

static void *symbols;

static int compare_symbols(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const symbol *)left)->host_address;
    uintptr_t b = (uintptr_t)((const symbol *)right)->host_address;
    return (a > b) - (a < b);
}

static symbol *symbol_at(const void *host_address) {
    symbol **slot = (symbol **)tfind(&(symbol){.host_address = host_address}, &symbols, compare_symbols);
    return slot ? *slot : NULL;
}

/* Where units share a host address, as they do for a template, the first to register it serves. */
static symbol *add_symbol(void *handle, const void *host_address, const char *name) {
    fat_binary *binary = handle;
    symbol *added = binary ? malloc(sizeof *added) : NULL;
    if (added) {
        *added = (symbol){host_address, name, binary, binary->symbols, NULL};
        binary->symbols = added;
        tsearch(added, &symbols, compare_symbols);
    }
    return added;
}

void *register_fat_binary(const void *wrapper) {
    const fat_wrapper *header = wrapper;
    if (header->magic != WRAPPER_MAGIC || header->version != 1) {
        note("a fat binary has an unknown header, so its kernels cannot be launched");
        return NULL;
    }
    fat_binary *binary = calloc(1, sizeof *binary);
    if (binary) {
        binary->bundle = header->bundle;
    }
    return binary;
}

void register_function(void *binary, const void *host_address, const char *device_function, const char *name) {
    (void)device_function;
    enter();
    add_symbol(binary, host_address, name);
    pthread_mutex_unlock(&runtime_lock);
}

void register_variable(void *binary, const void *host_address, const char *host_name, const char *name) {
    register_function(binary, host_address, host_name, name);
}

void register_managed_variable(void *binary, void **pointer, void *initial, const char *name, size_t bytes) {
    bool has_device = enter();
    symbol *added = add_symbol(binary, (const void *)pointer, name);
    *pointer = initial;
    allocation *memory = added && has_device ? heap_reserve(current_device(), MEMORY_MANAGED, bytes) : NULL;
    if (memory) {
        heap_begin_life(memory);
        added->managed = memory;
        *pointer = memcpy(memory->base, initial, bytes);
    }
    pthread_mutex_unlock(&runtime_lock);
}

void unregister_fat_binary(void *handle) {
    fat_binary *binary = handle;
    if (!binary) {
        return;
    }
    enter();
    for (int id = 0; id < settings.device_count; id++) {
        if (binary->modules[id]) {
            module_unload(binary->modules[id]);
        }
    }
    while (binary->symbols) {
        symbol *removed = binary->symbols;
        binary->symbols = removed->next;
        if (symbol_at(removed->host_address) == removed) {
            tdelete(removed, &symbols, compare_symbols);
        }
        if (removed->managed) {
            heap_release(removed->managed);
        }
        free(removed);
    }
    free(binary);
    pthread_mutex_unlock(&runtime_lock);
}

static hipError_t load(fat_binary *binary, device *owner) {
    module **loaded = &binary->modules[owner->id];
    if (*loaded) {
        return hipSuccess;
    }
    hipError_t status = module_load(owner, settings.borrowed, binary->bundle, SIZE_MAX, "a fat binary", loaded);
    for (const symbol *member = binary->symbols; !status && member; member = member->next) {
        region pointer;
        if (member->managed && !module_variable(*loaded, member->name, &pointer) && pointer.width == sizeof(void *)) {
            memcpy(pointer.start, (const void *)&member->managed->base, sizeof(void *));
        }
    }
    return status;
}

hipError_t function_find(const void *host_address, device *owner, function **result) {
    const symbol *found = symbol_at(host_address);
    hipError_t status = found ? load(found->binary, owner) : hipErrorInvalidDeviceFunction;
    status = status ? status : module_function(found->binary->modules[owner->id], found->name, result);
    return status == hipErrorNotFound ? hipErrorInvalidDeviceFunction : status;
}

hipError_t variable_find(const void *host_address, region *result) {
    const symbol *found = symbol_at(host_address);
    if (found && found->managed) {
        *result = region_of(found->managed->base, found->managed->bytes);
        return hipSuccess;
    }
    hipError_t status = found ? load(found->binary, current_device()) : hipErrorInvalidSymbol;
    status = status ? status : module_variable(found->binary->modules[this_thread.device], found->name, result);
    return status == hipErrorNotFound ? hipErrorInvalidSymbol : status;
}

hipError_t hipGetSymbolAddress(void **address, const void *host_address) {
    region variable;
    hipError_t status = enter() ? variable_find(host_address, &variable) : hipErrorNoDevice;
    return leave(status ? status : give((void *)address, (const void *)&variable.start, sizeof *address));
}

hipError_t hipGetSymbolSize(size_t *bytes, const void *host_address) {
    region variable;
    hipError_t status = enter() ? variable_find(host_address, &variable) : hipErrorNoDevice;
    return leave(status ? status : give(bytes, &variable.width, sizeof *bytes));
}

hipError_t hipGetFuncBySymbol(hipFunction_t *result, const void *host_address) {
    return leave(!enter() ? hipErrorNoDevice
                 : result ? function_find(host_address, current_device(), result)
                          : hipErrorInvalidValue);
}

const char *hipKernelNameRefByPtr(const void *host_address, hipStream_t target) {
    (void)target;
    const symbol *found = enter() ? symbol_at(host_address) : NULL;
    const char *name = found ? found->name : NULL;
    pthread_mutex_unlock(&runtime_lock);
    return name;
}
