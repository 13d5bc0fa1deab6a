/* Kernels, from their metadata and descriptors (AMDGPUUsage, "Code Object Metadata" and "Kernel Descriptor"). */
#include "module.h"

#include <stdlib.h>
#include <string.h>

enum {
    PROPERTY_WAVE32 = 1 << 10,
    PROPERTY_DYNAMIC_STACK = 1 << 11,
    DYNAMIC_STACK_BYTES = 1024, /* HIP's default for hipLimitStackSize */
    LARGEST_KERNARG_BYTES = 1 << 20,
    COARSEST_LDS_GRAIN = 4
};

static const char *const hidden_names[HIDDEN_COUNT] = {
    "hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z",    "hidden_group_size_x",
    "hidden_group_size_y",  "hidden_group_size_z",  "hidden_remainder_x",      "hidden_remainder_y",
    "hidden_remainder_z",   "hidden_grid_dims",     "hidden_dynamic_lds_size", "hidden_private_base",
    "hidden_shared_base",   "hidden_queue_ptr"};

static bool is_text(const msgpack_object *object, const char *text) {
    return object->type == MSGPACK_OBJECT_STR && object->via.str.size == strlen(text) &&
           memcmp(object->via.str.ptr, text, object->via.str.size) == 0;
}

/* A missing member, or one of another type, reads as an empty one. */
static const msgpack_object *member(const msgpack_object *map, const char *key, msgpack_object_type type) {
    static const msgpack_object missing;
    for (uint32_t i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *entry = &map->via.map.ptr[i];
        if (is_text(&entry->key, key) && entry->val.type == type) {
            return &entry->val;
        }
    }
    return &missing;
}

static uint32_t number(const msgpack_object *map, const char *key) {
    return (uint32_t)member(map, key, MSGPACK_OBJECT_POSITIVE_INTEGER)->via.u64;
}

struct sim_kernel_entry {
    msgpack_object_str name;
    const msgpack_object *metadata;
    sim_kernel *kernel; /* once it has been asked for */
};

static int compare_entries(const void *left, const void *right) {
    msgpack_object_str a = ((const sim_kernel_entry *)left)->name, b = ((const sim_kernel_entry *)right)->name;
    return a.size != b.size || !a.size ? (a.size > b.size) - (a.size < b.size) : memcmp(a.ptr, b.ptr, a.size);
}

static msgpack_object_array kernel_list(const msgpack_object *note) {
    return member(note, "amdhsa.kernels", MSGPACK_OBJECT_ARRAY)->via.array;
}

static bool index_kernels(sim_module *module) {
    size_t count = 0;
    for (size_t note = 0; note < module->note_count; note++) {
        count += kernel_list(&module->notes[note]).size;
    }
    module->kernels = sim_module_allocate(module, count * sizeof *module->kernels);
    if (!module->kernels) {
        return false;
    }
    for (size_t note = 0; note < module->note_count; note++) {
        msgpack_object_array list = kernel_list(&module->notes[note]);
        for (uint32_t i = 0; i < list.size; i++) {
            module->kernels[module->kernel_count++] =
                (sim_kernel_entry){member(&list.ptr[i], ".name", MSGPACK_OBJECT_STR)->via.str, &list.ptr[i], NULL};
        }
    }
    qsort(module->kernels, count, sizeof *module->kernels, compare_entries);
    return true;
}

static bool read_arguments(sim_kernel *kernel, const msgpack_object *metadata) {
    sim_kernel_info *info = &kernel->info;
    msgpack_object_array list = member(metadata, ".args", MSGPACK_OBJECT_ARRAY)->via.array;
    sim_argument *arguments = sim_module_allocate(kernel->module, list.size * sizeof *arguments);
    info->arguments = arguments;
    info->kernarg_bytes = number(metadata, ".kernarg_segment_size");
    for (uint32_t i = 0; arguments && i < list.size; i++) {
        sim_argument argument = {number(&list.ptr[i], ".offset"), number(&list.ptr[i], ".size")};
        if (argument.offset > LARGEST_KERNARG_BYTES || argument.bytes > LARGEST_KERNARG_BYTES) {
            return false;
        }
        uint32_t end = argument.offset + argument.bytes;
        info->kernarg_bytes = end > info->kernarg_bytes ? end : info->kernarg_bytes;
        const msgpack_object *kind = member(&list.ptr[i], ".value_kind", MSGPACK_OBJECT_STR);
        if (kind->via.str.size < strlen("hidden_") || !sim_starts_with(kind->via.str.ptr, "hidden_")) {
            arguments[info->argument_count++] = argument;
            info->explicit_bytes = end > info->explicit_bytes ? end : info->explicit_bytes;
        }
        for (uint32_t hidden = 0; hidden < HIDDEN_COUNT; hidden++) {
            if (is_text(kind, hidden_names[hidden]) && argument.bytes <= sizeof(uint64_t)) {
                kernel->hidden[hidden] = argument;
            }
        }
    }
    return arguments && info->kernarg_bytes <= LARGEST_KERNARG_BYTES;
}

static void read_registers(sim_kernel *kernel) {
    const sim_arch *arch = kernel->module->arch;
    const sim_descriptor *descriptor = &kernel->descriptor;
    sim_kernel_info *info = &kernel->info;
    info->wave_size = sim_is_rdna(arch) && (descriptor->properties & PROPERTY_WAVE32) ? 32 : 64;
    uint32_t block = sim_has_unified_registers(arch) || info->wave_size == 32 ? 8 : 4;
    info->vgprs = ((descriptor->resources1 & 63) + 1) * block;
    info->sgprs = sim_is_rdna(arch) ? REG_VCC - REG_SGPR : ((descriptor->resources1 >> 6 & 15) + 1) * 8;
    kernel->sgpr_limit = info->sgprs;
    kernel->vgpr_limit = info->vgprs < REG_AGPR ? info->vgprs : REG_AGPR;
    kernel->agpr_limit = arch->family == SIM_GFX908 ? kernel->vgpr_limit : 0;
    if (sim_has_unified_registers(arch)) {
        uint32_t first_agpr = ((descriptor->resources3 & 63) + 1) * 4;
        kernel->vgpr_limit = first_agpr < info->vgprs ? first_agpr : info->vgprs;
        uint32_t rest = info->vgprs - kernel->vgpr_limit;
        kernel->agpr_limit = rest < REG_SGPR - REG_AGPR ? rest : REG_SGPR - REG_AGPR;
    }
}

static bool read_descriptor(sim_kernel *kernel, const msgpack_object *metadata) {
    const sim_module *module = kernel->module;
    msgpack_object_str name = member(metadata, ".symbol", MSGPACK_OBJECT_STR)->via.str;
    const Elf64_Sym *symbol = name.size ? sim_find_symbol(module, name.ptr, name.size) : NULL;
    if (!symbol || symbol->st_value + sizeof kernel->descriptor > module->image_bytes) {
        return false;
    }
    const sim_descriptor *descriptor = &kernel->descriptor;
    memcpy(&kernel->descriptor, module->image + symbol->st_value, sizeof *descriptor);
    kernel->entry = symbol->st_value + (uint64_t)descriptor->entry_offset;
    kernel->info.lds_bytes = descriptor->group_segment_bytes;
    kernel->info.scratch_bytes =
        descriptor->private_segment_bytes + (descriptor->properties & PROPERTY_DYNAMIC_STACK ? DYNAMIC_STACK_BYTES : 0);
    read_registers(kernel);
    return kernel->entry - module->text_start < module->text_bytes && kernel->entry % 4 == 0;
}

static sim_kernel *create_kernel(sim_module *module, const char *name, const msgpack_object *metadata) {
    size_t name_bytes = strlen(name) + 1;
    sim_kernel *kernel = sim_module_allocate(module, sizeof *kernel + name_bytes);
    if (!kernel) {
        return NULL;
    }
    kernel->module = module;
    kernel->info.name = memcpy(kernel + 1, name, name_bytes);
    uint32_t group_size = number(metadata, ".max_flat_workgroup_size");
    kernel->info.max_group_size = group_size && group_size < MAX_GROUP_SIZE ? group_size : MAX_GROUP_SIZE;
    kernel->lds_grain = COARSEST_LDS_GRAIN;
    return read_arguments(kernel, metadata) && read_descriptor(kernel, metadata) ? kernel : NULL;
}

sim_kernel *sim_module_kernel(sim_module *module, const char *name) {
    if (!module->kernels && !index_kernels(module)) {
        return NULL;
    }
    sim_kernel_entry key = {.name = {(uint32_t)strlen(name), name}};
    sim_kernel_entry *entry = bsearch(&key, module->kernels, module->kernel_count, sizeof key, compare_entries);
    if (entry && !entry->kernel) {
        entry->kernel = create_kernel(module, name, entry->metadata);
    }
    return entry ? entry->kernel : NULL;
}

const sim_kernel_info *sim_kernel_describe(const sim_kernel *kernel) {
    return &kernel->info;
}
