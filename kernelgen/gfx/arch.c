#include "arch.h"

#include <stddef.h>
#include <string.h>

/* Sources: the "Buffer Resource" and "Data Dependency Resolution" sections of AMD's ISA manuals, and LLVM's
 * AMDGPUUsage ("Initial Kernel Execution State"). The padding words, s_nop and s_code_end, are those that clang
 * emits, and so are gfx11's 15 user SGPRs: some of its chips start a wave32 wrongly with fewer than 16 in all. */
static const encoding gfx9 = {64, 0x00020000, 2, false, false, true, true, 15, 0xbf800000, 4};
static const encoding gfx10 = {32, 0x31014000, 2, false, false, false, true, 63, 0xbf9f0000, 1};
static const encoding gfx11 = {32, 0x31004000, 15, false, false, false, true, 63, 0xbf9f0000, 1};
static const encoding gfx12 = {32, 0x31004000, 2, true, true, false, false, 63, 0xbf9f0000, 1};

enum { KIB = 1024 };

/* Sources: each manual's "Data Share" chapter, and AMD's CDNA 3 and CDNA 4 white papers for the XCDs. The
 * cache rates only guide the selector, and are as the simulator's cycle model shows them. */
static const family vega = {VEGA, &gfx9, 10, 64 * KIB, 64 * KIB, 32, 1, 16, 1, false, false};
static const family vega20 = {VEGA20, &gfx9, 10, 64 * KIB, 64 * KIB, 32, 1, 17, 1, false, false};
static const family cdna1 = {CDNA1, &gfx9, 10, 64 * KIB, 64 * KIB, 32, 1, 17, 1, false, false};
static const family cdna2 = {CDNA2, &gfx9, 8, 64 * KIB, 64 * KIB, 32, 1, 39, 1, true, false};
static const family cdna3 = {CDNA3, &gfx9, 8, 64 * KIB, 64 * KIB, 32, 1, 53, 8, true, false};
static const family cdna4 = {CDNA4, &gfx9, 8, 160 * KIB, 160 * KIB, 64, 1, 64, 8, true, true};
static const family rdna1 = {RDNA1, &gfx10, 20, 64 * KIB, 128 * KIB, 32, 2, 32, 1, false, false};
static const family rdna1_dot = {RDNA1_DOT, &gfx10, 20, 64 * KIB, 128 * KIB, 32, 2, 32, 1, false, false};
static const family rdna2 = {RDNA2, &gfx10, 16, 64 * KIB, 128 * KIB, 32, 2, 25, 1, false, false};
static const family rdna3 = {RDNA3, &gfx11, 16, 64 * KIB, 128 * KIB, 32, 2, 56, 1, false, false};
static const family rdna4 = {RDNA4, &gfx12, 16, 64 * KIB, 128 * KIB, 32, 2, 52, 1, false, false};

/* The register files are those behind the occupancy that clang reports for each chip. */
static const chip chips[] = {
    {"gfx900", &vega, 256, 4},        {"gfx902", &vega, 256, 4},     {"gfx904", &vega, 256, 4},
    {"gfx906", &vega20, 256, 4},      {"gfx908", &cdna1, 256, 4},    {"gfx909", &vega, 256, 4},
    {"gfx90a", &cdna2, 512, 8},       {"gfx90c", &vega, 256, 4},     {"gfx942", &cdna3, 512, 8},
    {"gfx950", &cdna4, 512, 8},       {"gfx1010", &rdna1, 1024, 8},  {"gfx1011", &rdna1_dot, 1024, 8},
    {"gfx1012", &rdna1_dot, 1024, 8}, {"gfx1013", &rdna1, 1024, 8},  {"gfx1030", &rdna2, 1024, 16},
    {"gfx1031", &rdna2, 1024, 16},    {"gfx1032", &rdna2, 1024, 16}, {"gfx1033", &rdna2, 1024, 16},
    {"gfx1034", &rdna2, 1024, 16},    {"gfx1035", &rdna2, 1024, 16}, {"gfx1036", &rdna2, 1024, 16},
    {"gfx1100", &rdna3, 1536, 24},    {"gfx1101", &rdna3, 1536, 24}, {"gfx1102", &rdna3, 1024, 16},
    {"gfx1103", &rdna3, 1024, 16},    {"gfx1150", &rdna3, 1024, 16}, {"gfx1151", &rdna3, 1536, 24},
    {"gfx1152", &rdna3, 1024, 16},    {"gfx1153", &rdna3, 1024, 16}, {"gfx1200", &rdna4, 1536, 24},
    {"gfx1201", &rdna4, 1536, 24},
};

const chip *chip_named(const char *name) {
    for (size_t i = 0; i < sizeof chips / sizeof chips[0]; i++) {
        if (strcmp(chips[i].name, name) == 0) {
            return &chips[i];
        }
    }
    return NULL;
}
