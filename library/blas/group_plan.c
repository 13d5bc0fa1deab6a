#include "group_plan.h"

#include "group_kernels.h"
#include "multiply.h"

#include <math.h>
#include <string.h>

/* What a step of one tile of the portable kernel takes from a busy compute unit. It is bound by shared memory, so these
 * figures, which are modelled on gfx942, stand for every chip. */
static const double step_cycles[CROC_TYPE_COUNT] = {
    [CROC_F32] = 1200, [CROC_F64] = 2100, [CROC_C32] = 2100, [CROC_C64] = 5500, [CROC_I32] = 2600};

/* The selector knows GEMM's kernels better, so a close call goes to them. */
#define DOUBT 1.3

enum {
    TRIP_CYCLES = 1100, /* that a step also waits for memory, when its workgroup is alone */
    IDLE_CYCLES = 100   /* of a workgroup that finds no tile */
};

/* A generated kernel reads its records a warp at a time. */
enum { RECORDS_PER_TRIP = 32 };

/* A block's tiles must be numbered in 31 bits. No group near these would gain by joining. */
static const croc_measures widest_limits = {{[CROC_WORK] = 1 << 30, [CROC_TILES] = 1 << 24, [CROC_STEPS] = 1 << 20}};

enum { CLASS_COUNT = 31 };

bool croc_next_group(croc_group_cursor *at) {
    const croc_gemm_group *group = &at->group;
    const int64_t *sizes = group->sizes;
    do {
        if (at->next == at->list->count) {
            return false;
        }
        at->first_pointer += group->batches;
        at->list->read(at->list, at->next++, &at->group);
    } while (!sizes[CROC_SIZE_M] || !sizes[CROC_SIZE_N] || !group->batches);
    int64_t bits = at->first_pointer + group->batches;
    for (size_t i = 0; i < CROC_SIZE_COUNT; i++) {
        bits |= sizes[i];
    }
    at->measures = bits > UINT32_MAX ? (croc_measures){{UINT64_MAX, UINT64_MAX, UINT64_MAX}}
                                     : croc_measures_of((uint32_t)sizes[CROC_SIZE_M], (uint32_t)sizes[CROC_SIZE_N],
                                                        (uint32_t)sizes[CROC_SIZE_K], (uint32_t)group->batches);
    return true;
}

croc_problem croc_group_problem(const croc_group_cursor *at) {
    const croc_gemm_group *group = &at->group;
    croc_problem problem = at->list->model;
    croc_view *const views[] = {&problem.a, &problem.b, &problem.c, &problem.d};
    for (size_t i = 0; i < CROC_GROUPED_OPERANDS; i++) {
        const croc_blas_operand operand = {(const void *)(uintptr_t)views[i]->at.base,
                                           .ld = group->sizes[CROC_SIZE_LDA + i], .type = views[i]->type,
                                           .is_array = true};
        croc_operation operation = i < 2 ? group->operations[i] : CROC_NO_TRANS;
        croc_view view = croc_blas_memory(&operand);
        view.is_conjugate = operation == CROC_CONJ_TRANS && croc_types[view.type].is_complex;
        croc_view_advance(&view, 0, 0, at->first_pointer);
        *views[i] = operation > CROC_NO_TRANS ? croc_view_transposed(view) : view;
    }
    problem.m = group->sizes[CROC_SIZE_M];
    problem.n = group->sizes[CROC_SIZE_N];
    problem.k = group->sizes[CROC_SIZE_K];
    problem.batches = group->batches;
    problem.alpha = group->alpha;
    problem.beta = group->beta;
    croc_multiply_simplify(&problem);
    return problem;
}

/* Some groups, as the portable kernel sees them. */
typedef struct {
    int64_t groups;
    double sums[CROC_MEASURE_COUNT];
    croc_measures most;
} crowd;

/* The groups whose measure has one highest bit. The selector is slow beside a small product, so it prices just one. */
typedef struct {
    crowd members;
    int64_t largest; /* its index */
} size_class;

typedef struct {
    croc_context *context;
    const croc_catalog *catalog;
    const croc_group_list *list;
    croc_portable_groups plan;
    double apart_cycles;
} planner;

static void add_crowd(crowd *to, const crowd *more) {
    to->groups += more->groups;
    for (size_t i = 0; i < CROC_MEASURE_COUNT; i++) {
        to->sums[i] += more->sums[i];
        to->most.of[i] = croc_max(to->most.of[i], more->most.of[i]);
    }
}

static double blocks_of(const croc_group_list *list, int64_t groups) {
    return list->sizes[0] ? 1 : (double)croc_ceil(groups, CROC_GROUPS_IN_BLOCK);
}

/* Each measure brings a term: work the compute units' time, tiles the idle workgroups of a grid that is sized for the
 * largest product, and steps the latency of a launch. Those of later measures than `last` are left out. */
static double joint_cycles(const planner *self, const crowd *joined, croc_measure last, bool *stores_groups) {
    const croc_queue *queue = &self->context->queue;
    double step = step_cycles[croc_types[self->list->model.a.type].accumulator];
    double idle = (double)joined->groups * (double)joined->most.of[CROC_TILES] - joined->sums[CROC_TILES];
    bool has_idle = last >= CROC_TILES && self->list->sizes[0];
    double busy = (joined->sums[CROC_WORK] * step + (has_idle ? idle * IDLE_CYCLES : 0)) / queue->device->units;
    double latency = last >= CROC_STEPS ? (double)joined->most.of[CROC_STEPS] * (step + TRIP_CYCLES) : 0;
    double blocks = blocks_of(self->list, joined->groups);
    double launch = self->catalog->machine.launch_cycles;
    double by_blocks = blocks * launch + DOUBT * hypot(busy, blocks * latency);
    double at_once = (blocks + 1) * launch + DOUBT * hypot(busy, latency);
    *stores_groups = at_once < by_blocks && joined->sums[CROC_TILES] <= INT32_MAX &&
                     (size_t)joined->groups * sizeof(croc_packed_group) <= croc_workspace_room(queue);
    return !joined->groups ? 0 : *stores_groups ? at_once : by_blocks;
}

static double apart_cycles(const planner *self, const size_class *class, croc_measure by) {
    croc_group_cursor at = {self->list, .next = class->largest};
    croc_next_group(&at);
    const croc_problem problem = croc_group_problem(&at);
    double launch = self->catalog->machine.launch_cycles;
    double own = croc_gemm_plan(self->context, self->catalog, &problem, (croc_choice){0}).cycles;
    return (double)class->members.groups * launch +
           fmax(own - launch, 0) * class->members.sums[by] / (double)class->members.most.of[by];
}

/* Returns how many groups are beyond the limits. */
static int64_t classify(const planner *self, croc_measure by, size_class classes[CLASS_COUNT]) {
    int64_t beyond = 0;
    for (croc_group_cursor at = {.list = self->list}; croc_next_group(&at);) {
        if (!croc_is_within(at.measures, self->plan.limits)) {
            beyond++;
            continue;
        }
        const uint64_t *of = at.measures.of;
        size_class *class = &classes[63 - __builtin_clzll(of[by])];
        class->largest = of[by] > class->members.most.of[by] ? at.next - 1 : class->largest;
        add_crowd(&class->members, &(crowd){1, {(double)of[0], (double)of[1], (double)of[2]}, at.measures});
    }
    return beyond;
}

/* Lowers one limit to where the whole takes the least time. */
static void settle_limit(planner *self, croc_measure by) {
    croc_portable_groups *plan = &self->plan;
    size_class classes[CLASS_COUNT] = {0};
    int64_t beyond = classify(self, by, classes);
    crowd below[CLASS_COUNT + 1] = {0};
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        below[i + 1] = below[i];
        add_crowd(&below[i + 1], &classes[i].members);
    }
    int best = CLASS_COUNT;
    double apart = self->apart_cycles;
    double launch = self->catalog->machine.launch_cycles;
    plan->cycles = apart + joint_cycles(self, &below[best], by, &plan->stores_groups);
    for (int i = CLASS_COUNT - 1; i >= 0 && apart + (double)classes[i].members.groups * launch < plan->cycles; i--) {
        if (!classes[i].members.groups) {
            continue;
        }
        bool stores_groups = false;
        apart += apart_cycles(self, &classes[i], by);
        double cycles = apart + joint_cycles(self, &below[i], by, &stores_groups);
        if (cycles < plan->cycles) {
            best = i;
            plan->cycles = cycles;
            plan->stores_groups = stores_groups;
            self->apart_cycles = apart;
        }
    }
    plan->limits.of[by] = below[best].most.of[by];
    plan->joined = below[best].groups;
    plan->apart = beyond + below[CLASS_COUNT].groups - plan->joined;
    plan->most_tiles = below[best].most.of[CROC_TILES];
}

croc_portable_groups croc_plan_portable_groups(croc_context *context, const croc_catalog *catalog,
                                               const croc_group_list *list) {
    bool serves = list->count > 1 && !list->model.skips_zeros[0] && !list->model.skips_zeros[1] &&
                  strcmp(context->queue.device->target, CROC_OPENCL_TARGET) != 0;
    if (!serves) {
        return (croc_portable_groups){.apart = list->count};
    }
    planner self = {context, catalog, list, .plan = {.limits = widest_limits}};
    settle_limit(&self, CROC_WORK);
    if (list->sizes[0]) {
        settle_limit(&self, CROC_TILES);
    }
    settle_limit(&self, CROC_STEPS);
    return self.plan;
}

/* Returns false if the groups differ in their transposes, or if one is beyond the kernels' numbers. */
static bool survey(const croc_group_list *list, croc_group_cursor *largest, croc_group_totals *totals) {
    for (croc_group_cursor at = {.list = list}; croc_next_group(&at);) {
        const croc_gemm_group *group = &at.group;
        for (size_t side = 0; side < 2 && largest->list; side++) {
            if ((group->operations[side] > CROC_NO_TRANS) != (largest->group.operations[side] > CROC_NO_TRANS)) {
                return false;
            }
        }
        if (!croc_is_within(at.measures, widest_limits)) {
            return false;
        }
        if (at.measures.of[CROC_WORK] > largest->measures.of[CROC_WORK]) {
            *largest = at;
        }
        double batches = (double)group->batches;
        totals->products += batches;
        totals->rows += batches * (double)group->sizes[CROC_SIZE_M];
        totals->columns += batches * (double)group->sizes[CROC_SIZE_N];
    }
    return largest->list;
}

/* It reads all its operands, and has the aligned strides that tensor maps need. */
static croc_problem model_of(croc_group_cursor largest) {
    croc_gemm_group *group = &largest.group;
    group->alpha = group->beta = croc_value_one(CROC_F32);
    group->batches = 1;
    group->sizes[CROC_SIZE_K] = croc_max(group->sizes[CROC_SIZE_K], 1);
    for (size_t i = 0; i < CROC_GROUPED_OPERANDS; i++) {
        const croc_problem *shared = &largest.list->model;
        int64_t unit = CROC_MAP_UNIT / croc_types[i < 2 ? shared->a.type : shared->d.type].bytes;
        group->sizes[CROC_SIZE_LDA + i] = croc_round_up(croc_max(group->sizes[CROC_SIZE_LDA + i], 1), unit);
    }
    croc_problem model = croc_group_problem(&largest);
    model.a.is_array = model.b.is_array = model.c.is_array = model.d.is_array = false;
    model.a.at.base = model.b.at.base = model.c.at.base = model.d.at.base = CROC_MAX_ALIGNMENT;
    return model;
}

static bool all_are_mapped(const croc_group_list *list, const croc_problem *model) {
    for (croc_group_cursor at = {.list = list}; croc_next_group(&at);) {
        const croc_problem own = croc_group_problem(&at);
        if (own.k &&
            !(croc_map_reaches(&own.a, &model->a, 1, (const int64_t[][2]){{own.m, own.k}, {model->m, model->k}}) &&
              croc_map_reaches(&own.b, &model->b, 1, (const int64_t[][2]){{own.k, own.n}, {model->k, model->n}}))) {
            return false;
        }
    }
    return true;
}

croc_generated_groups croc_plan_generated_groups(const croc_queue *queue, const croc_catalog *catalog,
                                                 const croc_group_list *list) {
    const croc_problem *shared = &list->model;
    croc_type type = shared->a.type;
    croc_group_cursor largest = {0};
    croc_group_totals totals = {0};
    croc_generated_groups made = {0};
    if (!(catalog->capabilities[type] & CROC_TAKES_GROUPS) || croc_types[type].accumulator != CROC_F32 ||
        shared->a_rounding != type || shared->skips_zeros[0] || shared->skips_zeros[1] ||
        !survey(list, &largest, &totals) || totals.products > (double)widest_limits.of[CROC_TILES]) {
        return made;
    }
    made.model = model_of(largest);
    made.records = (uint32_t)(list->sizes[0] ? (double)list->count : totals.products);
    const croc_plan plan = croc_select_for_groups(queue->device, catalog, &made.model, totals, 0);
    bool serves = plan.kernel && (!catalog->kernels[plan.kernel - 1].traits.box_a || all_are_mapped(list, &made.model));
    made.kernel = serves ? plan.kernel : 0;
    made.cycles = plan.cycles + blocks_of(list, list->count) * catalog->machine.launch_cycles +
                  (double)made.records / RECORDS_PER_TRIP * TRIP_CYCLES;
    return made;
}
