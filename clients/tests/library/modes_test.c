/* Which of Hopper's FP8 kernels serve each mode, pair of types and override row. */
#include "recorder.h"
#include "tuned.h"

#include <sys/mman.h>
#include <unistd.h>

enum { FULL_SUMS = 1, FAST_SUMS, SCALED, GROUPED, STAND_IN, ANY_E4M3, ANY_E5M2, FP8_KERNEL_COUNT = ANY_E5M2 };

/* Hopper's FP8 kernels. Those with a mode are the faster, so that a selector that ignores modes would take them. */
static void set_up_fp8(void) {
    const croc_kernel *before = ((const croc_catalog *)device.user_data)->kernels;
    const croc_kernel_traits mapped = before[MAPPED - 1].traits;
    const croc_kernel_traits portable = before[PORTABLE_F8 - 1].traits;
    croc_kernel kernels[FP8_KERNEL_COUNT] = {
        {CROC_F8, CROC_TN, mapped, .function = loaded("full")},
        {CROC_F8, CROC_TN, mapped, .function = loaded("fast")},
        {CROC_F8, CROC_TN, mapped, .function = loaded("scaled")},
        {CROC_F8, CROC_TN, mapped, .function = loaded("grouped")},
        {CROC_BF16, CROC_TN, mapped, .function = loaded("bf16")},
        {CROC_F8, CROC_ANY_LAYOUT, portable, .function = loaded("portable")},
        {CROC_BF8, CROC_ANY_LAYOUT, portable, .function = loaded("portable")},
    };
    const uint32_t modes[] = {0, CROC_SUMS_FAST, CROC_SCALES_BLOCKS, CROC_TAKES_GROUPS};
    for (uint32_t i = 0; i < GROUPED; i++) {
        kernels[i].traits.capabilities = CROC_FUSES | CROC_NARROWS | CROC_MIXES | modes[i];
        kernels[i].traits.tile_k = 128;
        kernels[i].traits.step_cycles -= 60 * i;
    }
    /* So that a tail starts within a block of scales. */
    kernels[SCALED - 1].traits.tile_m = 192;
    kernels[SCALED - 1].traits.tile_n = 176;
    install(kernels, FP8_KERNEL_COUNT);
}

/* In TN, into bf16. */
static croc_problem fp8_product(croc_type a, croc_type b, int64_t m, int64_t n, int64_t k) {
    croc_problem problem = product(a, m, n, k);
    problem.a = croc_view_transposed(tight(a, k, m));
    problem.b.type = problem.b_rounding = b;
    problem.c = problem.d = tight(CROC_BF16, m, n);
    return problem;
}

static bool has_flag(size_t launch, croc_gemm_flag flag) {
    return seen.launches[launch].args.flags >> flag & 1;
}

static bool has_pair(size_t launch, croc_type a, croc_type b) {
    return has_flag(launch, CROC_GEMM_A_IS_E5M2) == (a == CROC_BF8) &&
           has_flag(launch, CROC_GEMM_B_IS_E5M2) == (b == CROC_BF8);
}

static const croc_block_scales squares_and_lines[2] = {
    {{BASE, 0, 1 << 10, 4, 1 << 20}, 7, CROC_SCALED_DEPTH_SHIFT, .first_line = 0},
    {{POOL, 0, 4, 1 << 16, 1 << 24}, 0, CROC_SCALED_DEPTH_SHIFT, .first_line = 0}};

static void test_modes(void) {
    const struct {
        bool is_fast, has_blocks;
        const char *choice;
        uint32_t serving; /* a bit for each kernel */
    } cases[] = {{false, false, "full", 1 << FULL_SUMS | 1 << ANY_E4M3},
                 {true, false, "fast", 1 << FULL_SUMS | 1 << FAST_SUMS | 1 << ANY_E4M3},
                 {false, true, "scaled", 1 << SCALED},
                 {true, true, "scaled", 1 << SCALED},
                 {false, false, "full", 1 << FULL_SUMS | 1 << ANY_E4M3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        croc_problem problem = fp8_product(CROC_F8, CROC_F8, 1536, 1408, 512);
        problem.allows_fast_sums = cases[i].is_fast;
        problem.blocks = cases[i].has_blocks ? squares_and_lines : NULL;
        CHECK(runs(&problem, cases[i].choice));
        for (uint32_t kernel = 1; kernel <= FP8_KERNEL_COUNT; kernel++) {
            CHECK(croc_gemm_accepts(&context, device.user_data, &problem, kernel) == (cases[i].serving >> kernel & 1));
        }
        /* With nowhere to repack, block scales are handed back, since the portable kernel would ignore them. */
        context.queue.workspace_bytes = 0;
        problem.a.at.offset = 1;
        CHECK(cases[i].has_blocks ? croc_gemm_run(&context, &problem, (croc_choice){0}) == CROC_UNSUITED
                                  : runs(&problem, "portable"));
        context.queue.workspace_bytes = CROC_DEFAULT_WORKSPACE_BYTES;
    }
}

static void test_mixed_pairs(void) {
    for (int pair = 0; pair < 4; pair++) {
        croc_type a = pair & 2 ? CROC_BF8 : CROC_F8;
        croc_type b = pair & 1 ? CROC_BF8 : CROC_F8;
        croc_problem problem = fp8_product(a, b, 2048, 1024, 512);
        CHECK(runs(&problem, "full") && has_pair(0, a, b) && seen.allocations == 0);
        CHECK(is_map(0, 512, 2048, 1, 64) && croc_types[seen.maps[0].type].bytes == 1 && seen.maps[0].address == BASE);

        /* A copy keeps its operand's type, or takes the one that it is rounded to. */
        problem.a = tight(a, 2048, 512);
        problem.b.at.offset = 1;
        CHECK(runs(&problem, "pack copy full") && has_pair(2, a, b));
        CHECK(seen.launches[0].portable.output_type == a && seen.launches[1].portable.output_type == b);
        problem.b = tight(CROC_F16, 512, 1024);
        CHECK(runs(&problem, "pack pack full") && has_pair(2, a, b) && seen.launches[1].portable.output_type == b);
    }
    const croc_problem foreign = fp8_product(CROC_F8, CROC_BF8_FNUZ, 2048, 1024, 512);
    CHECK(runs(&foreign, "pack pack bf16"));
}

static void test_narrow_outputs(void) {
    const croc_type outputs[] = {CROC_F32, CROC_F16, CROC_BF16};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        croc_problem problem = fp8_product(CROC_BF8, CROC_F8, 2048, 1024, 512);
        problem.c = problem.d = tight(outputs[i], 2048, 1024);
        problem.beta = croc_value_one(CROC_F32);
        CHECK(runs(&problem, "full") && has_flag(0, CROC_GEMM_F16_OUTPUT) == (outputs[i] == CROC_F16) &&
              has_flag(0, CROC_GEMM_BF16_OUTPUT) == (outputs[i] == CROC_BF16));
        CHECK(has_flag(0, CROC_GEMM_D_IS_MAPPED) == (i > 0) && has_flag(0, CROC_GEMM_C_IS_MAPPED) == (i > 0));

        /* Partial sums are never narrow. */
        problem = fp8_product(CROC_BF8, CROC_F8, 256, 128, 1 << 16);
        problem.c = problem.d = tight(outputs[i], 256, 128);
        CHECK(runs(&problem, "full map") && has_pair(0, CROC_BF8, CROC_F8) && !has_flag(0, CROC_GEMM_D_IS_MAPPED) &&
              !has_flag(0, CROC_GEMM_F16_OUTPUT) && !has_flag(0, CROC_GEMM_BF16_OUTPUT));
    }
}

static int64_t scale_place(const croc_block_scales *scales, int64_t line, int64_t batch) {
    return (int64_t)scales->at.base + scales->at.offset + batch * scales->at.batch_stride +
           ((scales->first_line + line) >> scales->line_shift) * scales->at.row_stride;
}

/* Each line of each launch must find the scales that it has in the whole problem. Returns the launches that start
 * within a block. */
static int check_scales(const croc_problem *problem, size_t least_launches) {
    size_t launches = 0;
    int within_blocks = 0;
    run(problem, 0);
    for (size_t i = 0; i < seen.launch_count; i++) {
        const croc_gemm_scaled_args *args = &seen.launches[i].scaled;
        if (strcmp(seen.launches[i].symbol, "scaled") != 0) {
            CHECK(i > 0 && seen.launches[i].portable.parts == seen.launches[i - 1].args.splits.value);
            continue;
        }
        launches++;
        CHECK(args->mapped.common.k_per_split % 128 == 0);
        for (size_t side = 0; side < 2; side++) {
            int64_t offset = side == 0 ? args->mapped.common.a.offset : args->mapped.common.b.offset;
            int64_t batch_stride = (side == 0 ? problem->m : problem->n) * problem->k;
            bool agrees = args->blocks[side].at.column_stride == problem->blocks[side].at.column_stride;
            for (int64_t line = 0; line < (side == 0 ? args->mapped.common.m : args->mapped.common.n); line++) {
                agrees &= scale_place(&args->blocks[side], line, 1) ==
                          scale_place(&problem->blocks[side], offset % batch_stride / problem->k + line,
                                      offset / batch_stride + 1);
            }
            CHECK(agrees);
            within_blocks += args->blocks[side].first_line != 0;
        }
    }
    CHECK(launches >= least_launches);
    return within_blocks;
}

static void test_block_scales(void) {
    const croc_block_scales lines_and_squares[] = {squares_and_lines[1], squares_and_lines[0]};
    for (int turn = 0; turn < 2; turn++) {
        /* A little more than 66 tiles, which leave a tail. */
        croc_problem rows = fp8_product(CROC_F8, CROC_BF8, 34 * 192L, 2 * 176L, 1 << 15);
        croc_problem columns = fp8_product(CROC_F8, CROC_BF8, 2 * 192L, 34 * 176L, 1 << 15);
        croc_problem pieces = fp8_product(CROC_F8, CROC_BF8, 400, 400, 128);
        pieces.batches = 3;
        rows.blocks = columns.blocks = pieces.blocks = turn ? lines_and_squares : squares_and_lines;
        CHECK(check_scales(&rows, 2) == !turn && check_scales(&columns, 2) == turn);
        /* Limits that cut rows, columns and batches. */
        device.max_extent = 208;
        device.max_items = 8;
        CHECK(check_scales(&pieces, 5) > 0);
        device.max_extent = CROC_GEMM_MAX_EXTENT;
        device.max_items = INT32_MAX;
    }
}

static void read_overrides(const char *rows) {
    croc_catalog *catalog = device.user_data;
    for (uint32_t i = 0; i < catalog->count; i++) {
        snprintf(catalog->kernels[i].name, sizeof catalog->kernels[i].name, "%s", catalog->kernels[i].function.symbol);
    }
    int file = memfd_create("overrides", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    dprintf(file, "target,transA,transB,M,N,K,output_type,version,mode,input_type,b_type,kernel\n");
    for (const char *row = rows; *row; row = strchr(row, '\n') + 1) {
        dprintf(file, "sm_90a,T,N,256,256,512,bf16_r,%.*s\n", (int)strcspn(row, "\n"), row);
    }
    setenv("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH", path, 1);
    snprintf(device.target, sizeof device.target, "sm_90a");
    catalog->tuned_count = 0;
    croc_tuned_prepare(&device, catalog);
    close(file);
}

static void test_override_rows(void) {
    const croc_block_scales lines[2] = {squares_and_lines[1], squares_and_lines[1]};
    const struct {
        croc_type a, b;
        bool is_fast;
        const croc_block_scales *blocks;
    } problems[] = {{CROC_F8, CROC_F8, false, NULL},  {CROC_F8, CROC_F8, true, NULL},
                    {CROC_F8, CROC_F8, true, lines},  {CROC_F8, CROC_F8, false, squares_and_lines},
                    {CROC_F8, CROC_BF8, false, NULL}, {CROC_BF8, CROC_F8, true, NULL}};
    static const struct {
        const char *rows;
        const char *taken; /* for each problem, the row that names its kernel, from 1 */
    } files[] = {{"1,,f8_r,,full\n1,,f8_r,,scaled\n", "112200"},
                 {"1,,f8_r,,full\n1,,f8_r,,\n", "110000"},
                 {"1,fast,f8_r,bf8_r,full\n", "110000"},
                 {"2,plain,f8_r,,full\n2,scaled,f8_r,f8_r,scaled\n", "102000"},
                 {"2,FAST,f8_r,,full\n2,scaled_squares,f8_r,,scaled\n", "010200"},
                 {"2,,f8_r,bf8_r,full\n2,fast,bf8_r,f8_r,fast\n", "000012"},
                 {"1,,f8_r,,full\n2,fast,f8_r,,\n", "100000"},
                 {"1,,f8_r,,scaled\n2,any,f8_r,,\n2,plain,f8_r,,full\n", "300000"},
                 {"2,slow,f8_r,,full\n2,,f8_r,f16_r,full\n2,,bf8_r,f8_r,full\n", "000003"}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        read_overrides(files[i].rows);
        for (size_t j = 0; j < sizeof problems / sizeof *problems; j++) {
            croc_problem problem = fp8_product(problems[j].a, problems[j].b, 256, 256, 512);
            problem.allows_fast_sums = problems[j].is_fast;
            problem.blocks = problems[j].blocks;
            const croc_shape shape = croc_shape_of(&problem);
            const croc_plan plan = croc_tuned_plan(device.user_data, UNITS, &shape);
            if (!CHECK((plan.kernel ? plan.row->line - 1 : 0) == (uint32_t)(files[i].taken[j] - '0'))) {
                fprintf(stderr, "file %zu, problem %zu\n", i, j);
            }
        }
    }
}

int main(void) {
    set_up();
    set_up_fp8();
    test_modes();
    test_mixed_pairs();
    test_narrow_outputs();
    test_block_scales();
    test_override_rows();
    return failures != 0;
}
