#include "bound_call.h"

#include "support.h"

void call_begin(bound_call *self, void (*function)(void)) {
    self->function = function;
    self->count = 0;
}

void call_add_value(bound_call *self, ffi_type *type, void *value) {
    self->types[self->count] = type;
    self->values[self->count++] = value;
}

void call_add_words(bound_call *self, const int64_t words[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        self->words[self->count] = words[i];
        call_add_value(self, &ffi_type_sint64, &self->words[self->count]);
    }
}

void call_end(bound_call *self) {
    if (ffi_prep_cif(&self->signature, FFI_DEFAULT_ABI, self->count, &ffi_type_sint, self->types) != FFI_OK) {
        die("libffi cannot make a call of %u arguments", self->count);
    }
}

void call_convert_scalars(bound_call *self, const blas_problem *problem, const blas_pointers *pointers,
                          element_type type) {
    element_write(type, &self->alpha, element_read(problem->compute, pointers->alpha));
    element_write(type, &self->beta, element_read(problem->compute, pointers->beta));
}

int call_make(bound_call *self) {
    ffi_sarg status = 0;
    ffi_call(&self->signature, self->function, &status, self->values);
    return (int)status;
}
