#ifndef CROC_MAGMA_TESTS_FIXTURE_H
#define CROC_MAGMA_TESTS_FIXTURE_H

#include <magmablas.h>

#include <gtest/gtest.h>

#include <string>
#include <vector>

class WithQueue : public testing::Test {
  protected:
    void SetUp() override {
        ASSERT_EQ(magma_init(), MAGMA_SUCCESS);
        magma_queue_create(0, &queue);
        ASSERT_NE(queue, nullptr);
    }

    void TearDown() override {
        magma_queue_sync(queue);
        for (void *memory : held) {
            EXPECT_EQ(magma_free(memory), MAGMA_SUCCESS);
        }
        magma_queue_destroy(queue);
        EXPECT_EQ(magma_finalize(), MAGMA_SUCCESS);
    }

    // The copy lasts as long as the test.
    template <typename T> T *upload(const std::vector<T> &values) {
        void *memory = nullptr;
        EXPECT_EQ(magma_malloc(&memory, values.size() * sizeof(T)), MAGMA_SUCCESS);
        magma_setvector(int(values.size()), sizeof(T), values.data(), 1, memory, 1, queue);
        held.push_back(memory);
        return static_cast<T *>(memory);
    }

    template <typename T> std::vector<T> download(const T *memory, int count) {
        std::vector<T> values(static_cast<size_t>(count));
        magma_getvector(count, sizeof(T), memory, 1, values.data(), 1, queue);
        return values;
    }

    magma_queue_t queue = nullptr;
    std::vector<void *> held;
};

template <typename Action> std::string stderr_of(Action action) {
    testing::internal::CaptureStderr();
    action();
    return testing::internal::GetCapturedStderr();
}

#define EXPECT_SAYS(call, words) EXPECT_PRED_FORMAT2(testing::IsSubstring, words, stderr_of([&] { call; }))

#endif
