/* Which block the allocator gives to whom, and what it keeps, seen by a runtime that only counts. */
#include "check.h"
#include "driver.h"

#include <string.h>

enum { MOST_BLOCKS = 4096, ADDRESS_BITS = 40 };
static const size_t mebibyte = (size_t)1 << 20;
static const size_t gibibyte = (size_t)1 << 30;

typedef struct {
    uint64_t id, capture;
} fake_stream;

static struct {
    size_t sizes[MOST_BLOCKS];
    size_t allocations, frees, bytes, capacity;
    struct {
        void (*done)(void *state);
        void *state;
        uint64_t capture;
    } watches[MOST_BLOCKS];
    size_t watch_count;
} runtime;

static int allocate_plain(uint64_t *address, size_t bytes) {
    if (bytes > runtime.capacity - runtime.bytes || !CHECK(runtime.allocations + 1 < MOST_BLOCKS)) {
        return DRIVER_OUT_OF_MEMORY;
    }
    runtime.sizes[++runtime.allocations] = bytes;
    runtime.bytes += bytes;
    *address = runtime.allocations << ADDRESS_BITS;
    return 0;
}

static int free_plain(uint64_t address) {
    size_t *bytes = &runtime.sizes[address >> ADDRESS_BITS];
    CHECK(*bytes && address % ((uint64_t)1 << ADDRESS_BITS) == 0);
    runtime.bytes -= *bytes;
    runtime.frees++;
    *bytes = 0;
    return 0;
}

static int is_capturing(void *stream, int *status) {
    *status = (uintptr_t)stream != DRIVER_STREAM_PER_THREAD && ((fake_stream *)stream)->capture;
    return 0;
}

static int identify_capture(void *stream, int *status, uint64_t *id) {
    *id = ((fake_stream *)stream)->capture;
    return is_capturing(stream, status);
}

static int identify_stream(void *stream, uint64_t *id) {
    *id = ((fake_stream *)stream)->id;
    return 0;
}

static int watch_graph(void *stream, void (*done)(void *state), void *state) {
    size_t i = runtime.watch_count++;
    runtime.watches[i].done = done;
    runtime.watches[i].state = state;
    runtime.watches[i].capture = ((fake_stream *)stream)->capture;
    return 0;
}

static void destroy_graph(uint64_t capture) {
    for (size_t i = 0; i < runtime.watch_count; i++) {
        if (runtime.watches[i].capture == capture) {
            runtime.watches[i].done(runtime.watches[i].state);
        }
    }
}

static int keep_capture_mode(int *mode) {
    *mode = 0;
    return 0;
}

static int enter(const croc_place *place, croc_place *previous) {
    *previous = *place;
    return 0;
}

static int leave(const croc_place *place, const croc_place *previous) {
    return place->id != previous->id;
}

static croc_driver driver;
static croc_device device;
static croc_queue queue;

static void start(bool is_like_cuda) {
    memset(&runtime, 0, sizeof runtime);
    runtime.capacity = 64 * gibibyte;
    driver = (croc_driver){.enter = enter,
                           .leave = leave,
                           .watch_graph = is_like_cuda ? watch_graph : NULL,
                           .exchange_capture_mode = keep_capture_mode,
                           .is_capturing = is_capturing,
                           .identify_capture = identify_capture,
                           .identify_stream = is_like_cuda ? identify_stream : NULL,
                           .allocate_plain = allocate_plain,
                           .free_plain = free_plain};
    device =
        (croc_device){.driver = &driver, .lock = PTHREAD_MUTEX_INITIALIZER, .allocator = {PTHREAD_MUTEX_INITIALIZER}};
    croc_queue_open(&queue, &device);
}

/* The number of the block that one call gets, or 0. */
static uint64_t use(void *stream, size_t bytes) {
    croc_scratch scratch;
    queue.stream = stream;
    if (!croc_workspace_take(&queue, bytes, &scratch)) {
        return 0;
    }
    uint64_t block = scratch.address >> ADDRESS_BITS;
    CHECK(scratch.address % CROC_WORKSPACE_ALIGNMENT == 0);
    CHECK(scratch.address + bytes <= (block << ADDRESS_BITS) + runtime.sizes[block]);
    CHECK(croc_workspace_return(&queue, &scratch) == CROC_OK);
    return block;
}

static void *use_own_stream(void *block) {
    *(uint64_t *)block = use((void *)DRIVER_STREAM_PER_THREAD, 100);
    CHECK(use((void *)DRIVER_STREAM_PER_THREAD, 100) == *(uint64_t *)block);
    return NULL;
}

static void test_streams_share_nothing(void) {
    start(false);
    fake_stream streams[2] = {{0}};
    uint64_t first = use(&streams[0], mebibyte);
    uint64_t second = use(&streams[1], mebibyte);
    CHECK(first && second && first != second);
    CHECK(use(&streams[0], mebibyte / 2) == first && use(&streams[1], mebibyte) == second);

    croc_scratch outer;
    CHECK(croc_workspace_take(&queue, mebibyte, &outer) && use(&streams[1], mebibyte) != second);
    queue.stream = &streams[0];
    CHECK(!croc_workspace_follow(&queue, &outer) && !croc_workspace_return(&queue, &outer));
    CHECK(use(&streams[1], mebibyte) != second);

    uint64_t blocks[2] = {0};
    pthread_t thread = 0;
    use_own_stream(&blocks[0]);
    CHECK(!pthread_create(&thread, NULL, use_own_stream, &blocks[1]) && !pthread_join(thread, NULL));
    CHECK(blocks[0] != blocks[1] && runtime.frees == 0);
    croc_queue_close(&queue);
    CHECK(runtime.bytes == 0);

    start(true);
    first = use(&streams[0], 100);
    streams[0].id++; /* a new stream at the address of one whose work still runs */
    CHECK(use(&streams[0], 100) != first);
    croc_queue_close(&queue);
}

static void test_growth_is_bounded(void) {
    start(true);
    fake_stream stream = {0};
    for (size_t bytes = 1; bytes <= gibibyte; bytes += bytes / 100 + 1) {
        CHECK(use(&stream, bytes) && runtime.bytes <= gibibyte);
    }
    CHECK(runtime.allocations < 30 && !use(&stream, gibibyte + 1));
    size_t waits = 0;
    for (stream.id = 1; stream.id <= 2000; stream.id++) {
        size_t frees = runtime.frees;
        CHECK(use(&stream, 100) && runtime.allocations - runtime.frees <= 136);
        waits += runtime.frees > frees;
    }
    CHECK(waits < 40);

    croc_queue other;
    croc_queue_open(&other, &device);
    for (stream.id = 1; stream.id <= 20; stream.id++) {
        CHECK(use(&stream, 300 * mebibyte) && runtime.bytes <= 2 * gibibyte);
    }
    croc_queue_close(&other);
    CHECK(runtime.bytes > 0 && runtime.bytes <= gibibyte);

    /* Idle blocks make way, and the size is exact. */
    runtime.capacity = gibibyte - mebibyte;
    CHECK(use(&stream, runtime.capacity) && runtime.bytes == runtime.capacity);
    CHECK(!use(&stream, gibibyte) && queue.taken_bytes == 0);
    croc_queue_close(&queue);
    CHECK(runtime.bytes == 0);
}

static void test_graphs_keep_their_own(bool is_like_cuda) {
    start(is_like_cuda);
    fake_stream stream = {0};
    fake_stream branch = {1, .capture = 1};
    uint64_t eager = use(&stream, mebibyte);
    stream.capture = 1;
    uint64_t first = use(&stream, mebibyte);
    uint64_t beside = use(&branch, mebibyte);
    CHECK(first != eager && beside != first && beside != eager && use(&stream, mebibyte) == first);
    stream.capture = 2;
    uint64_t second = use(&stream, mebibyte);
    CHECK(second != first && second != beside && second != eager);
    stream.capture = 0;
    CHECK(use(&stream, mebibyte) == eager && use(&stream, gibibyte));
    croc_queue_close(&queue);
    CHECK(runtime.sizes[first] && runtime.sizes[beside] && runtime.sizes[second] && runtime.bytes == 3 * mebibyte);

    croc_queue_open(&queue, &device);
    size_t served = 0;
    for (stream.capture = 3; stream.capture < 1000; stream.capture++) {
        uint64_t block = use(&stream, mebibyte);
        CHECK(block != first && block != beside && block != second);
        served += block != 0;
        destroy_graph(stream.capture);
    }
    CHECK(is_like_cuda ? served == 997 && runtime.bytes == 4 * mebibyte
                       : served == 253 && runtime.bytes == 256 * mebibyte);
    croc_scratch needed;
    CHECK(!croc_workspace_insist(&queue, 8, &needed) && !croc_workspace_return(&queue, &needed));
    destroy_graph(stream.capture);
    destroy_graph(1);
    destroy_graph(2);
    croc_queue_close(&queue);
    CHECK(!is_like_cuda || runtime.bytes == 0);
}

int main(void) {
    test_streams_share_nothing();
    test_growth_is_bounded();
    test_graphs_keep_their_own(true);
    test_graphs_keep_their_own(false);
    return failures != 0;
}
