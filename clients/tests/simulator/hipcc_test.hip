// Built by hipcc against HIP's own headers, so it holds the simulator's types and numbers against the real ones.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstring>

#define EXPECT(condition) expect(condition, #condition)
#define OK(call) expect((call) == hipSuccess, #call)

static int failures;

static void expect(bool holds, const char *text) {
    if (!holds) {
        std::printf("failed: %s\n", text);
        failures++;
    }
}

__constant__ int scale;
__device__ int launches;
__managed__ int shared_launches = 100;

struct range {
    short first;
    double step;
};

template <typename T> __global__ void sum(T *total, range terms) {
    extern __shared__ int parts[];
    parts[threadIdx.x] = scale * int(terms.first + terms.step * (blockIdx.x * blockDim.x + threadIdx.x));
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            parts[threadIdx.x] += parts[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        atomicAdd(total, T(parts[0]));
        if (blockIdx.x == 0) {
            launches++;
            shared_launches++;
        }
    }
}

static void check_properties(int device, const char *name, int warp_size) {
    hipDeviceProp_t properties;
    OK(hipGetDeviceProperties(&properties, device));
    EXPECT(std::strcmp(properties.gcnArchName, name) == 0);
    EXPECT(properties.warpSize == warp_size && properties.sharedMemPerBlock == 65536);
    EXPECT(properties.maxThreadsDim[2] == 1024 && properties.arch.hasDoubles && !properties.arch.hasFunnelShift);
    int units = 0;
    OK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, device));
    EXPECT(units > 0 && units == properties.multiProcessorCount);
    int cooperates = 0;
    OK(hipDeviceGetAttribute(&cooperates, hipDeviceAttributeCooperativeLaunch, device));
    EXPECT(cooperates == 1 && properties.cooperativeLaunch == 1 && properties.cooperativeMultiDeviceLaunch == 0);
    EXPECT(std::strcmp(hipGetErrorName(hipErrorCooperativeLaunchTooLarge), "hipErrorCooperativeLaunchTooLarge") == 0);
}

static void check_kernels(int device) {
    OK(hipSetDevice(device));
    int factor = device + 2;
    OK(hipMemcpyToSymbol(HIP_SYMBOL(scale), &factor, sizeof factor));
    unsigned *total = nullptr;
    OK(hipMallocManaged(&total, sizeof *total));
    *total = 0;
    hipStream_t stream;
    OK(hipStreamCreate(&stream));
    range terms = {1, 1.0};
    sum<<<4, 128, 128 * sizeof(int), stream>>>(total, terms);
    OK(hipGetLastError());

    hipGraph_t graph;
    hipGraphNode_t node;
    hipGraphExec_t executable;
    void *arguments[] = {&total, &terms};
    hipKernelNodeParams kernel = {};
    kernel.func = reinterpret_cast<void *>(sum<unsigned>);
    kernel.gridDim = dim3(2);
    kernel.blockDim = dim3(256);
    kernel.sharedMemBytes = 256 * sizeof(int);
    kernel.kernelParams = arguments;
    OK(hipGraphCreate(&graph, 0));
    OK(hipGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
    OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    OK(hipGraphLaunch(executable, stream));

    int count = 0;
    OK(hipMemcpyFromSymbol(&count, HIP_SYMBOL(launches), sizeof count));
    EXPECT(count == 2 && *total == unsigned(factor) * 512 * 513);
    hipFuncAttributes attributes;
    OK(hipFuncGetAttributes(&attributes, kernel.func));
    EXPECT(attributes.maxThreadsPerBlock == 1024 && attributes.sharedSizeBytes == 0);
    int groups = 0;
    int size = 0;
    OK(hipOccupancyMaxPotentialBlockSize(&groups, &size, sum<unsigned>));
    EXPECT(groups > 0 && size == 1024);
    OK(hipFree(total));
}

// Runs under gfxsim --arch gfx90a,gfx1030,gfx1100, and has no code for the last.
int main() {
    check_properties(0, "gfx90a:sramecc+:xnack-", 64);
    check_properties(1, "gfx1030", 32);
    check_kernels(0);
    check_kernels(1);
    EXPECT(shared_launches == 104);
    OK(hipSetDevice(2));
    sum<int><<<1, 1>>>(nullptr, {});
    EXPECT(hipGetLastError() == hipErrorNoBinaryForGpu);
    return failures > 0;
}
