/* Findings and errors, as text. */
#include "wave.h"

#include <inttypes.h>
#include <stdarg.h>

static const struct {
    const char *name;
    bool is_fatal;
} kinds[SIM_FINDING_KIND_COUNT] = {
    [SIM_OUT_OF_BOUNDS] = {"out-of-bounds", true},
    [SIM_MISSING_WAIT] = {"missing-wait", false},
    [SIM_HAZARD] = {"hazard", false},
    [SIM_LDS_RACE] = {"lds-race", false},
    [SIM_GARBAGE] = {"garbage", false},
    [SIM_BEYOND_DESCRIPTOR] = {"beyond-descriptor", false},
    [SIM_UNKNOWN_INSTRUCTION] = {"unknown-instruction", true},
    [SIM_TRAP] = {"trap", true},
};

const char *sim_finding_kind_name(sim_finding_kind kind) {
    return kinds[kind].name;
}

void sim_finding_print(const sim_finding *finding, FILE *stream) {
    char lane[24] = "all lanes";
    if (finding->lane >= 0) {
        snprintf(lane, sizeof lane, "lane %d", finding->lane);
    }
    fprintf(stream,
            "gfxsim: %s: %s\n"
            "    at 0x%" PRIx64 ": %s\n"
            "    in %s, workgroup (%u, %u, %u), wave %u, %s\n",
            kinds[finding->kind].name, finding->detail, finding->address, finding->instruction, finding->kernel,
            finding->group[0], finding->group[1], finding->group[2], finding->wave, lane);
}

void sim_report(sim_wave *wave, sim_finding_kind kind, int32_t lane, const char *format, ...) {
    sim_group *group = wave->group;
    sim_instruction *instruction = wave->current;
    if (kinds[kind].is_fatal) {
        group->has_faulted = true;
        wave->state = WAVE_ENDED;
    }
    if (instruction->reported & 1U << kind) {
        return;
    }
    instruction->reported |= (uint8_t)(1U << kind);
    char detail[SIM_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    sim_finding finding = {.kind = kind,
                           .kernel = group->kernel->info.name,
                           .address = instruction->address,
                           .instruction = instruction->text,
                           .group = {group->id[0], group->id[1], group->id[2]},
                           .wave = wave->index,
                           .lane = lane,
                           .detail = detail};
    group->host->report(group->host->context, &finding);
}

void sim_set_error(sim_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error) {
        vsnprintf(error->text, sizeof error->text, format, arguments);
    }
    va_end(arguments);
}

sim_register_name sim_name_register(uint32_t reg) {
    static const struct {
        const char *name;
        uint32_t first;
        bool is_numbered;
    } files[] = {{"xnack_mask", REG_XNACK_MASK, false},
                 {"flat_scratch", REG_FLAT_SCRATCH, false},
                 {"scc", REG_SCC, false},
                 {"exec", REG_EXEC, false},
                 {"m0", REG_M0, false},
                 {"ttmp", REG_TTMP, true},
                 {"vcc", REG_VCC, false},
                 {"s", REG_SGPR, true},
                 {"a", REG_AGPR, true},
                 {"v", 0, true}};
    size_t file = 0;
    while (reg < files[file].first) {
        file++;
    }
    sim_register_name name;
    if (files[file].is_numbered) {
        snprintf(name.text, sizeof name.text, "%s%u", files[file].name, reg - files[file].first);
    } else {
        snprintf(name.text, sizeof name.text, "%s", files[file].name);
    }
    return name;
}
