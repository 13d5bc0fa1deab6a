#include "settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_COMPUTE_UNITS = 1024 };

const char *const fault_names[FAULT_KIND_COUNT] = {"alloc", "load", "launch", "cooperative"};

/* Reads a positive number that `suffix`, and nothing else, follows. */
static bool read_count(const char *text, const char *suffix, uint64_t *count) {
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && errno == 0 && *count > 0 && strcmp(end, suffix) == 0;
}

static bool read_feature(const char *word, sim_arch *arch, char *features, bool *has_cooperative_launch) {
    if (strcasecmp(word, "cooperative+") == 0 || strcasecmp(word, "cooperative-") == 0) {
        *has_cooperative_launch = strchr(word, '+') != NULL;
        return true;
    }
    uint64_t units = 0;
    if (strncasecmp(word, "cus=", 4) == 0) {
        bool valid = read_count(word + 4, "", &units) && units <= MAX_COMPUTE_UNITS;
        arch->compute_units = (uint32_t)units;
        return valid && (arch->wave_size == 64 || units % 2 == 0);
    }
    size_t sign = strlen(word) - 1;
    for (char *colon = strchr(features, ':'); colon; colon = strchr(colon + 1, ':')) {
        if (strchr("+-", word[sign]) && strcspn(colon + 1, "+-") == sign && strncasecmp(colon + 1, word, sign) == 0) {
            colon[1 + sign] = word[sign];
            return true;
        }
    }
    return false;
}

static bool read_device(char *entry, sim_settings *settings, sim_error *error) {
    const sim_arch *known = sim_arch_named(entry);
    if (!known) {
        snprintf(error->text, sizeof error->text, "'%s' is not an architecture; gfxsim --list prints them", entry);
        return false;
    }
    if (settings->device_count == MAX_DEVICES) {
        snprintf(error->text, sizeof error->text, "there can be at most %d devices", MAX_DEVICES);
        return false;
    }
    sim_arch *arch = &settings->archs[settings->device_count];
    bool *has_cooperative_launch = &settings->has_cooperative_launch[settings->device_count];
    char *features = settings->features[settings->device_count++];
    *arch = *known;
    /* HIP offers it where Linux's kfd_gws_init sets up GWS, which today is on every family but this one. */
    *has_cooperative_launch = known->family != SIM_GFX10_1;
    snprintf(features, sizeof settings->features[0], "%s", known->features);
    arch->features = features;
    char *rest = NULL;
    strtok_r(entry, ":", &rest);
    for (char *word = strtok_r(NULL, ":", &rest); word; word = strtok_r(NULL, ":", &rest)) {
        if (!read_feature(word, arch, features, has_cooperative_launch)) {
            snprintf(error->text, sizeof error->text,
                     "%s has no setting '%s'; it takes%s%s cooperative+, cooperative-, cus=N, with N%s from 1 to %d",
                     known->name, word, strstr(features, "sramecc") ? " sramecc+, sramecc-," : "",
                     strstr(features, "xnack") ? " xnack+, xnack-," : "", arch->wave_size == 64 ? "" : " even and",
                     MAX_COMPUTE_UNITS);
            return false;
        }
    }
    return true;
}

static bool read_fault(char *entry, sim_settings *settings, sim_error *error) {
    size_t length = strcspn(entry, ":");
    for (int kind = 0; kind < FAULT_KIND_COUNT && entry[length] == ':'; kind++) {
        if (strlen(fault_names[kind]) != length || strncasecmp(entry, fault_names[kind], length) != 0) {
            continue;
        }
        fault_range *range = &settings->faults[kind];
        if (range->first) {
            snprintf(error->text, sizeof error->text, "--fail names %s twice", fault_names[kind]);
            return false;
        }
        bool onwards = read_count(entry + length + 1, "+", &range->first);
        if (onwards || read_count(entry + length + 1, "", &range->first)) {
            range->last = onwards ? UINT64_MAX : range->first;
            return true;
        }
    }
    snprintf(error->text, sizeof error->text,
             "--fail takes alloc:N, load:N, launch:N or cooperative:N, with N from 1 and an optional +, not '%s'",
             entry);
    return false;
}

static bool read_list(const char *text, bool (*read_entry)(char *, sim_settings *, sim_error *), sim_settings *settings,
                      sim_error *error) {
    char list[1024];
    if (snprintf(list, sizeof list, "%s", text ? text : "") >= (int)sizeof list) {
        snprintf(error->text, sizeof error->text, "a list may have at most %zu characters", sizeof list - 1);
        return false;
    }
    char *rest = NULL;
    for (char *entry = strtok_r(list, ",; ", &rest); entry; entry = strtok_r(NULL, ",; ", &rest)) {
        if (!read_entry(entry, settings, error)) {
            return false;
        }
    }
    return true;
}

static bool read_devices(sim_settings *settings, sim_error *error) {
    const char *list = getenv(SETTING_ARCH);
    if (list && strcasecmp(list, "none") == 0) {
        return true;
    }
    if (!read_list(list, read_device, settings, error)) {
        return false;
    }
    snprintf(error->text, sizeof error->text, "no architecture is chosen; run gfxsim --arch gfx942 -- PROGRAM");
    return settings->device_count > 0;
}

static bool read_limit(sim_settings *settings, sim_error *error) {
    const char *limit = getenv(SETTING_MAX_INSTRUCTIONS);
    if (limit && !read_count(limit, "", &settings->max_instructions)) {
        snprintf(error->text, sizeof error->text, "--max-instructions takes a positive number, not '%s'", limit);
        return false;
    }
    return true;
}

static bool read_borrowed(sim_settings *settings, sim_error *error) {
    const char *name = getenv(SETTING_BORROW);
    settings->borrowed = name ? sim_arch_named(name) : NULL;
    snprintf(error->text, sizeof error->text, "--borrow takes an architecture; gfxsim --list prints them");
    return !name || settings->borrowed;
}

bool settings_read(sim_settings *settings, sim_error *error) {
    *settings = (sim_settings){.profile = getenv(SETTING_PROFILE) != NULL,
                               .estimate = getenv(SETTING_ESTIMATE) != NULL,
                               .trace = getenv(SETTING_TRACE) != NULL,
                               .eager = getenv(SETTING_EAGER) != NULL,
                               .lockstep = getenv(SETTING_LOCKSTEP) != NULL,
                               .stop = getenv(SETTING_STOP) != NULL,
                               .tally = getenv(SETTING_TALLY)};
    if (read_devices(settings, error) && read_list(getenv(SETTING_FAIL), read_fault, settings, error) &&
        read_limit(settings, error) && read_borrowed(settings, error)) {
        return true;
    }
    settings->device_count = 0;
    return false;
}
