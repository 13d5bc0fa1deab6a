// Launches whose workgroups wait for one another.
#include "assembly.h"
#include "kernels/grid_barrier.h"

#include <numeric>

namespace {

class GridBarrier {
  public:
    GridBarrier(const std::string &variant, uint32_t groups, uint32_t flaws = 0)
        : device(variant, Device::compiled("grid_barrier", variant)), arrivals(1), slots(size_t{2} * groups),
          results(size_t{groups} * GRID_BARRIER_GROUP_SIZE),
          arguments{arrivals.data(), slots.data(), results.data(), groups, flaws},
          launch(Device::launch(groups, GRID_BARRIER_GROUP_SIZE, {})) {
        device.share(arrivals);
        device.share(slots);
        device.share(results);
        launch.arguments = &arguments;
        launch.argument_bytes = sizeof arguments;
        launch.is_cooperative = true;
    }

    sim_run_status run() {
        return sim_run(device.kernel("cross_grid_barrier"), &launch, &device.host, &device.error);
    }

    bool is_right() const {
        std::vector<uint32_t> values(arguments.groups), expected;
        std::iota(values.begin(), values.end(), 0);
        for (int round = 0; round < GRID_BARRIER_ROUNDS; round++) {
            uint32_t sum = std::accumulate(values.begin(), values.end(), 0U);
            for (uint32_t &value : values) {
                value = 3 * value + sum;
            }
        }
        for (uint32_t value : values) {
            expected.insert(expected.end(), GRID_BARRIER_GROUP_SIZE, value);
        }
        return results == expected && arrivals[0] == GRID_BARRIER_ROUNDS * arguments.groups;
    }

    Device device;
    std::vector<uint32_t> arrivals, slots, results;
    grid_barrier arguments;
    sim_launch launch;
};

TEST(Cooperation, WorkgroupsMeetOnEveryFamily) {
    for (const std::string &variant : variants()) {
        for (bool is_lockstep : {false, true}) {
            GridBarrier test(variant, 7);
            test.launch.is_lockstep = is_lockstep;
            EXPECT_EQ(test.run(), SIM_RAN) << variant;
            EXPECT_EQ(test.device.take_findings(), "") << variant;
            EXPECT_TRUE(test.is_right()) << variant;
        }
    }
}

TEST(Cooperation, TakesAnyNumberOfWorkgroups) {
    for (uint32_t groups : {1U, 100U, 2U, 70U}) {
        GridBarrier test("gfx942", groups);
        EXPECT_EQ(test.run(), SIM_RAN);
        EXPECT_TRUE(test.is_right()) << groups;
    }
}

TEST(Cooperation, SleepingCostsFewInstructionsAndSpinningStillEnds) {
    GridBarrier sleeping("gfx942", 4), spinning("gfx942", 4, GRID_BARRIER_SPINS);
    sleeping.launch.instruction_limit = 1000;
    for (GridBarrier *test : {&sleeping, &spinning}) {
        EXPECT_EQ(test->run(), SIM_RAN);
        EXPECT_TRUE(test->is_right());
    }
}

TEST(Cooperation, AWorkgroupRunsAheadAsFarAsItMay) {
    GridBarrier test("gfx942", 2, GRID_BARRIER_REUSES_SLOTS);
    EXPECT_EQ(test.run(), SIM_RAN);
    EXPECT_FALSE(test.is_right());
}

TEST(Cooperation, KeepsTheChecksOn) {
    GridBarrier racing("gfx942", 3, GRID_BARRIER_LACKS_LOCAL_BARRIER), straying("gfx942", 3);
    racing.run();
    ASSERT_FALSE(racing.device.findings.empty());
    EXPECT_EQ(racing.device.findings[0].kind, SIM_LDS_RACE);
    straying.device.allocations.back().bytes--;
    EXPECT_EQ(straying.run(), SIM_FAULTED);
    ASSERT_EQ(straying.device.findings.size(), 1U);
    EXPECT_EQ(straying.device.findings[0].kind, SIM_OUT_OF_BOUNDS);
}

TEST(Cooperation, ReportsAWaitThatCannotEnd) {
    for (bool is_modelled : {false, true}) {
        GridBarrier test("gfx942", 3, GRID_BARRIER_AWAITS_ONE_TOO_MANY);
        Device &device = test.device;
        sim_profile profile;
        test.launch.instruction_limit = 0;
        EXPECT_EQ(is_modelled ? sim_estimate(device.kernel("cross_grid_barrier"), &test.launch, &device.host, false,
                                             &profile, &device.error)
                              : test.run(),
                  SIM_FAULTED);
        ASSERT_EQ(device.findings.size(), 1U);
        EXPECT_EQ(device.findings[0].kind, SIM_TRAP);
        EXPECT_EQ(device.findings[0].instruction, "s_sleep 1");
    }
}

TEST(Cooperation, TheModelRunsTheWholeLaunchOnce) {
    for (uint32_t groups : {1U, 2U, 3U, 9U}) {
        GridBarrier test("gfx942", groups);
        Device &device = test.device;
        sim_profile profile;
        ASSERT_EQ(sim_estimate(device.kernel("cross_grid_barrier"), &test.launch, &device.host, true, &profile,
                               &device.error),
                  SIM_RAN);
        EXPECT_TRUE(test.is_right());
        EXPECT_EQ(profile.groups, groups);
        EXPECT_GT(profile.memory_bytes, 0);
        EXPECT_GT(profile.stalls[SIM_STALL_BARRIER], 0);
    }
}

// In each of three turns, a workgroup appends its number, which is in s2, to a log.
TEST(Cooperation, TheOrderOfTurnsChanges) {
    constexpr uint32_t groups = 8;
    const std::string draw = "global_atomic_add v1, v0, v2, s[4:5] sc0; s_waitcnt 0; v_lshlrev_b32 v1, 2, v1;"
                             "global_store_dword v1, v3, s[4:5] offset:4; s_sleep 1;";
    Device device("gfx942", assemble("gfx942", {"v_mov_b32 v2, 1; v_mov_b32 v3, s2;" + draw + draw + draw}));
    std::vector<uint32_t> log(1 + 3 * groups);
    const std::vector<uint64_t> arguments = {device.share(log)};
    sim_launch launch = Device::launch(groups, 1, arguments);
    launch.is_cooperative = true;
    ASSERT_EQ(sim_run(device.kernel("k0"), &launch, &device.host, &device.error), SIM_RAN);
    auto round = [&](size_t index) {
        return std::vector<uint32_t>(&log[1 + index * groups], &log[index * groups] + 1 + groups);
    };
    EXPECT_EQ(round(0), (std::vector<uint32_t>{7, 6, 5, 4, 3, 2, 1, 0}));
    EXPECT_NE(round(1), round(0));
    EXPECT_NE(round(2), round(1));
}

} // namespace
