/* What gfxsim's flags ask for. They travel in the environment, so that child processes inherit them. */
#ifndef SIM_SETTINGS_H
#define SIM_SETTINGS_H

#include "machine.h"

#define SETTING_ARCH "GFXSIM_ARCH"
#define SETTING_FAIL "GFXSIM_FAIL"
#define SETTING_BORROW "GFXSIM_BORROW"
#define SETTING_PROFILE "GFXSIM_PROFILE"
#define SETTING_ESTIMATE "GFXSIM_ESTIMATE"
#define SETTING_TRACE "GFXSIM_TRACE"
#define SETTING_EAGER "GFXSIM_EAGER"
#define SETTING_LOCKSTEP "GFXSIM_LOCKSTEP"
#define SETTING_STOP "GFXSIM_STOP"
#define SETTING_MAX_INSTRUCTIONS "GFXSIM_MAX_INSTRUCTIONS"
#define SETTING_TALLY "GFXSIM_TALLY"

enum { MAX_DEVICES = 16, EXIT_FINDINGS = 123 };

typedef enum { FAULT_ALLOC, FAULT_LOAD, FAULT_LAUNCH, FAULT_COOPERATIVE, FAULT_KIND_COUNT } fault_kind;

extern const char *const fault_names[FAULT_KIND_COUNT];

typedef struct {
    uint64_t first, last; /* the calls that fail, counted from 1; 0 for none */
} fault_range;

typedef struct {
    sim_arch archs[MAX_DEVICES];
    char features[MAX_DEVICES][32]; /* archs point into these */
    bool has_cooperative_launch[MAX_DEVICES];
    int device_count;
    const sim_arch *borrowed; /* whose code a fat binary runs if it has none for the device, or NULL */
    fault_range faults[FAULT_KIND_COUNT];
    uint64_t max_instructions;
    bool profile, estimate, trace, eager, lockstep, stop;
    const char *tally; /* a file that grows by a byte with each finding, or NULL */
} sim_settings;

/* On failure there are no devices. */
bool settings_read(sim_settings *settings, sim_error *error);

#endif
