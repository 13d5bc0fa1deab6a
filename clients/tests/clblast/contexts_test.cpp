// What the library keeps of the contexts that it has served. The test layer counts its kernels and buffers.
#include "harness.h"
#include "layer.h"

#include <deque>
#include <dlfcn.h>
#include <future>

using namespace clblast;

namespace {

layer_probe *probe;

// A context in which a sum is under way, which takes workspace.
struct Client {
    static constexpr size_t n = 15000;
    Queue on;
    const Operand x{kind<float>, vector(n), constant(2), on}, total{kind<float>, vector(1), nullptr, on};

    Client() {
        start();
    }
    void start() {
        ASSERT_OK(Sum<float>(n, AT(total), ALL(x), &on.commands));
    }
    void check() {
        EXPECT_TRUE(total.is(constant(2 * n)));
    }
};

class Contexts : public testing::Test {
  protected:
    void SetUp() override {
        const char *layer = getenv("OPENCL_LAYERS");
        device();
        void *loaded = layer ? dlopen(layer, RTLD_NOW | RTLD_NOLOAD) : nullptr;
        probe = loaded ? static_cast<layer_probe *>(dlsym(loaded, "crocblas_layer_probe")) : nullptr;
        if (!probe) {
            GTEST_SKIP() << "it needs the test layer";
        }
        ASSERT_OK(ClearCache());
        Client().check();
        kernels = probe->kernels_held();
        ASSERT_GT(kernels, 0);
    }

    void TearDown() override {
        if (probe) {
            probe->count_references = nullptr;
            ASSERT_OK(ClearCache());
            EXPECT_EQ(probe->kernels_held(), 0);
        }
    }

    long contexts_held() const {
        return probe->kernels_held() / kernels;
    }

    // A driver may drop the references of finished commands late, and one that does not count them leaves two in doubt.
    static constexpr long few = 4;
    long kernels = 0; // of one client
};

void alternate(std::deque<Client> &clients, int rounds) {
    const long made = probe->kernels_made();
    for (int round = 0; round < rounds; round++) {
        for (Client &client : clients) {
            client.start();
        }
    }
    for (Client &client : clients) {
        client.check();
    }
    EXPECT_EQ(probe->kernels_made(), made);
}

TEST_F(Contexts, LiveOnesKeepTheirKernelsAndReleasedOnesLoseThem) {
    std::deque<Client> live(5);
    for (int i = 0; i < few + 2; i++) {
        Client().check();
        alternate(live, 1);
    }
    EXPECT_LE(contexts_held(), 5 + few);
    while (live.size() > 1) {
        live.pop_back();
    }
    alternate(live, 200);
    EXPECT_LE(contexts_held(), few);
}

// This driver counts the library's reference alone, as if the program had released each context and kept its queue.
TEST_F(Contexts, WhereOnlyExplicitReferencesCount) {
    probe->count_references = []() -> cl_uint { return 1; };
    std::deque<Client> live(3);
    alternate(live, 50);
    for (int i = 0; i < few; i++) {
        Client().check();
    }
    EXPECT_EQ(contexts_held(), 3);
    live[0].start();
    live[0].check();
}

using ManyContexts = Contexts;

TEST_F(ManyContexts, WhereTheCountSaysNothing) {
    probe->count_references = []() -> cl_uint { return 1000; };
    for (int i = 0; i < 70; i++) {
        Client().check();
    }
    EXPECT_EQ(contexts_held(), 64);
}

// Each context is released with its work held up, and that work must still be done.
TEST_F(ManyContexts, FromThreadsWithWorkInFlight) {
    auto work = [this] {
        for (int i = 0; i < 75; i++) {
            cl_event gate = nullptr, done = nullptr;
            float total = 0;
            {
                Client client;
                cl_command_queue commands = clCreateCommandQueue(client.on.context, device(), 0, nullptr);
                client.check();
                gate = clCreateUserEvent(client.on.context, nullptr);
                ASSERT_OK(clEnqueueMarkerWithWaitList(commands, 1, &gate, nullptr));
                ASSERT_OK(Sum<float>(Client::n - 1, AT(client.total), ALL(client.x), &commands));
                ASSERT_OK(clEnqueueReadBuffer(commands, client.total.buffer, CL_FALSE, Operand::offset * sizeof total,
                                              sizeof total, &total, 0, nullptr, &done));
                ASSERT_OK(clFlush(commands));
                ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
                ASSERT_OK(clReleaseCommandQueue(commands));
            }
            ASSERT_OK(clWaitForEvents(1, &done));
            EXPECT_EQ(total, 2 * (Client::n - 1));
            ASSERT_OK(clReleaseEvent(done));
            ASSERT_OK(clReleaseEvent(gate));
            EXPECT_LE(contexts_held(), 4 * few);
        }
    };
    std::future<void> threads[4];
    for (auto &thread : threads) {
        thread = std::async(std::launch::async, work);
    }
}

TEST_F(Contexts, HundredsOfQueuesShareALittleWorkspace) {
    Client client;
    const long before = probe->buffers_held();
    std::deque<Queue> queues;
    for (int i = 0; i < 200; i++) {
        Queue &on = queues.emplace_back(0, client.on.context);
        ASSERT_OK(Sum<float>(Client::n, AT(client.total), ALL(client.x), &on.commands));
    }
    EXPECT_LT(probe->buffers_held(), before + 8);
    queues.clear();
    client.check();
}

} // namespace
