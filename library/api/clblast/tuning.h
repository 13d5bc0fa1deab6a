// What the generated tuners call.
#ifndef CROC_CLBLAST_TUNING_H
#define CROC_CLBLAST_TUNING_H

#include <clblast.h>

#include <initializer_list>

using face_parameters = std::unordered_map<std::string, size_t>;

// Sets the parameters of each kernel to those in force.
clblast::StatusCode face_tune(const cl_command_queue *queue, std::initializer_list<const char *> kernels,
                              clblast::Precision precision, face_parameters &parameters);

#endif
