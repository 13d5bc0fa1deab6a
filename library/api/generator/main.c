/* apigen TEMPLATE FILE [NAME=VALUE...] writes a file that follows from the faces' tables. */
#include "template.h"
#include "whole_file.h"

#include <stdlib.h>
#include <string.h>

extern const api_face rocblas_face, rocblas_by_hand_face, rocblas_internal_face, clblast_face, clblast_cpp_face,
    clblast_tuners_face, fortran_face, cblas_face, magma_blas_face, magma_dense_face, magma_sparse_face;

const api_face *const api_faces[] = {&rocblas_face,     &rocblas_by_hand_face, &rocblas_internal_face, &clblast_face,
                                     &clblast_cpp_face, &clblast_tuners_face,  &fortran_face,          &cblas_face,
                                     &magma_blas_face,  &magma_dense_face,     &magma_sparse_face,     NULL};

/* A file that stays as it is keeps its time, so that a change to one face rebuilds no other. */
static bool has_contents(const char *path, const char *text) {
    FILE *file = fopen(path, "r");
    if (!file) {
        return false;
    }
    size_t length = strlen(text);
    char *old = malloc(length + 1);
    bool is_same = old && fread(old, 1, length + 1, file) == length && memcmp(old, text, length) == 0;
    free(old);
    fclose(file);
    return is_same;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        api_reject("usage: apigen TEMPLATE FILE [NAME=VALUE...]");
    }
    api_bind_emitters();
    for (int i = 3; i < argc; i++) {
        char *value = argv[i];
        const char *name = strsep(&value, "=");
        api_bind(name, "%s", value ? value : "");
    }
    char *template = api_read_template(argv[1]);
    char *text = api_expanded(template);
    bool is_written = has_contents(argv[2], text) || croc_write_whole(argv[2], text, strlen(text));
    free(text);
    free(template);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
