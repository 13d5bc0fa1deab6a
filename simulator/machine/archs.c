/* ELF machine numbers and generic targets are from LLVM's AMDGPUUsage. The products' figures are nominal, with peak
 * clocks. Most are not checked against data sheets; they set device properties, occupancy and the cycle model. */
#include "machine.h"

#include <string.h>
#include <strings.h>

#define WITH_ECC ":sramecc+:xnack-"

// clang-format off
const sim_arch sim_archs[] = {
/*   name       features   product            generic            family       elf   version    wave CUs  MHz   LDS     L2         GiB  GB/s  VGPRs waves */
    {"gfx900",  ":xnack-", "MI25",            "gfx9-generic",    SIM_GFX9,    0x2c, 9,  0, 0,  64,  64,  1500, 65536,  4 << 20,   16,  484,  256,  10},
    {"gfx902",  ":xnack-", "Vega 11",         "gfx9-generic",    SIM_GFX9,    0x2d, 9,  0, 2,  64,  11,  1250, 65536,  1 << 20,   8,   47,   256,  10},
    {"gfx904",  ":xnack-", "Pro Vega 20",     "gfx9-generic",    SIM_GFX9,    0x2e, 9,  0, 4,  64,  20,  1283, 65536,  1 << 20,   4,   189,  256,  10},
    {"gfx906",  WITH_ECC,  "MI50",            "gfx9-generic",    SIM_GFX9,    0x2f, 9,  0, 6,  64,  60,  1725, 65536,  4 << 20,   32,  1024, 256,  10},
    {"gfx909",  ":xnack-", "Vega 3",          "gfx9-generic",    SIM_GFX9,    0x31, 9,  0, 9,  64,  3,   1100, 65536,  128 << 10, 8,   38,   256,  10},
    {"gfx90c",  ":xnack-", "Vega 8",          "gfx9-generic",    SIM_GFX9,    0x32, 9,  0, 12, 64,  8,   2000, 65536,  1 << 20,   8,   51,   256,  10},
    {"gfx908",  WITH_ECC,  "MI100",           "",                SIM_GFX908,  0x30, 9,  0, 8,  64,  120, 1502, 65536,  8 << 20,   32,  1229, 256,  10},
    {"gfx90a",  WITH_ECC,  "MI210",           "",                SIM_GFX90A,  0x3f, 9,  0, 10, 64,  104, 1700, 65536,  8 << 20,   64,  1638, 512,  8},
    {"gfx942",  WITH_ECC,  "MI300X",          "gfx9-4-generic",  SIM_GFX942,  0x4c, 9,  4, 2,  64,  304, 2100, 65536,  32 << 20,  192, 5300, 512,  8},
    {"gfx950",  WITH_ECC,  "MI355X",          "gfx9-4-generic",  SIM_GFX950,  0x4f, 9,  5, 0,  64,  256, 2400, 163840, 32 << 20,  288, 8000, 512,  8},
    {"gfx1010", ":xnack-", "RX 5700 XT",      "gfx10-1-generic", SIM_GFX10_1, 0x33, 10, 1, 0,  32,  40,  1905, 65536,  4 << 20,   8,   448,  1024, 20},
    {"gfx1011", ":xnack-", "Pro V520",        "gfx10-1-generic", SIM_GFX10_1, 0x34, 10, 1, 1,  32,  36,  1600, 65536,  4 << 20,   8,   512,  1024, 20},
    {"gfx1012", ":xnack-", "RX 5500 XT",      "gfx10-1-generic", SIM_GFX10_1, 0x35, 10, 1, 2,  32,  22,  1845, 65536,  2 << 20,   8,   224,  1024, 20},
    {"gfx1013", ":xnack-", "BC-250",          "gfx10-1-generic", SIM_GFX10_1, 0x42, 10, 1, 3,  32,  24,  2000, 65536,  2 << 20,   16,  448,  1024, 20},
    {"gfx1030", "",        "RX 6900 XT",      "gfx10-3-generic", SIM_GFX10_3, 0x36, 10, 3, 0,  32,  80,  2250, 65536,  4 << 20,   16,  512,  1024, 16},
    {"gfx1031", "",        "RX 6700 XT",      "gfx10-3-generic", SIM_GFX10_3, 0x37, 10, 3, 1,  32,  40,  2581, 65536,  3 << 20,   12,  384,  1024, 16},
    {"gfx1032", "",        "RX 6600 XT",      "gfx10-3-generic", SIM_GFX10_3, 0x38, 10, 3, 2,  32,  32,  2589, 65536,  2 << 20,   8,   256,  1024, 16},
    {"gfx1033", "",        "Van Gogh",        "gfx10-3-generic", SIM_GFX10_3, 0x39, 10, 3, 3,  32,  8,   1600, 65536,  1 << 20,   8,   88,   1024, 16},
    {"gfx1034", "",        "RX 6500 XT",      "gfx10-3-generic", SIM_GFX10_3, 0x3e, 10, 3, 4,  32,  16,  2815, 65536,  1 << 20,   4,   144,  1024, 16},
    {"gfx1035", "",        "680M",            "gfx10-3-generic", SIM_GFX10_3, 0x3d, 10, 3, 5,  32,  12,  2400, 65536,  2 << 20,   8,   102,  1024, 16},
    {"gfx1036", "",        "Raphael",         "gfx10-3-generic", SIM_GFX10_3, 0x45, 10, 3, 6,  32,  2,   2200, 65536,  256 << 10, 8,   83,   1024, 16},
    {"gfx1100", "",        "RX 7900 XTX",     "gfx11-generic",   SIM_GFX11,   0x41, 11, 0, 0,  32,  96,  2500, 65536,  6 << 20,   24,  960,  1536, 16},
    {"gfx1101", "",        "RX 7800 XT",      "gfx11-generic",   SIM_GFX11,   0x46, 11, 0, 1,  32,  60,  2430, 65536,  4 << 20,   16,  624,  1536, 16},
    {"gfx1102", "",        "RX 7600",         "gfx11-generic",   SIM_GFX11,   0x47, 11, 0, 2,  32,  32,  2655, 65536,  2 << 20,   8,   288,  1024, 16},
    {"gfx1103", "",        "780M",            "gfx11-generic",   SIM_GFX11,   0x44, 11, 0, 3,  32,  12,  2700, 65536,  2 << 20,   16,  90,   1024, 16},
    {"gfx1150", "",        "890M",            "gfx11-generic",   SIM_GFX11_5, 0x43, 11, 5, 0,  32,  16,  2900, 65536,  2 << 20,   16,  120,  1024, 16},
    {"gfx1151", "",        "8060S",           "gfx11-generic",   SIM_GFX11_5, 0x4a, 11, 5, 1,  32,  40,  2900, 65536,  2 << 20,   96,  256,  1536, 16},
    {"gfx1152", "",        "860M",            "gfx11-generic",   SIM_GFX11_5, 0x55, 11, 5, 2,  32,  8,   3000, 65536,  1 << 20,   16,  120,  1024, 16},
    {"gfx1153", "",        "820M",            "gfx11-generic",   SIM_GFX11_5, 0x58, 11, 5, 3,  32,  2,   2800, 65536,  1 << 20,   16,  120,  1024, 16},
    {"gfx1200", "",        "RX 9060 XT",      "gfx12-generic",   SIM_GFX12,   0x48, 12, 0, 0,  32,  32,  3130, 65536,  4 << 20,   16,  320,  1536, 16},
    {"gfx1201", "",        "RX 9070 XT",      "gfx12-generic",   SIM_GFX12,   0x4e, 12, 0, 1,  32,  64,  2970, 65536,  8 << 20,   16,  640,  1536, 16},
    {0},
};
// clang-format on

const sim_arch *sim_arch_named(const char *name) {
    size_t length = strcspn(name, ":");
    for (const sim_arch *arch = sim_archs; arch->name; arch++) {
        if (strlen(arch->name) == length && strncasecmp(arch->name, name, length) == 0) {
            return arch;
        }
    }
    return NULL;
}
