/* The bench spends a tenth of a second on a problem, and a fit needs many thousands. So a plan here gets a few calls
 * between two events, timed once and unchecked. The host queues many problems at a time, and so stays ahead. */
#include "survey.h"

#include "candidates.h"
#include "draw.h"
#include "element.h"
#include "gpu.h"
#include "run.h"
#include "support.h"

#include <rocblas/crocblas.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 8, TIMED_CYCLES = 90000, USUAL_MOST_CYCLES = 400000, POOL_BYTES = 1 << 22, QUEUED_PROBLEMS = 32 };

/* Each call takes the next stretch, so that it finds nothing in the cache. */
typedef struct {
    char *start;
    size_t size, used;
} arena;

typedef struct {
    survey_problem problem;
    float cycles; /* of the best plan, as expected */
    size_t count;
    croc_choice plans[MOST_PLANS];
} queued_problem;

typedef struct {
    const croc_catalog *catalog;
    rocblas_handle handle;
    void *stream, *events[QUEUED_PROBLEMS][MOST_PLANS][2]; /* each made on first use */
    bool *has_run;                                         /* for each kernel */
    arena inputs, outputs, scales;
    croc_context core; /* for 8-bit floats, whose modes rocBLAS's API lacks */
    uint64_t random;
    queued_problem queue[QUEUED_PROBLEMS];
} surveyor;

static arena random_arena(element_type type, size_t size, uint64_t *random) {
    char *pool = host_allocate(POOL_BYTES, 1);
    for (size_t at = 0; at < POOL_BYTES; at += elements[type].bytes) {
        element_write(type, pool + at, element_random(type, DATA_NORMAL, random));
    }
    char *start = gpu_allocate(size);
    gpu_upload(start, pool, POOL_BYTES);
    for (size_t filled = POOL_BYTES; filled < size; filled *= 2) {
        gpu_copy(start + filled, start, croc_min(filled, size - filled));
    }
    free(pool);
    return (arena){start, size, 0};
}

static size_t span_of(const croc_problem *problem, const croc_view *view) {
    return (size_t)(view->at.batch_stride * problem->batches);
}

static char *take(arena *from, size_t bytes) {
    size_t start = from->used + bytes > from->size ? 0 : from->used;
    from->used = start + bytes + -bytes % CROC_WORKSPACE_ALIGNMENT;
    return from->start + start;
}

typedef rocblas_status gemmt_function(rocblas_handle, rocblas_fill, rocblas_operation, rocblas_operation, int64_t,
                                      int64_t, const void *, const void *, int64_t, rocblas_stride, const void *,
                                      int64_t, rocblas_stride, const void *, void *, int64_t, rocblas_stride, int64_t);

/* As DeepSeek-V3 has them: a scale for 128 by 128 weights, and for 128 activations of a token. */
static croc_block_scales block_scales_of(const survey_problem *p, size_t side) {
    int64_t lines = side == 0 ? (int64_t)croc_ceil(p->m, 1 << CROC_SCALED_DEPTH_SHIFT) : p->n;
    int64_t depth = (int64_t)croc_ceil(p->k, 1 << CROC_SCALED_DEPTH_SHIFT);
    int64_t bytes = sizeof(float);
    depth = side == 0 ? croc_round_up(depth, 4) : depth;
    return (croc_block_scales){{.row_stride = side == 0 ? depth * bytes : bytes,
                                .column_stride = side == 0 ? bytes : lines * bytes,
                                .batch_stride = lines * depth * bytes},
                               .line_shift = side == 0 ? CROC_SCALED_DEPTH_SHIFT : 0,
                               .depth_shift = CROC_SCALED_DEPTH_SHIFT};
}

static size_t scale_bytes(const survey_problem *p, size_t side) {
    return p->modes & CROC_SCALES_BLOCKS ? (size_t)block_scales_of(p, side).at.batch_stride * p->batches : 0;
}

static void call_core(surveyor *self, const survey_problem *p, croc_choice plan) {
    croc_problem whole = problem_of(p);
    whole.a.at.base = (uintptr_t)take(&self->inputs, span_of(&whole, &whole.a));
    whole.b.at.base = (uintptr_t)take(&self->inputs, span_of(&whole, &whole.b));
    whole.c.at.base = whole.d.at.base = (uintptr_t)take(&self->outputs, span_of(&whole, &whole.c));
    croc_block_scales blocks[2];
    for (size_t side = 0; side < 2 && whole.blocks; side++) {
        blocks[side] = block_scales_of(p, side);
        blocks[side].at.base = (uintptr_t)take(&self->scales, scale_bytes(p, side));
    }
    whole.blocks = whole.blocks ? blocks : NULL;
    if (croc_gemm_run(&self->core, &whole, plan) != CROC_OK) {
        die("%s fails on %u x %u x %u", self->catalog->kernels[plan.kernel - 1].name, p->m, p->n, p->k);
    }
}

static void call_rocblas(surveyor *self, const survey_problem *p, croc_choice plan) {
    static gemmt_function *const gemmts[] = {[CROC_F32] = (gemmt_function *)rocblas_sgemmt_strided_batched_64,
                                             [CROC_F64] = (gemmt_function *)rocblas_dgemmt_strided_batched_64,
                                             [CROC_C32] = (gemmt_function *)rocblas_cgemmt_strided_batched_64,
                                             [CROC_C64] = (gemmt_function *)rocblas_zgemmt_strided_batched_64};
    const croc_problem whole = problem_of(p);
    const element_info *input = &elements[element_named(croc_types[p->input].name)];
    const element_info *output = &elements[element_named(croc_types[p->output].name)];
    rocblas_operation trans_a = p->layout & CROC_TN ? rocblas_operation_transpose : rocblas_operation_none;
    rocblas_operation trans_b = p->layout & CROC_NT ? rocblas_operation_transpose : rocblas_operation_none;
    int64_t a_stride = whole.a.at.batch_stride / (int64_t)input->bytes;
    int64_t b_stride = whole.b.at.batch_stride / (int64_t)input->bytes;
    int64_t c_stride = whole.c.at.batch_stride / (int64_t)output->bytes;
    char *a = take(&self->inputs, span_of(&whole, &whole.a));
    char *b = take(&self->inputs, span_of(&whole, &whole.b));
    char *c = take(&self->outputs, span_of(&whole, &whole.c));
    crocblas_pin_kernel(self->handle, (rocblas_int)plan.kernel, (rocblas_int)plan.splits);
    rocblas_status status =
        p->triangle
            ? gemmts[p->input](self->handle, rocblas_fill_lower, trans_a, trans_b, p->n, p->k, &whole.alpha.bits, a,
                               p->lda, a_stride, b, p->ldb, b_stride, &whole.beta.bits, c, p->ldc, c_stride, p->batches)
            : rocblas_gemm_strided_batched_ex_64(
                  self->handle, trans_a, trans_b, p->m, p->n, p->k, &whole.alpha.bits, a, input->datatype, p->lda,
                  a_stride, b, input->datatype, p->ldb, b_stride, &whole.beta.bits, c, output->datatype, p->ldc,
                  c_stride, c, output->datatype, p->ldc, c_stride, p->batches, elements[input->accumulator].datatype,
                  rocblas_gemm_algo_standard, 0, 0);
    if (status != rocblas_status_success) {
        die("%s on %u x %u x %u", rocblas_status_to_string(status), p->m, p->n, p->k);
    }
}

static void call(surveyor *self, const survey_problem *p, croc_choice plan) {
    (croc_is_fp8((croc_type)p->input) ? call_core : call_rocblas)(self, p, plan);
}

/* Returns false for a problem that is passed over. Long ones are the more often, so that they do not take all the time.
 */
static bool draw_plans(surveyor *self, croc_type input, queued_problem *out) {
    static croc_plan plans[MOST_CANDIDATES];
    out->problem = draw_problem(input, (uint32_t)gpu_compute_units(), &self->random);
    out->problem.modes = draw_modes(self->catalog->capabilities[input], &self->random);
    const croc_problem whole = problem_of(&out->problem);
    const croc_shape shape = shape_of(&out->problem);
    const croc_plan best = croc_select(self->catalog, out->problem.units, &shape, NULL);
    if (!best.kernel || span_of(&whole, &whole.a) + span_of(&whole, &whole.b) > self->inputs.size / 2 ||
        span_of(&whole, &whole.c) > self->outputs.size / 2 ||
        scale_bytes(&out->problem, 0) + scale_bytes(&out->problem, 1) > self->scales.size / 2 ||
        draw_fraction(&self->random) * best.cycles > USUAL_MOST_CYCLES) {
        return false;
    }
    bool is_corrected = self->catalog->kernels[best.kernel - 1].traits.own_weights;
    out->cycles = best.cycles;
    out->count = thin_out(plans, list_candidates(self->catalog, &out->problem, plans), is_corrected, &self->random);
    for (size_t i = 0; i < out->count; i++) {
        out->plans[i] = (croc_choice){plans[i].kernel, plans[i].splits};
    }
    return out->count > 1;
}

static uint32_t calls_for(const queued_problem *queued) {
    return (uint32_t)fminf(ceilf(TIMED_CYCLES / queued->cycles), MOST_CALLS);
}

static void record(surveyor *self, void **event) {
    *event = *event ? *event : gpu_event_create();
    gpu_event_record(*event, self->stream);
}

/* A first call loads the kernel, and brings its code into the caches, which only a short call would notice. */
static void enqueue(surveyor *self, size_t slot) {
    const queued_problem *queued = &self->queue[slot];
    uint32_t calls = calls_for(queued);
    for (size_t i = 0; i < queued->count; i++) {
        const croc_choice plan = queued->plans[i];
        if (calls > 1 || i == 0 || !self->has_run[plan.kernel - 1]) {
            call(self, &queued->problem, plan);
        }
        self->has_run[plan.kernel - 1] = true;
        record(self, &self->events[slot][i][0]);
        for (uint32_t made = 0; made < calls; made++) {
            call(self, &queued->problem, plan);
        }
        record(self, &self->events[slot][i][1]);
    }
}

/* Digits past the third are noise. */
static uint32_t rounded(double nanoseconds) {
    double unit = pow(10, fmax(floor(log10(fmax(nanoseconds, 1) / 2)) - 2, 0));
    return (uint32_t)fmin(fmax(round(nanoseconds / unit) * unit, 1), 0x1p30);
}

static int longest_first(const void *a, const void *b) {
    float first = ((const queued_problem *)a)->cycles;
    float second = ((const queued_problem *)b)->cycles;
    return (first < second) - (first > second);
}

/* Returns the lines written. Each short problem follows a long one, during which the host can queue its many calls. */
static size_t time_queue(surveyor *self, size_t count, FILE *out) {
    qsort(self->queue, count, sizeof *self->queue, longest_first);
    for (size_t i = 0; i < count; i++) {
        enqueue(self, i % 2 ? count - 1 - i / 2 : i / 2);
    }
    const char *error = gpu_finish();
    if (error) {
        die("the device reports %s", error);
    }
    size_t lines = 0;
    for (size_t slot = 0; slot < count; slot++) {
        const queued_problem *queued = &self->queue[slot];
        for (size_t i = 0; i < queued->count; i++, lines++) {
            double microseconds = gpu_microseconds_between(self->events[slot][i][0], self->events[slot][i][1]);
            sample_write(out, self->catalog,
                         &(sample){queued->problem, queued->plans[i].kernel, queued->plans[i].splits,
                                   rounded(1e3 * microseconds / calls_for(queued))});
        }
    }
    return lines;
}

static size_t time_problems(surveyor *self, const survey_plan *plan, FILE *out) {
    size_t problems = 0;
    double deadline = host_microseconds() + plan->seconds * 1e6;
    for (size_t lines = 1; host_microseconds() < deadline && lines + MOST_PLANS < plan->most_lines && !ferror(out);) {
        size_t most = croc_min((plan->most_lines - lines) / MOST_PLANS, QUEUED_PROBLEMS);
        size_t count = 0;
        while (count < most && host_microseconds() < deadline) {
            count += draw_plans(self, plan->input, &self->queue[count]);
        }
        lines += time_queue(self, count, out);
        problems += count;
    }
    return problems;
}

static void check_catalog(const surveyor *self) {
    for (uint32_t i = 0; i < self->catalog->count; i++) {
        const char *name = crocblas_kernel_name(self->handle, (rocblas_int)i + 1);
        if (!name || strcmp(name, self->catalog->kernels[i].name) != 0) {
            die("the library uses another table on %s", crocblas_device_name(self->handle));
        }
    }
}

static void open_core(surveyor *self, void *workspace) {
    croc_device *device = NULL;
    if (croc_device_current(&device) != CROC_OK) {
        die("there is no GPU to survey");
    }
    croc_queue *queue = &self->core.queue;
    croc_queue_open(queue, device);
    queue->stream = self->stream;
    queue->workspace = (uintptr_t)workspace;
    queue->workspace_bytes = SURVEY_WORKSPACE_BYTES;
}

void survey(const croc_catalog *catalog, const survey_plan *plan, FILE *out) {
    const croc_type input = plan->input;
    const element_type element = element_named(croc_types[input].name);
    /* This program's copy of the core would look for the kernels beside the program. */
    const char *chosen = getenv("CROCBLAS_CATALOG");
    if (croc_is_fp8(input) && !(chosen && *chosen)) {
        setenv("CROCBLAS_CATALOG", plan->folder, true);
    }
    surveyor *self = host_allocate(1, sizeof *self);
    self->catalog = catalog;
    self->random = plan->seed;
    self->has_run = host_allocate(catalog->count, sizeof *self->has_run);
    if (gpu_open() == 0 || rocblas_create_handle(&self->handle) != rocblas_status_success) {
        die("there is no GPU to survey");
    }
    if (gpu_is_simulated() && !gpu_times_are_modelled()) {
        die("the simulator's own times say nothing of a GPU; run under gfxsim --estimate");
    }
    check_catalog(self);
    size_t arena_bytes = croc_min(gpu_available_bytes() / 4, gpu_is_simulated() ? POOL_BYTES : (size_t)4 << 30);
    self->inputs = random_arena(element, arena_bytes, &self->random);
    self->outputs = random_arena(element, arena_bytes, &self->random);
    self->stream = gpu_stream_create();
    rocblas_set_stream(self->handle, self->stream);
    void *workspace = gpu_allocate(SURVEY_WORKSPACE_BYTES);
    rocblas_set_workspace(self->handle, workspace, SURVEY_WORKSPACE_BYTES);
    if (catalog->capabilities[input] & CROC_SCALES_BLOCKS) {
        self->scales = random_arena(F32, croc_max(arena_bytes / 16, (size_t)POOL_BYTES), &self->random);
    }
    if (croc_is_fp8(input)) {
        open_core(self, workspace);
    }
    samples_write_header(out, input);
    size_t problems = time_problems(self, plan, out);
    fprintf(stderr, "%zu problems timed on %s.\n", problems, crocblas_device_name(self->handle));
    rocblas_destroy_handle(self->handle);
    if (self->core.queue.device) {
        croc_queue_close(&self->core.queue);
    }
    for (void **event = (void **)self->events; event < (void **)(&self->events + 1); event++) {
        if (*event) {
            gpu_event_destroy(*event);
        }
    }
    gpu_stream_destroy(self->stream);
    gpu_free(workspace);
    gpu_free(self->inputs.start);
    gpu_free(self->outputs.start);
    gpu_free(self->scales.start);
    free(self->has_run);
    free(self);
}
