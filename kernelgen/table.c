#include "table.h"

#include "seal.h"

#include <msgpack.h>
#include <msgpack/fbuffer.h>
#include <string.h>

static void pack_text(msgpack_packer *packer, const char *text) {
    msgpack_pack_str(packer, strlen(text));
    msgpack_pack_str_body(packer, text, strlen(text));
}

static void pack_pair(msgpack_packer *packer, const char *key, const char *value) {
    pack_text(packer, key);
    pack_text(packer, value);
}

/* Opens a map of the record's fields, with room for `more` pairs. */
static void pack_record(msgpack_packer *packer, const croc_field *fields, const void *record, size_t more) {
    size_t count = 0;
    while (fields[count].key) {
        count++;
    }
    msgpack_pack_map(packer, count + more);
    for (size_t i = 0; i < count; i++) {
        pack_text(packer, fields[i].key);
        msgpack_pack_uint32(packer, *(const uint32_t *)((const char *)record + fields[i].offset));
    }
}

static void pack_table(FILE *out, const logic *file, const built_kernel *built) {
    msgpack_packer packer;
    msgpack_packer_init(&packer, out, msgpack_fbuffer_write);
    msgpack_pack_map(&packer, 8);
    pack_text(&packer, CROC_KEY_VERSION);
    msgpack_pack_uint32(&packer, CROC_TABLE_VERSION);
    pack_pair(&packer, CROC_KEY_TARGET, file->target);
    pack_pair(&packer, CROC_KEY_SOURCE, file->source);
    pack_text(&packer, CROC_KEY_MACHINE);
    pack_record(&packer, croc_machine_fields, &file->machine, 0);
    pack_text(&packer, CROC_KEY_KERNELS);
    msgpack_pack_array(&packer, file->kernel_count);
    for (size_t i = 0; i < file->kernel_count; i++) {
        const kernel_spec *spec = &file->kernels[i].spec;
        const source_kernel *source = &built[i].source;
        pack_record(&packer, croc_kernel_fields, &built[i].traits, source->module ? 6 : 4);
        pack_pair(&packer, CROC_KEY_NAME, spec->name);
        pack_pair(&packer, CROC_KEY_FILE, source->module ? source->module : built[i].module);
        pack_pair(&packer, CROC_KEY_TYPE, croc_types[spec->type].name);
        pack_pair(&packer, CROC_KEY_LAYOUT, croc_layout_names[spec->layout]);
        if (source->module) {
            pack_pair(&packer, CROC_KEY_OPTIONS, source->options);
            pack_text(&packer, CROC_KEY_SHARED_BYTES);
            msgpack_pack_uint32(&packer, source->shared_bytes);
        }
    }
    pack_text(&packer, CROC_KEY_EXACT);
    msgpack_pack_array(&packer, file->exact_count);
    for (size_t i = 0; i < file->exact_count; i++) {
        pack_record(&packer, croc_tuned_fields, &file->exact[i], 0);
    }
    pack_text(&packer, CROC_KEY_WEIGHTS);
    msgpack_pack_array(&packer, file->weight_count);
    for (size_t i = 0; i < file->weight_count; i++) {
        msgpack_pack_int16(&packer, file->weights[i]);
    }
    pack_text(&packer, CROC_KEY_CHECKSUM);
    msgpack_pack_fix_uint64(&packer, 0);
}

bool table_write(const char *path, const logic *file, const built_kernel *built, uint64_t *checksum) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    if (memory) {
        pack_table(memory, file, built);
    }
    FILE *out = memory && close_written(memory, path) ? fopen(path, "wb") : NULL;
    if (out) {
        croc_table_stamp(bytes, size);
        *checksum = croc_table_checksum(bytes, size);
        fwrite(bytes, 1, size, out);
    } else {
        perror(path);
    }
    free(bytes);
    return out && close_written(out, path);
}

static bool lists_maps(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size &&
           value->via.array.ptr->type == MSGPACK_OBJECT_MAP;
}

/* The maps of a list get a line each. msgpack-c bounds the depth. */
static void print_value(const msgpack_object *value, FILE *out) {
    if (lists_maps(value)) {
        for (uint32_t i = 0; i < value->via.array.size; i++) {
            fputs("\n  - ", out);
            print_value(&value->via.array.ptr[i], out);
        }
    } else if (value->type == MSGPACK_OBJECT_MAP) {
        fputc('{', out);
        for (uint32_t i = 0; i < value->via.map.size; i++) {
            fputs(i ? ", " : "", out);
            print_value(&value->via.map.ptr[i].key, out);
            fputs(": ", out);
            print_value(&value->via.map.ptr[i].val, out);
        }
        fputc('}', out);
    } else if (value->type == MSGPACK_OBJECT_STR) {
        fwrite(value->via.str.ptr, 1, value->via.str.size, out);
    } else {
        msgpack_object_print(out, *value);
    }
}

static bool print_table(const char *bytes, size_t size, FILE *out) {
    msgpack_unpacked table;
    msgpack_unpacked_init(&table);
    size_t used = 0;
    bool valid = msgpack_unpack_next(&table, bytes, size, &used) == MSGPACK_UNPACK_SUCCESS && used == size &&
                 table.data.type == MSGPACK_OBJECT_MAP;
    for (uint32_t i = 0; valid && i < table.data.via.map.size; i++) {
        const msgpack_object_kv *pair = &table.data.via.map.ptr[i];
        print_value(&pair->key, out);
        fputs(lists_maps(&pair->val) ? ":" : ": ", out);
        print_value(&pair->val, out);
        fputc('\n', out);
    }
    msgpack_unpacked_destroy(&table);
    return valid;
}

bool table_print_yaml(const char *path, FILE *out) {
    static char bytes[CROC_TABLE_MAX_BYTES];
    FILE *in = fopen(path, "rb");
    if (!in) {
        perror(path);
        return false;
    }
    size_t size = fread(bytes, 1, sizeof bytes, in);
    fclose(in);
    if (!print_table(bytes, size, out)) {
        fprintf(stderr, "%s: not a whole solution table of at most %d bytes\n", path, CROC_TABLE_MAX_BYTES);
        return false;
    }
    return true;
}
