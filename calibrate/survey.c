/* The bench spends a tenth of a second on a problem, and a fit needs many thousands. So a plan here gets one short
 * graph, timed once and unchecked. A graph's own cost is the same for all plans of a problem. */
#include "survey.h"

#include "correction.h"
#include "cost.h"
#include "draw.h"
#include "element.h"
#include "gpu.h"
#include "support.h"

#include <rocblas/crocblas.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 32, GRAPH_CYCLES = 250000, USUAL_MOST_CYCLES = 400000, POOL_BYTES = 1 << 22 };

/* How a plan's expected time, against the best, decides its chance of being timed. With corrections in the table, a
 * survey looks closer, and so finds the plans of which they think too well. */
static const struct {
    double most_ratio, chance_with_best_splits, chance_with_others;
} chances[][3] = {
    {{CROC_SPLIT_RATIO, 1, 0.35}, {CROC_RIVAL_RATIO, 1, 0.02}, {5, 0.12, 0}},
    {{1.1, 1, 0.7}, {1.25, 0.6, 0.15}, {1.6, 0.15, 0.02}},
};

/* Each call takes the next stretch, so that it finds nothing in the cache. */
typedef struct {
    char *start;
    size_t size, used;
} arena;

typedef struct {
    const croc_catalog *catalog;
    rocblas_handle handle;
    void *stream, *events[MOST_PLANS + 1];
    arena inputs, outputs;
    uint64_t random;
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

static void call(surveyor *self, const survey_problem *p) {
    const croc_problem whole = problem_of(p);
    const element_info *input = &elements[element_named(croc_types[p->input].name)];
    const element_info *output = &elements[element_named(croc_types[p->output].name)];
    int64_t c_stride = whole.c.at.batch_stride / (int64_t)output->bytes;
    char *a = take(&self->inputs, span_of(&whole, &whole.a));
    char *b = take(&self->inputs, span_of(&whole, &whole.b));
    char *c = take(&self->outputs, span_of(&whole, &whole.c));
    rocblas_status status = rocblas_gemm_strided_batched_ex_64(
        self->handle, p->layout & CROC_TN ? rocblas_operation_transpose : rocblas_operation_none,
        p->layout & CROC_NT ? rocblas_operation_transpose : rocblas_operation_none, p->m, p->n, p->k, &whole.alpha.bits,
        a, input->datatype, p->lda, whole.a.at.batch_stride / (int64_t)input->bytes, b, input->datatype, p->ldb,
        whole.b.at.batch_stride / (int64_t)input->bytes, &whole.beta.bits, c, output->datatype, p->ldc, c_stride, c,
        output->datatype, p->ldc, c_stride, p->batches, elements[input->accumulator].datatype,
        rocblas_gemm_algo_standard, 0, 0);
    if (status != rocblas_status_success) {
        die("%s on %u x %u x %u", rocblas_status_to_string(status), p->m, p->n, p->k);
    }
}

static bool is_worth_timing(surveyor *self, double ratio, bool has_best_splits, bool is_corrected) {
    for (size_t i = 0; i < COUNT_OF(*chances); i++) {
        if (ratio <= chances[is_corrected][i].most_ratio) {
            return draw_fraction(&self->random) < (has_best_splits ? chances[is_corrected][i].chance_with_best_splits
                                                                   : chances[is_corrected][i].chance_with_others);
        }
    }
    return false;
}

static size_t choose_plans(surveyor *self, const survey_problem *problem, double best_cycles, sample plans[]) {
    const croc_catalog *catalog = self->catalog;
    croc_shape shape = shape_of(problem);
    size_t count = 0;
    for (shape.kernel = 1; shape.kernel <= catalog->count; shape.kernel++) {
        shape.splits = 0;
        const croc_plan own = croc_select(catalog, problem->units, &shape);
        const croc_kernel_traits *traits = &catalog->kernels[shape.kernel - 1].traits;
        uint64_t splits[CROC_SPLIT_CHOICES];
        size_t choices = croc_split_choices(traits, problem->units, &shape, splits);
        uint32_t previous = 0;
        for (size_t i = 0; own.kernel && i < choices && count < MOST_PLANS; i++) {
            shape.splits = (uint32_t)splits[i];
            const croc_plan plan = croc_select(catalog, problem->units, &shape);
            if (plan.splits != previous &&
                is_worth_timing(self, plan.cycles / best_cycles, plan.splits == own.splits, traits->own_weights)) {
                plans[count++] = (sample){*problem, plan.kernel, plan.splits, 0};
            }
            previous = plan.splits;
        }
    }
    return count;
}

static void make_calls(surveyor *self, const sample *plan, uint32_t calls) {
    crocblas_pin_kernel(self->handle, (rocblas_int)plan->kernel, (rocblas_int)plan->splits);
    for (uint32_t i = 0; i < calls; i++) {
        call(self, &plan->problem);
    }
}

/* OpenCL has no graphs, so there the calls are made again. */
static void replay(surveyor *self, void *graph, const sample *plan, uint32_t calls) {
    if (graph) {
        gpu_graph_launch(graph, self->stream);
    } else {
        make_calls(self, plan, calls);
    }
}

/* A graph's first launch uploads it, and runs while the host records the next. */
static void time_plans(surveyor *self, sample plans[], size_t count, uint32_t calls) {
    void *graphs[MOST_PLANS] = {NULL};
    for (size_t i = 0; i < count; i++) {
        if (!gpu_is_opencl()) {
            gpu_capture_begin(self->stream);
            make_calls(self, &plans[i], calls);
            graphs[i] = gpu_capture_end(self->stream);
        }
        replay(self, graphs[i], &plans[i], 1);
    }
    /* Once more, so that the device has work while the host queues the first timed launch. */
    replay(self, graphs[count / 2], &plans[count / 2], calls);
    gpu_event_record(self->events[0], self->stream);
    for (size_t i = 0; i < count; i++) {
        replay(self, graphs[i], &plans[i], calls);
        gpu_event_record(self->events[i + 1], self->stream);
    }
    const char *error = gpu_finish();
    if (error) {
        die("the device reports %s on %u x %u x %u", error, plans->problem.m, plans->problem.n, plans->problem.k);
    }
    for (size_t i = 0; i < count; i++) {
        double microseconds = gpu_microseconds_between(self->events[i], self->events[i + 1]);
        plans[i].nanoseconds = (uint32_t)fmax(1e3 * microseconds / calls, 1);
        if (graphs[i]) {
            gpu_graph_destroy(graphs[i]);
        }
    }
}

/* Returns the lines written. Long problems are timed the less often, so that they do not take all the time. */
static size_t survey_one(surveyor *self, const survey_problem *problem, FILE *out) {
    const croc_problem whole = problem_of(problem);
    const croc_shape shape = shape_of(problem);
    double cycles = croc_select(self->catalog, problem->units, &shape).cycles;
    if (span_of(&whole, &whole.a) + span_of(&whole, &whole.b) > self->inputs.size / 2 ||
        span_of(&whole, &whole.c) > self->outputs.size / 2 ||
        draw_fraction(&self->random) * cycles > USUAL_MOST_CYCLES) {
        return 0;
    }
    sample plans[MOST_PLANS];
    size_t count = choose_plans(self, problem, cycles, plans);
    if (count < 2) {
        return 0;
    }
    time_plans(self, plans, count, (uint32_t)fmin(ceil(GRAPH_CYCLES / cycles), MOST_CALLS));
    for (size_t i = 0; i < count; i++) {
        sample_write(out, self->catalog, &plans[i]);
    }
    return count;
}

static void check_catalog(const surveyor *self) {
    for (uint32_t i = 0; i < self->catalog->count; i++) {
        const char *name = crocblas_kernel_name(self->handle, (rocblas_int)i + 1);
        if (!name || strcmp(name, self->catalog->kernels[i].name) != 0) {
            die("the library uses another table on %s", crocblas_device_name(self->handle));
        }
    }
}

void survey(const croc_catalog *catalog, const survey_plan *plan, FILE *out) {
    const croc_type input = plan->input;
    surveyor self = {catalog, .random = plan->seed};
    if (gpu_open() == 0 || rocblas_create_handle(&self.handle) != rocblas_status_success) {
        die("there is no GPU to survey");
    }
    if (gpu_is_simulated() && !gpu_times_are_modelled()) {
        die("the simulator's own times say nothing of a GPU; run under gfxsim --estimate");
    }
    check_catalog(&self);
    size_t arena_bytes = croc_min(gpu_available_bytes() / 4, gpu_is_simulated() ? POOL_BYTES : (size_t)4 << 30);
    self.inputs = random_arena(element_named(croc_types[input].name), arena_bytes, &self.random);
    self.outputs = random_arena(element_named(croc_types[input].name), arena_bytes, &self.random);
    self.stream = gpu_stream_create();
    rocblas_set_stream(self.handle, self.stream);
    void *workspace = gpu_allocate(SURVEY_WORKSPACE_BYTES);
    rocblas_set_workspace(self.handle, workspace, SURVEY_WORKSPACE_BYTES);
    for (size_t i = 0; i < COUNT_OF(self.events); i++) {
        self.events[i] = gpu_event_create();
    }
    samples_write_header(out);
    size_t problems = 0;
    double deadline = host_microseconds() + plan->seconds * 1e6;
    for (size_t lines = 1; host_microseconds() < deadline && lines + MOST_PLANS < plan->most_lines && !ferror(out);) {
        const survey_problem problem = draw_problem(input, (uint32_t)gpu_compute_units(), &self.random);
        size_t written = survey_one(&self, &problem, out);
        lines += written;
        problems += written > 0;
    }
    fprintf(stderr, "%zu problems timed on %s.\n", problems, crocblas_device_name(self.handle));
    rocblas_destroy_handle(self.handle);
    for (size_t i = 0; i < COUNT_OF(self.events); i++) {
        gpu_event_destroy(self.events[i]);
    }
    gpu_stream_destroy(self.stream);
    gpu_free(workspace);
    gpu_free(self.inputs.start);
    gpu_free(self.outputs.start);
}
