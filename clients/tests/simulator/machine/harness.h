// Runs kernels on the machine, with memory and findings that a test can look at.
#ifndef SIM_TEST_HARNESS_H
#define SIM_TEST_HARNESS_H

extern "C" {
#include "machine.h"
}

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

inline std::string read_file(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

// The builds of the test kernels: an architecture, with "w64" after it for RDNA's wave64.
inline std::vector<std::string> variants() {
    std::istringstream words(SIM_TEST_VARIANTS);
    return {std::istream_iterator<std::string>(words), {}};
}

inline bool is_built(const char *arch) {
    return std::strstr(SIM_TEST_VARIANTS, arch) != nullptr;
}

struct Finding {
    sim_finding_kind kind;
    int32_t lane;
    std::string instruction, detail;
};

inline std::ostream &operator<<(std::ostream &stream, const Finding &finding) {
    return stream << sim_finding_kind_name(finding.kind) << " at `" << finding.instruction << "`: " << finding.detail;
}

class Device {
  public:
    Device(const std::string &variant, const std::string &code)
        : arch(sim_arch_named(variant.substr(0, variant.find('w')).c_str())) {
        if (sim_module_load(arch, code.data(), code.size(), &module, &error) != SIM_LOADED) {
            throw std::runtime_error(error.text);
        }
    }
    Device(const Device &) = delete;
    Device &operator=(const Device &) = delete;
    ~Device() {
        sim_module_free(module);
    }

    static std::string compiled(const std::string &source, const std::string &variant) {
        return read_file(std::string(SIM_TEST_KERNELS "/") + source + "-" + variant + ".co");
    }

    // Makes the vector's elements an allocation.
    template <typename T> uint64_t share(std::vector<T> &values) {
        allocations.push_back({reinterpret_cast<uintptr_t>(values.data()), values.size() * sizeof(T)});
        return allocations.back().base;
    }

    sim_kernel *kernel(const std::string &name) const {
        sim_kernel *found = sim_module_kernel(module, name.c_str());
        if (!found) {
            throw std::runtime_error("no kernel " + name);
        }
        return found;
    }

    static sim_launch launch(uint32_t groups, uint32_t group_size, const std::vector<uint64_t> &arguments) {
        return {{groups * group_size, 1, 1}, {group_size, 1, 1}, 0,     arguments.data(),
                arguments.size() * 8,        1U << 22,           false, false};
    }

    sim_run_status run(const std::string &name, uint32_t groups, uint32_t group_size,
                       const std::vector<uint64_t> &arguments = {}) {
        sim_launch shape = launch(groups, group_size, arguments);
        return sim_run(kernel(name), &shape, &host, &error);
    }

    // Returns the findings so far as text, and forgets them.
    std::string take_findings() {
        std::ostringstream text;
        for (const Finding &finding : findings) {
            text << finding << "\n";
        }
        findings.clear();
        return text.str();
    }

    const sim_arch *arch;
    sim_module *module = nullptr;
    sim_error error{};
    std::vector<Finding> findings;
    std::vector<sim_allocation> allocations;
    const sim_host host{find_allocation, report, this};

  private:
    static bool find_allocation(void *context, uint64_t address, sim_allocation *found) {
        for (const sim_allocation &allocation : static_cast<Device *>(context)->allocations) {
            if (address - allocation.base < allocation.bytes) {
                *found = allocation;
                return true;
            }
        }
        return false;
    }

    static void report(void *context, const sim_finding *finding) {
        static_cast<Device *>(context)->findings.push_back(
            {finding->kind, finding->lane, finding->instruction, finding->detail});
    }
};

#endif
