/* The ELF loader. Its constants are from AMDGPUUsage, "ELF Code Object". */
#include "module.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    OS_ABI_HSA = 64,
    NOTE_METADATA = 32,
    MACHINE_MASK = 0xff,
    FEATURE_ANY = 1,
    FEATURE_ON = 3,
    RELOCATION_LOW = 1,
    RELOCATION_HIGH = 2,
    RELOCATION_64 = 3,
    RELOCATION_32 = 6,
    RELOCATION_RELATIVE = 13
};

static const uint64_t largest_image = 1ULL << 34;

typedef struct {
    const uint8_t *bytes;
    uint64_t size;
    Elf64_Ehdr header;
} elf_file;

/* Zeroed pages that cost nothing until they are touched. The extra byte allows a size of 0. */
static void *map_pages(uint64_t bytes) {
    void *pages = mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

static void unmap_pages(void *pages, uint64_t bytes) {
    if (pages) {
        munmap(pages, bytes + 1);
    }
}

static bool within(uint64_t offset, uint64_t bytes, uint64_t size) {
    return offset <= size && bytes <= size - offset;
}

static bool read_at(const elf_file *file, uint64_t offset, void *into, uint64_t bytes) {
    if (!within(offset, bytes, file->size)) {
        return false;
    }
    memcpy(into, file->bytes + offset, bytes);
    return true;
}

static bool read_segment(const elf_file *file, uint32_t index, Elf64_Phdr *segment) {
    return read_at(file, file->header.e_phoff + index * sizeof *segment, segment, sizeof *segment) &&
           within(segment->p_offset, segment->p_filesz, file->size);
}

static bool read_section(const elf_file *file, uint32_t index, Elf64_Shdr *section) {
    return index < file->header.e_shnum &&
           read_at(file, file->header.e_shoff + index * sizeof *section, section, sizeof *section) &&
           (section->sh_type == SHT_NOBITS || within(section->sh_offset, section->sh_size, file->size));
}

static const char *target_name(uint32_t machine) {
    static const struct {
        uint32_t machine;
        const char *name;
    } generic[] = {{0x51, "gfx9-generic"},  {0x52, "gfx10-1-generic"}, {0x53, "gfx10-3-generic"},
                   {0x54, "gfx11-generic"}, {0x59, "gfx12-generic"},   {0x5f, "gfx9-4-generic"}};
    for (const sim_arch *arch = sim_archs; arch->name; arch++) {
        if (arch->elf_machine == machine) {
            return arch->name;
        }
    }
    for (size_t i = 0; i < COUNT_OF(generic); i++) {
        if (generic[i].machine == machine) {
            return generic[i].name;
        }
    }
    return "an unknown target";
}

static bool check_target(const Elf64_Ehdr *header, sim_module *module, sim_error *error) {
    const sim_arch *arch = module->arch;
    const char *target = target_name(header->e_flags & MACHINE_MASK);
    if (strcmp(target, arch->name) != 0 && strcmp(target, arch->generic) != 0) {
        sim_set_error(error, "the code object is for %s, and the device is %s", target, arch->name);
        return false;
    }
    module->clears_halves = strstr(arch->features, "sramecc+") != NULL;
    bool is_version_3 = header->e_ident[EI_ABIVERSION] == 1;
    uint32_t xnack = is_version_3 ? 0 : header->e_flags >> 8 & 3;
    uint32_t ecc = is_version_3 ? 0 : header->e_flags >> 10 & 3;
    module->may_replay = xnack == FEATURE_ANY || xnack == FEATURE_ON;
    bool has_xnack = strstr(arch->features, "xnack+") != NULL;
    if ((xnack > FEATURE_ANY && (xnack == FEATURE_ON) != has_xnack) ||
        (ecc > FEATURE_ANY && (ecc == FEATURE_ON) != module->clears_halves)) {
        sim_set_error(error, "the code object needs another setting of xnack or sramecc than %s%s", arch->name,
                      arch->features);
        return false;
    }
    return true;
}

static sim_load_status load_segments(const elf_file *file, sim_module *module) {
    Elf64_Phdr segment;
    for (uint32_t i = 0; i < file->header.e_phnum; i++) {
        if (!read_segment(file, i, &segment)) {
            return SIM_NOT_A_CODE_OBJECT;
        }
        if (segment.p_type != PT_LOAD) {
            continue;
        }
        if (!within(segment.p_vaddr, segment.p_memsz, largest_image) || segment.p_filesz > segment.p_memsz) {
            return SIM_NOT_A_CODE_OBJECT;
        }
        if (segment.p_vaddr + segment.p_memsz > module->image_bytes) {
            module->image_bytes = segment.p_vaddr + segment.p_memsz;
        }
        if (segment.p_flags & PF_X) {
            module->text_start = segment.p_vaddr;
            module->text_bytes = segment.p_memsz & ~3ULL;
        }
    }
    module->image = map_pages(module->image_bytes);
    module->decoded = map_pages(module->text_bytes / 4 * sizeof(sim_instruction *));
    if (!module->image || !module->decoded) {
        return SIM_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < file->header.e_phnum; i++) {
        if (read_segment(file, i, &segment) && segment.p_type == PT_LOAD) {
            memcpy(module->image + segment.p_vaddr, file->bytes + segment.p_offset, segment.p_filesz);
        }
    }
    return SIM_LOADED;
}

static void *copy_section(const elf_file *file, const Elf64_Shdr *section, sim_module *module) {
    void *copy = sim_module_allocate(module, section->sh_size + 1);
    return copy ? memcpy(copy, file->bytes + section->sh_offset, section->sh_size) : NULL;
}

static sim_load_status load_symbols(const elf_file *file, const Elf64_Shdr *section, sim_module *module) {
    Elf64_Shdr strings;
    if (!read_section(file, section->sh_link, &strings) || strings.sh_type != SHT_STRTAB) {
        return SIM_NOT_A_CODE_OBJECT;
    }
    module->symbols = copy_section(file, section, module);
    module->names = copy_section(file, &strings, module);
    module->symbol_count = section->sh_size / sizeof(Elf64_Sym);
    module->name_bytes = strings.sh_size;
    return module->symbols && module->names ? SIM_LOADED : SIM_OUT_OF_MEMORY;
}

static sim_load_status load_notes(const elf_file *file, const Elf64_Shdr *section, sim_module *module) {
    const char *notes = copy_section(file, section, module);
    if (!notes) {
        return SIM_OUT_OF_MEMORY;
    }
    Elf64_Nhdr note;
    for (uint64_t at = 0; within(at, sizeof note, section->sh_size);) {
        memcpy(&note, notes + at, sizeof note);
        uint64_t body = at + sizeof note + (((uint64_t)note.n_namesz + 3) & ~3ULL);
        if (!within(body, note.n_descsz, section->sh_size)) {
            return SIM_NOT_A_CODE_OBJECT;
        }
        at = body + (((uint64_t)note.n_descsz + 3) & ~3ULL);
        if (note.n_type != NOTE_METADATA) {
            continue;
        }
        msgpack_object *grown = realloc(module->notes, (module->note_count + 1) * sizeof *grown);
        if (!grown) {
            return SIM_OUT_OF_MEMORY;
        }
        module->notes = grown;
        if (msgpack_unpack(notes + body, note.n_descsz, NULL, module->zone, &grown[module->note_count]) <= 0) {
            return SIM_NOT_A_CODE_OBJECT;
        }
        module->note_count++;
    }
    return SIM_LOADED;
}

static sim_load_status relocate(const elf_file *file, const Elf64_Shdr *section, sim_module *module) {
    Elf64_Rela entry;
    for (uint64_t at = 0; within(at, sizeof entry, section->sh_size); at += sizeof entry) {
        memcpy(&entry, file->bytes + section->sh_offset + at, sizeof entry);
        uint64_t type = ELF64_R_TYPE(entry.r_info), symbol = ELF64_R_SYM(entry.r_info);
        bool is_64_bit = type == RELOCATION_64 || type == RELOCATION_RELATIVE;
        bool is_32_bit = type == RELOCATION_LOW || type == RELOCATION_HIGH || type == RELOCATION_32;
        size_t bytes = is_64_bit ? 8 : 4;
        if (!(is_64_bit || is_32_bit) || symbol >= module->symbol_count ||
            !within(entry.r_offset, bytes, module->image_bytes)) {
            return SIM_NOT_A_CODE_OBJECT;
        }
        uint64_t value = (uintptr_t)module->image + module->symbols[symbol].st_value + (uint64_t)entry.r_addend;
        value >>= type == RELOCATION_HIGH ? 32 : 0;
        memcpy(module->image + entry.r_offset, &value, bytes);
    }
    return SIM_LOADED;
}

static sim_load_status load_sections(const elf_file *file, sim_module *module) {
    static const struct {
        uint32_t type;
        sim_load_status (*load)(const elf_file *file, const Elf64_Shdr *section, sim_module *module);
    } steps[] = {{SHT_DYNSYM, load_symbols}, {SHT_NOTE, load_notes}, {SHT_RELA, relocate}};
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        for (uint32_t i = 0; i < file->header.e_shnum; i++) {
            Elf64_Shdr section;
            if (!read_section(file, i, &section)) {
                return SIM_NOT_A_CODE_OBJECT;
            }
            bool is_wanted = section.sh_type == steps[step].type && (section.sh_flags & SHF_ALLOC);
            sim_load_status status = is_wanted ? steps[step].load(file, &section, module) : SIM_LOADED;
            if (status != SIM_LOADED) {
                return status;
            }
        }
    }
    return module->symbols ? SIM_LOADED : SIM_NOT_A_CODE_OBJECT;
}

static bool read_header(elf_file *file, sim_error *error) {
    const Elf64_Ehdr *header = &file->header;
    if (!file->bytes || file->size < sizeof *header || strncmp((const char *)file->bytes, ELFMAG, SELFMAG) != 0) {
        sim_set_error(error, "the code object is not an ELF file");
        return false;
    }
    memcpy(&file->header, file->bytes, sizeof *header);
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_AMDGPU ||
        header->e_ident[EI_OSABI] != OS_ABI_HSA) {
        sim_set_error(error, "the code object is an ELF file, but not for amdgcn-amd-amdhsa");
        return false;
    }
    if (header->e_type != ET_DYN) {
        sim_set_error(error, "the code object is not linked; link it with ld.lld -shared");
        return false;
    }
    if (header->e_ident[EI_ABIVERSION] < 1 || header->e_ident[EI_ABIVERSION] > 4) {
        sim_set_error(error, "the code object has version %d, not 3 to 6", header->e_ident[EI_ABIVERSION] + 2);
        return false;
    }
    return true;
}

static sim_load_status load(const elf_file *file, sim_module *module, sim_error *error) {
    if (!check_target(&file->header, module, error)) {
        return SIM_WRONG_TARGET;
    }
    module->zone = msgpack_zone_new(1 << 16);
    sim_load_status status = module->zone ? load_segments(file, module) : SIM_OUT_OF_MEMORY;
    if (status == SIM_LOADED) {
        status = load_sections(file, module);
    }
    if (status != SIM_LOADED) {
        sim_set_error(error, status == SIM_OUT_OF_MEMORY ? "the host has no memory for the code object"
                                                         : "the code object is damaged or cut short");
    }
    return status;
}

sim_load_status sim_module_load(const sim_arch *arch, const void *bytes, size_t size, sim_module **module,
                                sim_error *error) {
    *module = NULL;
    elf_file file = {.bytes = bytes, .size = size ? size : largest_image};
    if (!read_header(&file, error)) {
        return SIM_NOT_A_CODE_OBJECT;
    }
    sim_module *loaded = calloc(1, sizeof *loaded);
    if (!loaded) {
        sim_set_error(error, "the host has no memory for the code object");
        return SIM_OUT_OF_MEMORY;
    }
    loaded->arch = arch;
    sim_load_status status = load(&file, loaded, error);
    if (status == SIM_LOADED) {
        *module = loaded;
    } else {
        sim_module_free(loaded);
    }
    return status;
}

void sim_module_free(sim_module *module) {
    if (!module) {
        return;
    }
    sim_close_disassemblers(module);
    unmap_pages(module->decoded, module->text_bytes / 4 * sizeof(sim_instruction *));
    unmap_pages(module->image, module->image_bytes);
    msgpack_zone_free(module->zone);
    free(module->notes);
    free(module);
}

void *sim_module_allocate(sim_module *module, size_t bytes) {
    enum { ALIGNMENT = 8 };
    char *memory = msgpack_zone_malloc_no_align(module->zone, bytes + ALIGNMENT);
    return memory ? memset(memory + (-(uintptr_t)memory & (ALIGNMENT - 1)), 0, bytes) : NULL;
}

void sim_module_image(const sim_module *module, uint64_t *base, uint64_t *bytes) {
    *base = (uintptr_t)module->image;
    *bytes = module->image_bytes;
}

const Elf64_Sym *sim_find_symbol(const sim_module *module, const char *name, size_t length) {
    for (size_t i = 0; i < module->symbol_count; i++) {
        const Elf64_Sym *symbol = &module->symbols[i];
        if (symbol->st_shndx != SHN_UNDEF && within(symbol->st_name, length, module->name_bytes) &&
            module->names[symbol->st_name + length] == '\0' &&
            memcmp(module->names + symbol->st_name, name, length) == 0 &&
            within(symbol->st_value, symbol->st_size, module->image_bytes)) {
            return symbol;
        }
    }
    return NULL;
}

bool sim_module_global(const sim_module *module, const char *name, uint64_t *address, uint64_t *bytes) {
    const Elf64_Sym *symbol = sim_find_symbol(module, name, strlen(name));
    if (!symbol || ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT) {
        return false;
    }
    *address = (uintptr_t)module->image + symbol->st_value;
    *bytes = symbol->st_size;
    return true;
}
