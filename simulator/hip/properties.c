/* What a device says of itself. One table serves hipDeviceGetAttribute and both layouts of hipDeviceProp_t. */
#include "heap.h"

#include <string.h>

enum { NONE = -1, OLD_LAYOUT = 0, NEW_LAYOUT = 1, NAME_BYTES = 256, UUID_BYTES = 16, UUID_OFFSET = 256 };

/* HIP 5's layout, which later versions keep as R0000, and HIP 6's, R0600. */
static const size_t layout_bytes[] = {792, 1472};
static const size_t arch_name_offsets[] = {396, 1160};

/* hipDeviceArch_t: all but funnel shift, the extended barriers, surfaces and dynamic parallelism. */
enum { ARCH_FLAGS = 0x97ff };

typedef struct {
    int attribute; /* hipDeviceAttribute_t, which is the same in every version */
    int offsets[2];
    size_t bytes;
    uint64_t value;
} property;

typedef struct {
    property rows[80]; /* up to the first of no bytes */
} property_table;

int multiprocessors(const device *asked) {
    return (int)(asked->arch->compute_units / (asked->arch->wave_size == 32 ? 2 : 1));
}

static property_table properties_of(const device *asked) {
    const sim_arch *arch = asked->arch;
    uint64_t units = (uint64_t)multiprocessors(asked);
    uint64_t threads = (uint64_t)4 * arch->waves_per_simd * arch->wave_size;
    uint64_t registers = (uint64_t)4 * arch->vgprs_per_simd * arch->wave_size;
    /* Chosen so that the usual 2 x clock x width / 8 gives the product's bandwidth. */
    uint64_t bus_bits = arch->wave_size == 64 ? 4096 : 256;
    uint64_t memory_khz = (uint64_t)arch->memory_gb_per_s * 4000000 / bus_bits;
    bool cooperates = settings.has_cooperative_launch[asked->id];
    return (property_table){{
        {84, {256, 288}, 8, heap_capacity(asked)},            /* totalGlobalMem */
        {74, {264, 296}, 8, arch->lds_bytes},                 /* sharedMemPerBlock */
        {71, {272, 304}, 4, registers},                       /* regsPerBlock */
        {87, {276, 308}, 4, arch->wave_size},                 /* warpSize */
        {58, {712, 312}, 8, INT32_MAX},                       /* memPitch */
        {56, {280, 320}, 4, 1024},                            /* maxThreadsPerBlock */
        {26, {284, 324}, 4, 1024},                            /* maxThreadsDim[0] */
        {27, {288, 328}, 4, 1024},                            /* maxThreadsDim[1] */
        {28, {292, 332}, 4, 1024},                            /* maxThreadsDim[2] */
        {29, {296, 336}, 4, INT32_MAX},                       /* maxGridSize[0] */
        {30, {300, 340}, 4, 65536},                           /* maxGridSize[1] */
        {31, {304, 344}, 4, 65536},                           /* maxGridSize[2] */
        {5, {308, 348}, 4, arch->clock_mhz * UINT64_C(1000)}, /* clockRate */
        {60, {312, 608}, 4, memory_khz},                      /* memoryClockRate */
        {59, {316, 612}, 4, bus_bits},                        /* memoryBusWidth */
        {83, {320, 352}, 8, INT32_MAX},                       /* totalConstMem */
        {23, {328, 360}, 4, arch->major},                     /* major */
        {61, {332, 364}, 4, arch->minor},                     /* minor */
        {81, {720, 368}, 8, 256},                             /* textureAlignment */
        {82, {728, 376}, 8, 256},                             /* texturePitchAlignment */
        {12, {NONE, 384}, 4, 1},                              /* deviceOverlap */
        {63, {336, 388}, 4, units},                           /* multiProcessorCount */
        {3, {388, 400}, 4, 1},                                /* canMapHostMemory */
        {8, {360, 576}, 4, 1},                                /* concurrentKernels */
        {67, {368, 584}, 4, (uint64_t)asked->id + 1},         /* pciBusID */
        {2, {NONE, 600}, 4, 1},                               /* asyncEngineCount */
        {85, {NONE, 604}, 4, 1},                              /* unifiedAddressing */
        {19, {340, 616}, 4, arch->l2_bytes},                  /* l2CacheSize */
        {57, {344, 624}, 4, threads},                         /* maxThreadsPerMultiProcessor */
        {78, {NONE, 628}, 4, 1},                              /* streamPrioritiesSupported */
        {14, {NONE, 632}, 4, 1},                              /* globalL1CacheSupported */
        {20, {NONE, 636}, 4, 1},                              /* localL1CacheSupported */
        {76, {NONE, 640}, 8, arch->lds_bytes},                /* sharedMemPerMultiprocessor */
        {72, {NONE, 648}, 4, registers},                      /* regsPerMultiprocessor */
        {24, {772, 652}, 4, 1},                               /* managedMemory */
        {9, {780, 676}, 4, 1},                                /* concurrentManagedAccess */
        {4, {NONE, 684}, 4, 1},                               /* canUseHostPointerForRegisteredMem */
        {10, {656, 688}, 4, cooperates},                      /* cooperativeLaunch */
        {75, {NONE, 696}, 8, arch->lds_bytes},                /* sharedMemPerBlockOptin */
        {25, {NONE, 712}, 4, threads / 1024},                 /* maxBlocksPerMultiProcessor */
        {90, {NONE, 728}, 4, 1},                              /* hostRegisterSupported */
        {88, {NONE, 744}, 4, 1},                              /* memoryPoolsSupported */
        {10002, {376, 1416}, 8, arch->lds_bytes},             /* maxSharedMemoryPerMultiProcessor */
        {10000, {352, 1424}, 4, 1000000},                     /* clockInstructionRate */
        {NONE, {356, 1428}, 4, ARCH_FLAGS},                   /* arch */
        {NONE, {392, NONE}, 4, arch->major * 100 + arch->minor * 10 + arch->stepping}, /* gcnArch */
        {10015, {NONE, NONE}, 4, units},                                               /* PhysicalMultiProcessorCount */
        {10017, {NONE, NONE}, 4, 100000},                                              /* WallClockRate */
    }};
}

static void write_name(const device *asked, char *name, size_t bytes) {
    snprintf(name, bytes, "%s (simulated)", asked->arch->product);
}

static void write_uuid(const device *asked, char *uuid) {
    char text[UUID_BYTES + 1];
    snprintf(text, sizeof text, "%016x", (unsigned)asked->id + 1);
    memcpy(uuid, text, UUID_BYTES);
}

static hipError_t check_question(const void *answer, int id) {
    return !answer ? hipErrorInvalidValue : device_numbered(id) ? hipSuccess : hipErrorInvalidDevice;
}

static hipError_t write_properties(char *result, int id, int layout) {
    hipError_t status = check_question(result, id);
    if (status) {
        return status;
    }
    const device *asked = &devices[id];
    property_table table = properties_of(asked);
    memset(result, 0, layout_bytes[layout]);
    for (const property *row = table.rows; row->bytes; row++) {
        if (row->offsets[layout] != NONE) {
            memcpy(result + row->offsets[layout], &row->value, row->bytes);
        }
    }
    write_name(asked, result, NAME_BYTES);
    snprintf(result + arch_name_offsets[layout], NAME_BYTES, "%s%s", asked->arch->name, asked->arch->features);
    if (layout == NEW_LAYOUT) {
        write_uuid(asked, result + UUID_OFFSET);
    }
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(void *result, int id) {
    return leave(enter() ? write_properties(result, id, OLD_LAYOUT) : hipErrorNoDevice);
}

hipError_t hipGetDevicePropertiesR0000(void *result, int id) {
    return hipGetDeviceProperties(result, id);
}

hipError_t hipGetDevicePropertiesR0600(void *result, int id) {
    return leave(enter() ? write_properties(result, id, NEW_LAYOUT) : hipErrorNoDevice);
}

static hipError_t read_attribute(int *value, int attribute, const device *asked) {
    enum { LAST_PORTABLE = 91, FIRST_AMD = 10000, LAST_AMD = 10020 };
    property_table table = properties_of(asked);
    if (attribute < 0 || (attribute > LAST_PORTABLE && (attribute < FIRST_AMD || attribute > LAST_AMD))) {
        return hipErrorInvalidValue;
    }
    const property *row = table.rows;
    while (row->bytes && row->attribute != attribute) {
        row++;
    }
    /* What has no row, such as textures, is absent, and reads 0. */
    return give_int(value, row->value < INT32_MAX ? (int)row->value : INT32_MAX);
}

hipError_t hipDeviceGetAttribute(int *value, int attribute, int id) {
    hipError_t status = enter() ? check_question(value, id) : hipErrorNoDevice;
    return leave(status ? status : read_attribute(value, attribute, &devices[id]));
}

hipError_t hipDeviceGetName(char *name, int bytes, int id) {
    hipError_t status = enter() ? check_question(bytes > 0 ? name : NULL, id) : hipErrorNoDevice;
    if (!status) {
        write_name(&devices[id], name, (size_t)bytes);
    }
    return leave(status);
}

hipError_t hipDeviceGetUuid(char *uuid, int id) {
    hipError_t status = enter() ? check_question(uuid, id) : hipErrorNoDevice;
    if (!status) {
        write_uuid(&devices[id], uuid);
    }
    return leave(status);
}

hipError_t hipDeviceGetPCIBusId(char *text, int bytes, int id) {
    hipError_t status = enter() ? check_question(bytes > 0 ? text : NULL, id) : hipErrorNoDevice;
    return leave(status || snprintf(text, (size_t)bytes, "0000:%02x:00.0", (unsigned)id + 1) < bytes
                     ? status
                     : hipErrorInvalidValue);
}

hipError_t hipDeviceTotalMem(size_t *bytes, int id) {
    hipError_t status = enter() ? check_question(bytes, id) : hipErrorNoDevice;
    return leave(status ? status : give(bytes, &(size_t){heap_capacity(&devices[id])}, sizeof *bytes));
}

hipError_t hipDeviceComputeCapability(int *major, int *minor, int id) {
    hipError_t status = enter() ? check_question(major, id) : hipErrorNoDevice;
    status = status ? status : give_int(minor, (int)devices[id].arch->minor);
    return leave(status ? status : give_int(major, (int)devices[id].arch->major));
}
