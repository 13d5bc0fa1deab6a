// Devices, queues, memory and transfers. The simulator runs work only when it is waited for, and the latest first, so
// a missing wait gives a wrong value.
#include "fixture.h"

#include <climits>
#include <cstdlib>
#include <thread>

using Ints = std::vector<int>;
using Runtime = WithQueue;
using TwoDevices = WithQueue;

TEST(Startup, IsCounted) {
    EXPECT_EQ(magma_init(), MAGMA_SUCCESS);
    EXPECT_EQ(magma_init(), MAGMA_SUCCESS);
    EXPECT_EQ(magma_finalize(), MAGMA_SUCCESS);
    EXPECT_EQ(magma_finalize(), MAGMA_SUCCESS);
    EXPECT_EQ(magma_finalize(), MAGMA_ERR_NOT_INITIALIZED);
}

TEST(NoRuntime, EveryCallFailsCleanly) {
    EXPECT_SAYS(EXPECT_EQ(magma_init(), MAGMA_ERR_NOT_SUPPORTED), "crocBLAS: ");
    testing::internal::CaptureStderr();
    double host = 1;
    double *memory = &host;
    EXPECT_EQ(magma_dmalloc(&memory, 1), MAGMA_ERR_DEVICE_ALLOC);
    EXPECT_EQ(memory, nullptr);
    EXPECT_EQ(magma_dmalloc_pinned(&memory, 1), MAGMA_ERR_HOST_ALLOC);
    magma_queue_t queue = nullptr;
    magma_queue_create(0, &queue);
    EXPECT_EQ(queue, nullptr);
    magma_int_t count = -1;
    magma_getdevices(nullptr, 0, &count);
    EXPECT_EQ(count, 0);
    magma_event_t event = nullptr;
    magma_event_create(&event);
    magma_event_record(event, queue);
    magma_event_sync(event);
    magma_event_destroy(event);
    magma_dsetvector(1, &host, 1, &host, 1, queue);
    EXPECT_TRUE(std::isnan(magma_dnrm2(1, &host, 1, queue)));
    EXPECT_NE(magma_memset(&host, 0, sizeof host), MAGMA_SUCCESS);
    EXPECT_EQ(magma_getdevice_arch(), 0);
    magma_queue_sync(queue);
    magma_queue_destroy(queue);
    EXPECT_EQ(magma_finalize(), MAGMA_SUCCESS);
    testing::internal::GetCapturedStderr();
}

TEST(Words, OptionsAndLetters) {
    EXPECT_EQ(magma_trans_const('c'), MagmaConjTrans);
    EXPECT_EQ(magma_uplo_const('x'), MagmaFull);
    EXPECT_EQ(magma_norm_const('e'), MagmaFrobeniusNorm);
    EXPECT_EQ(magma_norm_const('1'), MagmaOneNorm);
    EXPECT_EQ(magma_pack_const('Q'), MagmaPackUpeprBand);
    EXPECT_EQ(lapacke_vec_const(MagmaOverwriteVec), 'O');
    EXPECT_EQ(*lapack_side_const(MagmaRight), 'R');
    EXPECT_STREQ(lapack_const_str(-1), "");
    EXPECT_STREQ(lapack_const_str(Magma_CSR), "");
    EXPECT_SAYS(EXPECT_EQ(magma_diag_const('?'), MagmaNonUnit), "magma_diag_const does not know the letter '?'");
}

TEST(Words, Errors) {
    EXPECT_SAYS(magma_xerbla("f", 3), "on entry to f, parameter 3 had an illegal value (info = -3)");
    EXPECT_SAYS(magma_xerbla("f", -MAGMA_ERR_DEVICE_ALLOC), "f: out of device memory (info = -113)");
    EXPECT_STREQ(magma_strerror(INT_MIN), magma_strerror(-150));
    EXPECT_STREQ(magma_strerror(MAGMA_NOTCONVERGED), "the solver did not converge");
}

TEST(Arithmetic, NeitherOverflowsNorRoundsDown) {
    EXPECT_EQ(magma_ceildiv(INT_MAX, 2), 1 << 30);
    EXPECT_EQ(magma_roundup(33, 32), 64);
    EXPECT_EQ(magma_roundup(0, 32), 0);
    const magmaFloatComplex quotient = MAGMA_C_DIV(MAGMA_C_MAKE(-5e30, 10e30), MAGMA_C_MAKE(3e30, 4e30));
    EXPECT_NEAR(MAGMA_C_REAL(quotient), 1, 1e-6);
    EXPECT_NEAR(MAGMA_C_IMAG(quotient), 2, 1e-6);
    EXPECT_TRUE(MAGMA_Z_EQUAL(MAGMA_Z_MUL(MAGMA_Z_MAKE(1, 2), MAGMA_Z_CONJ(MAGMA_Z_MAKE(3, 4))), MAGMA_Z_MAKE(11, 2)));
}

TEST_F(Runtime, EmptyAndImpossibleAllocations) {
    double *memory = nullptr;
    ASSERT_EQ(magma_dmalloc(&memory, 0), MAGMA_SUCCESS);
    EXPECT_NE(memory, nullptr);
    EXPECT_EQ(magma_free(memory), MAGMA_SUCCESS);
    EXPECT_EQ(magma_free(nullptr), MAGMA_SUCCESS);
    const size_t wrapping = SIZE_MAX / sizeof(double) + 2;
    EXPECT_EQ(magma_dmalloc(&memory, wrapping), MAGMA_ERR_DEVICE_ALLOC);
    EXPECT_EQ(magma_dmalloc_cpu(&memory, wrapping), MAGMA_ERR_HOST_ALLOC);
    EXPECT_EQ(magma_dmalloc_pinned(&memory, wrapping), MAGMA_ERR_HOST_ALLOC);
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    ASSERT_EQ(magma_mem_info(&free_bytes, &total_bytes), MAGMA_SUCCESS);
    EXPECT_EQ(magma_mem_size(queue), free_bytes);
    EXPECT_EQ(magma_dmalloc(&memory, total_bytes), MAGMA_ERR_DEVICE_ALLOC);
    EXPECT_EQ(memory, nullptr);
}

TEST_F(Runtime, TransfersKeepToTheirSteps) {
    int *first = upload(Ints(7, 0));
    int *second = upload(Ints(7, 9));
    const Ints source = {1, 2, -1, 3, 4};
    magma_isetmatrix(2, 2, source.data(), 3, first, 4, queue);
    EXPECT_EQ(download(first, 7), (Ints{1, 2, 0, 0, 3, 4, 0}));
    magma_icopymatrix(2, 2, first, 4, second, 3, queue);
    magma_index_copyvector(2, first, 5, second + 5, 1, queue);
    EXPECT_EQ(download(second, 7), (Ints{1, 2, 9, 3, 4, 1, 4}));
    Ints back(5, 8);
    magma_igetvector(3, second, 3, back.data(), 2, nullptr);
    EXPECT_EQ(back, (Ints{1, 8, 3, 8, 4}));
    magma_igetmatrix(2, 2, first, 4, back.data(), 2, queue);
    EXPECT_EQ(back, (Ints{1, 2, 3, 4, 4}));
}

TEST_F(Runtime, BadTransfersNameTheArgument) {
    int *memory = upload(Ints{5, 6});
    Ints host = {1, 2};
    EXPECT_SAYS(magma_isetmatrix(2, 1, host.data(), 2, memory, 1, queue), "magma_setmatrix, parameter 7 ");
    EXPECT_SAYS(magma_isetvector(2, host.data(), 0, memory, 1, queue), "magma_setvector, parameter 4 ");
    EXPECT_SAYS(magma_igetvector_async(-1, memory, 1, host.data(), 1, queue), "magma_getvector_async, parameter 1 ");
    EXPECT_EQ(stderr_of([&] { magma_isetmatrix(0, 3, nullptr, 0, nullptr, 0, queue); }), "");
    EXPECT_EQ(download(memory, 2), (Ints{5, 6}));
}

TEST_F(Runtime, EventsAndTheNullStreamOrderQueues) {
    int *memory = upload(Ints{0, 0});
    int *pinned = nullptr;
    ASSERT_EQ(magma_imalloc_pinned(&pinned, 2), MAGMA_SUCCESS);
    pinned[0] = 7;
    pinned[1] = 0;
    magma_queue_t other = nullptr;
    magma_queue_create(0, &other);
    magma_event_t event = nullptr;
    magma_event_create_untimed(&event);
    magma_isetvector_async(1, pinned, 1, memory, 1, other);
    magma_event_record(event, other);
    magma_queue_wait_event(queue, event);
    magma_igetvector_async(1, memory, 1, pinned + 1, 1, queue);
    magma_event_record(event, queue);
    magma_event_sync(event);
    EXPECT_EQ(pinned[1], 7);

    EXPECT_EQ(magma_memset_async(memory, 1, 2 * sizeof(int), other), MAGMA_SUCCESS);
    EXPECT_EQ(magma_memset(memory, 2, sizeof(int)), MAGMA_SUCCESS);
    EXPECT_EQ(download(memory, 2), (Ints{0x02020202, 0x01010101}));
    magma_event_destroy(event);
    magma_queue_destroy(other);
    EXPECT_EQ(magma_free_pinned(pinned), MAGMA_SUCCESS);
}

TEST_F(Runtime, ABorrowedStreamOutlivesItsQueue) {
    const auto borrow = [&](auto stream_of, auto create, auto create_for_other_vendor) {
        magma_queue_t borrower = nullptr;
        create(0, stream_of(queue), nullptr, nullptr, &borrower);
        EXPECT_NE(stream_of(borrower), nullptr);
        EXPECT_EQ(stream_of(borrower), stream_of(queue));
        magma_queue_destroy(borrower);
        EXPECT_EQ(download(upload(Ints{3}), 1), Ints{3});
        EXPECT_SAYS(create_for_other_vendor(0, nullptr, nullptr, nullptr, &borrower), "does not suit");
        EXPECT_EQ(borrower, nullptr);
    };
    if (stderr_of([&] { magma_queue_get_hip_stream(queue); }).empty()) {
        borrow(magma_queue_get_hip_stream, magma_queue_create_from_hip, magma_queue_create_from_cuda);
    } else {
        borrow(magma_queue_get_cuda_stream, magma_queue_create_from_cuda, magma_queue_create_from_hip);
    }
}

TEST_F(Runtime, ThreadsShareTheNullQueue) {
    const float *x = upload(std::vector<float>{1, 2, 3, 4});
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (int n = 1; n <= 4; n++) {
        threads.emplace_back([=] {
            for (int i = 0; i < 5; i++) {
                EXPECT_EQ(magma_sasum(n, x, 1, nullptr), float(n * (n + 1)) / 2);
            }
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
}

TEST_F(Runtime, PrintsMatrices) {
    const std::vector<magmaFloatComplex> values = {{1, -2}, {9, 9}, {0.5F, 0}};
    testing::internal::CaptureStdout();
    magma_cprint_gpu(1, 2, upload(values), 2, queue);
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "[    1.0000-2.0000i   0.5000+0.0000i ];\n");
}

TEST_F(TwoDevices, AreListed) {
    Ints devices(3, -1);
    magma_int_t count = 0;
    magma_getdevices(devices.data(), 1, &count);
    EXPECT_EQ(count, 1);
    magma_getdevices(devices.data(), 3, &count);
    EXPECT_EQ(devices, (Ints{0, 1, -1}));
    setenv("MAGMA_NUM_GPUS", "5", 1);
    EXPECT_SAYS(EXPECT_EQ(magma_num_gpus(), 2), "MAGMA_NUM_GPUS is '5'");
    unsetenv("MAGMA_NUM_GPUS");
    EXPECT_EQ(magma_num_gpus(), 1);
    testing::internal::CaptureStdout();
    magma_print_environment();
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "% device 1: ", testing::internal::GetCapturedStdout());
    EXPECT_EQ(magma_queue_get_device(nullptr), 0);

    magma_queue_t none = queue;
    EXPECT_SAYS(magma_queue_create(2, &none), "there is no device 2");
    EXPECT_EQ(none, nullptr);
}

TEST_F(TwoDevices, AQueueRunsOnItsOwn) {
    const double *here = upload(std::vector<double>{3, 4});
    magma_queue_t far = nullptr;
    magma_queue_create(1, &far);
    EXPECT_EQ(magma_queue_get_device(nullptr), 1);
    EXPECT_EQ(magma_getdevice_multiprocessor_count(), 4);
    double *there = nullptr;
    ASSERT_EQ(magma_dmalloc(&there, 2), MAGMA_SUCCESS);
    magma_setdevice(0);
    magma_dcopyvector(2, here, 1, there, 1, far);
    magma_dscal(2, 2, there, 1, far);
    EXPECT_EQ(magma_dnrm2(2, there, 1, far), 10);
    EXPECT_EQ(magma_dnrm2(2, here, 1, nullptr), 5);
    magma_setdevice(1);
    EXPECT_EQ(magma_dnrm2(2, there, 1, nullptr), 10);
    magma_setdevice(0);
    magma_queue_destroy(far);
    EXPECT_EQ(magma_queue_get_device(nullptr), 0);
    EXPECT_EQ(magma_free(there), MAGMA_SUCCESS);
}
