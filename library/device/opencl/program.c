/* Builds and launches kernels. Each is a program of its own, so that a first call compiles only what it runs. */
#include "binding.h"
#include "kernel_cache.h"
#include "seal.h"
#include "source.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPTIONS_BYTES = 1024, FILE_BYTES = 128 };

typedef struct croc_program {
    croc_function *function;
    const croc_block *block;
    cl_kernel kernel;
    pthread_mutex_t lock; /* a kernel holds its arguments until it is queued */
    struct croc_program *next;
} croc_program;

typedef struct {
    const croc_cl_context *entry;
    const croc_function *function;
    croc_source source;
    char options[OPTIONS_BYTES];
    char file[FILE_BYTES], path[PATH_MAX];
    bool has_cache;
} job;

/* Without the option, OpenCL lets a quotient or a root of floats be off by 2.5 or 3 units in the last place. */
static void choose_options(job *self) {
    cl_device_fp_config abilities = 0;
    croc_cl.get_device_info(self->entry->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof abilities, &abilities, NULL);
    snprintf(self->options, sizeof self->options, "-cl-std=CL1.2 -w%s %s",
             abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             self->function->options ? self->function->options : "");
}

static void choose_file(job *self) {
    static const cl_device_info identity[] = {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    uint64_t key = croc_checksum(0, self->source.text, self->source.bytes);
    key = croc_checksum(key, self->options, strlen(self->options));
    for (size_t i = 0; i < sizeof identity / sizeof *identity; i++) {
        char text[CROC_NAME_BYTES] = "";
        croc_cl.get_device_info(self->entry->id, identity[i], sizeof text - 1, text, NULL);
        key = croc_checksum(key, text, strlen(text));
    }
    snprintf(self->file, sizeof self->file, "opencl-%s-%s-%016" PRIx64, self->function->symbol,
             croc_types[self->function->accumulator].name, key);
    self->has_cache = croc_cache_path(&croc_blas_bundles[CROC_BUNDLE_C], self->file, self->path);
}

static cl_int build(const job *self, cl_program program) {
    return croc_cl.build_program(program, 1, &self->entry->id, self->options, NULL, NULL);
}

static cl_program from_cache(const job *self) {
    size_t bytes = 0;
    unsigned char *binary = self->has_cache ? croc_cache_fetch(self->path, self->file, &bytes) : NULL;
    if (!binary) {
        return NULL;
    }
    const unsigned char *binaries[] = {binary};
    cl_program program =
        croc_cl.program_of_binary(self->entry->context, 1, &self->entry->id, &bytes, binaries, NULL, NULL);
    free(binary);
    if (program && build(self, program)) {
        croc_cl.release_program(program);
        return NULL;
    }
    return program;
}

/* A program lists a binary for each device of its context. */
static void keep(const job *self, cl_program program) {
    enum { MOST = 64 };
    cl_device_id devices[MOST] = {0};
    size_t sizes[MOST] = {0};
    unsigned char *binaries[MOST] = {0};
    size_t list_bytes = 0;
    if (croc_cl.get_program_info(program, CL_PROGRAM_DEVICES, sizeof devices, (void *)devices, &list_bytes) ||
        croc_cl.get_program_info(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL)) {
        return;
    }
    size_t own = 0;
    while (own < MOST - 1 && devices[own] != self->entry->id) {
        own++;
    }
    binaries[own] = sizes[own] ? malloc(sizes[own]) : NULL;
    if (binaries[own] && !croc_cl.get_program_info(program, CL_PROGRAM_BINARIES, list_bytes, (void *)binaries, NULL)) {
        croc_cache_store(self->path, self->file, binaries[own], sizes[own]);
    }
    free(binaries[own]);
}

static croc_result report_build(const job *self, cl_program program, cl_int error) {
    size_t bytes = 0;
    croc_cl.get_build_info(program, self->entry->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log) {
        croc_cl.get_build_info(program, self->entry->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    }
    const char *fault = log ? strstr(log, "error") : NULL;
    fault = fault ? fault : croc_opencl_explain(croc_opencl_note(error));
    croc_opencl_note(error);
    croc_fail(CROC_NO_CATALOG, "cannot compile %s in %s for %s: %.*s. Update the OpenCL driver.",
              self->function->symbol, croc_types[self->function->accumulator].name, self->entry->device->name,
              (int)strcspn(fault, "\n"), fault);
    free(log);
    return CROC_NO_CATALOG;
}

static croc_result from_source(const job *self, cl_program *program) {
    const char *texts[] = {self->source.text};
    cl_int error = CL_SUCCESS;
    *program = croc_cl.program_of_source(self->entry->context, 1, texts, NULL, &error);
    if (error) {
        return croc_driver_check(&croc_opencl_driver, croc_opencl_note(error), "make a program");
    }
    error = build(self, *program);
    if (!error && self->has_cache) {
        keep(self, *program);
    }
    return error ? report_build(self, *program, error) : CROC_OK;
}

/* Leaves `kernel` NULL where the module has none of that name for this type and device. */
static croc_result make_kernel(const croc_cl_context *entry, const croc_function *function, croc_program *made) {
    job self = {entry, function, .has_cache = false};
    if (!croc_source_of(function, &self.source)) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    choose_options(&self);
    choose_file(&self);
    made->block = self.source.block;
    cl_program program = made->block ? from_cache(&self) : NULL;
    croc_result result = program || !made->block ? CROC_OK : from_source(&self, &program);
    free(self.source.text);
    cl_int error = CL_SUCCESS;
    if (program) {
        made->kernel = result ? NULL : croc_cl.create_kernel(program, function->symbol, &error);
        croc_cl.release_program(program);
    }
    return result || error == CL_INVALID_KERNEL_NAME
               ? result
               : croc_driver_check(&croc_opencl_driver, croc_opencl_note(error), "make a kernel");
}

static croc_result cache_module(const croc_cl_context *entry, const croc_function *module) {
    croc_source source;
    if (!croc_source_of(module, &source)) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    free(source.text);
    croc_result result = CROC_OK;
    for (size_t i = 0; i < source.symbol_count && !result; i++) {
        const croc_function function = {.symbol = source.symbols[i],
                                        .threads = module->threads,
                                        .module = module->module,
                                        .accumulator = module->accumulator};
        croc_program made = {0};
        result = make_kernel(entry, &function, &made);
        if (made.kernel) {
            croc_cl.release_kernel(made.kernel);
        }
    }
    return result;
}

croc_result croc_program_load(croc_device *device, croc_function *function) {
    croc_cl_context *entry = device->place.context;
    if (!croc_device_can_accumulate(device, function->accumulator)) {
        return croc_fail(CROC_UNSUITED, "%s has no double precision. Use single precision.", device->name);
    }
    if (!function->symbol) {
        return cache_module(entry, function);
    }
    croc_program *program = calloc(1, sizeof *program);
    if (!program) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    croc_result result = make_kernel(entry, function, program);
    if (!program->kernel) {
        free(program);
        return result ? result : croc_fail(CROC_FAILED, "OpenCL has no kernel %s. Report this.", function->symbol);
    }
    pthread_mutex_init(&program->lock, NULL);
    program->function = function;
    program->next = entry->programs;
    entry->programs = program;
    entry->program_count++;
    function->loaded = program;
    return CROC_OK;
}

void croc_program_drop_all(croc_cl_context *entry) {
    while (entry->programs) {
        croc_program *program = entry->programs;
        entry->programs = program->next;
        entry->program_count--;
        program->function->loaded = NULL;
        croc_cl.release_kernel(program->kernel);
        pthread_mutex_destroy(&program->lock);
        free(program);
    }
}

/* Leaves a distance in place of the field's address. */
static cl_int take_buffer(const croc_field *field, const uint64_t given[], uint64_t words[], cl_mem *buffer) {
    uint64_t *word = &words[field->place / sizeof *words];
    bool is_address = !field->flag_mask || ((const uint8_t *)words)[field->flag_place] & field->flag_mask;
    /* An array that a call does not use may be null. Its base is the word before. */
    if (!is_address || (field->kind == CROC_OFFSET_FIELD ? !given[field->place / sizeof *words - 1] : !*word)) {
        return CL_SUCCESS;
    }
    int64_t distance = 0;
    *buffer = croc_opencl_buffer_at(*word, &distance);
    *word = (uint64_t)distance;
    if (*buffer) {
        return CL_SUCCESS;
    }
    return field->kind == CROC_OFFSET_FIELD ? CL_INVALID_OPERATION : CL_INVALID_MEM_OBJECT;
}

int croc_program_launch(const croc_function *function, uint32_t groups, void *stream, void *arguments, size_t bytes) {
    croc_program *program = function->loaded;
    const croc_block *block = program->block;
    uint64_t words[CROC_MOST_BLOCK_WORDS] = {0};
    memcpy(words, arguments, bytes < block->bytes ? bytes : block->bytes);
    cl_mem buffers[CROC_MOST_ADDRESSES] = {0};
    cl_uint count = 0;
    cl_int error = CL_SUCCESS;
    for (; block->fields[count].kind && !error; count++) {
        error = take_buffer(&block->fields[count], arguments, words, &buffers[count]);
    }
    cl_command_queue commands = NULL;
    int failure = error ? croc_opencl_note(error) : croc_in_order_queue(stream, &commands);
    if (failure) {
        return failure;
    }
    const size_t threads = function->threads;
    const size_t all_threads = threads * groups;
    pthread_mutex_lock(&program->lock);
    error = croc_cl.set_argument(program->kernel, 0, block->bytes, words);
    for (cl_uint i = 0; i < count && !error; i++) {
        error = croc_cl.set_argument(program->kernel, i + 1, sizeof(cl_mem), (const void *)&buffers[i]);
    }
    error =
        error ? error
              : croc_cl.launch(commands, program->kernel, 1, NULL, &all_threads, &threads, 0, NULL, croc_next_event());
    pthread_mutex_unlock(&program->lock);
    return croc_opencl_note(error);
}
