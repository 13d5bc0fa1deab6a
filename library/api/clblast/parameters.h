/* The tuning parameters of CLBlast's kernels. They are kept and given back, but the kernels here are others. */
#ifndef CROC_CLBLAST_PARAMETERS_H
#define CROC_CLBLAST_PARAMETERS_H

#include <clblast_c.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FACE_MOST_PARAMETERS = 16 };

typedef struct {
    const char *name;
    struct {
        const char *name; /* NULL after the last */
        size_t value;
    } parameters[FACE_MOST_PARAMETERS + 1];
} face_kernel;

/* The latest override, or else the presets. */
CLBlastStatusCode face_retrieve(cl_device_id device, const char *name, CLBlastPrecision precision, face_kernel *kernel);

/* The same for the queue's device, in place of a tuner's result. */
CLBlastStatusCode face_retrieve_untuned(const cl_command_queue *queue, const char *name, CLBlastPrecision precision,
                                        face_kernel *kernel);

#ifdef __cplusplus
}
#endif
#endif
