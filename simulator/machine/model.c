#include "wave.h"

sim_run_status sim_estimate(sim_kernel *kernel, const sim_launch *launch, const sim_host *host, bool keep_memory,
                            sim_profile *profile, sim_error *error) {
    (void)kernel, (void)launch, (void)host, (void)keep_memory, (void)profile;
    sim_set_error(error, "this build has no cycle model");
    return SIM_REFUSED;
}

void sim_profile_print(const sim_profile *profile, FILE *stream) {
    fprintf(stream, "kernel=%s\n", profile->kernel);
}
