#include "options.h"

#include "element.h"
#include "peer.h"
#include "support.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_LONG_CODE = 256, FIRST_SCAN_VALUE = -999 };

typedef enum {
    SWITCH,
    BOOLEAN,
    COUNT,   /* from 0 to 2^31 - 1 */
    SIZE,    /* from 0 to 2^62 */
    EXTENT,  /* a SIZE, but in a file it may be negative where the routine has no such argument */
    INTEGER, /* from -2^62 to 2^62 */
    REAL,
    TYPE,
    CHOICE,
    NAME,
    TEXT, /* points into argv */
    LIST,
    LABEL,  /* for people */
    IDLE,   /* does not change the timed call. Any value but its choices gets a note */
    REFUSED /* its help says why */
} option_kind;

typedef struct {
    const char *name;
    int64_t value;
} choice;

typedef struct {
    const char *flag; /* null if only YAML has it */
    const char *key;  /* null if only the command line has it */
    char letter;
    option_kind kind;
    size_t offset;
    const char *help;
    /* These end with a null name, and those after an empty one are not shown. Other kinds than CHOICE take them too. */
    const choice *choices;
} option;

static const choice operations[] = {{"N", rocblas_operation_none},
                                    {"T", rocblas_operation_transpose},
                                    {"C", rocblas_operation_conjugate_transpose},
                                    {0}};
static const choice fills[] = {{"U", rocblas_fill_upper}, {"L", rocblas_fill_lower}, {0}};
static const choice sides[] = {{"L", rocblas_side_left}, {"R", rocblas_side_right}, {0}};
static const choice diagonals[] = {{"N", rocblas_diagonal_non_unit}, {"U", rocblas_diagonal_unit}, {0}};
static const choice semirings[] = {{"0", rocblas_geam_ex_operation_min_plus},
                                   {"1", rocblas_geam_ex_operation_plus_min},
                                   {"", 0},
                                   {"rocblas_geam_ex_operation_min_plus", rocblas_geam_ex_operation_min_plus},
                                   {"rocblas_geam_ex_operation_plus_min", rocblas_geam_ex_operation_plus_min},
                                   {0}};
static const choice booleans[] = {{"0", 0},  {"1", 1},   {"false", 0}, {"true", 1}, {"", 0},
                                  {"no", 0}, {"yes", 1}, {"off", 0},   {"on", 1},   {0}};
static const choice type_words[] = {{"half", F16},
                                    {"single", F32},
                                    {"double", F64},
                                    {"single complex", C32},
                                    {"double complex", C64},
                                    {"f8_fnuz_r", F8_FNUZ},
                                    {"bf8_fnuz_r", BF8_FNUZ},
                                    {"f6_r", TYPE_F6},
                                    {"bf6_r", TYPE_BF6},
                                    {"f4_r", TYPE_F4},
                                    {"default", NOT_GIVEN},
                                    {"hipblaslt_datatype_invalid", NOT_GIVEN},
                                    {0}};
static const choice compute_words[] = {{"half", F16},
                                       {"single", F32},
                                       {"double", F64},
                                       {"single complex", C32},
                                       {"double complex", C64},
                                       {"x", TYPE_XF32},
                                       {"xf32_r", TYPE_XF32},
                                       {"f32_f16_r", TYPE_FAST_F16},
                                       {"f32_bf16_r", TYPE_FAST_BF16},
                                       {"c_f16_r", F16},
                                       {"c_f32_r", F32},
                                       {"c_f64_r", F64},
                                       {"c_i32_r", I32},
                                       {"c_xf32_r", TYPE_XF32},
                                       {"c_f32_fast_f16_r", TYPE_FAST_F16},
                                       {"c_f32_fast_bf16_r", TYPE_FAST_BF16},
                                       {0}};
static const choice scale_modes[] = {{"0", SCALE_NONE},
                                     {"1", SCALE_SCALAR},
                                     {"2", SCALE_VECTOR},
                                     {"3", SCALE_MX},
                                     {"4", SCALE_128},
                                     {"5", SCALE_128X128},
                                     {"", 0},
                                     {"none", SCALE_NONE},
                                     {"Scalar", SCALE_SCALAR},
                                     {"Vector", SCALE_VECTOR},
                                     {"Block", SCALE_MX},
                                     {"false", SCALE_NONE},
                                     {"true", SCALE_SCALAR},
                                     {0}};
static const choice activations[] = {{"none", ACTIVATION_NONE},
                                     {"relu", ACTIVATION_RELU},
                                     {"gelu", ACTIVATION_GELU},
                                     {"swish", ACTIVATION_SWISH},
                                     {"clamp", ACTIVATION_CLAMP},
                                     {"sigmoid", ACTIVATION_SIGMOID},
                                     {0}};
static const choice bias_sources[] = {{"a", OPERAND_A}, {"b", OPERAND_B}, {"d", OPERAND_D}, {0}};
static const choice algo_methods[] = {{"heuristic", ALGO_HEURISTIC}, {"all", ALGO_ALL}, {"index", ALGO_INDEX}, {"", 0},
                                      {"0", ALGO_HEURISTIC},         {"1", ALGO_ALL},   {"2", ALGO_INDEX},     {0}};
static const choice every_solution[] = {{"-1", INT32_MAX}, {0}};
/* 1, and then a bit for each matrix that is transposed. */
static const choice layouts[] = {{"NN", 1}, {"TN", 3}, {"NT", 5}, {"TT", 7}, {0}};
static const choice initializations[] = {{"hpl", DATA_UNIFORM},
                                         {"rand_int", DATA_INTEGERS},
                                         {"trig_float", DATA_TRIGONOMETRIC},
                                         {"normal", DATA_NORMAL},
                                         {"zero", DATA_ZERO},
                                         {"rand_int_zero_one", DATA_BITS},
                                         {"", 0},
                                         {"random_int", DATA_INTEGERS},
                                         {"norm_dist", DATA_NORMAL},
                                         {"111", DATA_INTEGERS},
                                         {"222", DATA_TRIGONOMETRIC},
                                         {"333", DATA_UNIFORM},
                                         {0}};
static const choice composites[] = {{"f32", rocblas_compute_type_f32},
                                    {"f8_f8_f32", rocblas_compute_type_f8_f8_f32},
                                    {"f8_bf8_f32", rocblas_compute_type_f8_bf8_f32},
                                    {"bf8_f8_f32", rocblas_compute_type_bf8_f8_f32},
                                    {"bf8_bf8_f32", rocblas_compute_type_bf8_bf8_f32},
                                    {0}};
/* The Fortran module binds the C functions, so the call is the same. */
static const choice apis[] = {{"0", 0},    {"1", 1},       {"2", 0},          {"3", 1}, {"C", 0},
                              {"C_64", 1}, {"FORTRAN", 0}, {"FORTRAN_64", 1}, {0}};
static const choice atomics[] = {{"atomics_allowed", rocblas_atomics_allowed},
                                 {"atomics_not_allowed", rocblas_atomics_not_allowed},
                                 {"", 0},
                                 {"false", rocblas_atomics_not_allowed},
                                 {"true", rocblas_atomics_allowed},
                                 {"0", rocblas_atomics_not_allowed},
                                 {"1", rocblas_atomics_allowed},
                                 {0}};
static const choice gemm_flags[] = {{"none", rocblas_gemm_flags_none},
                                    {"use_cu_efficiency", rocblas_gemm_flags_use_cu_efficiency},
                                    {"fp16_alt_impl", rocblas_gemm_flags_fp16_alt_impl},
                                    {"check_solution_index", rocblas_gemm_flags_check_solution_index},
                                    {"fp16_alt_impl_rnz", rocblas_gemm_flags_fp16_alt_impl_rnz},
                                    {"stochastic_rounding", rocblas_gemm_flags_stochastic_rounding},
                                    {0}};
static const choice peers[] = {{"cublas", PEER_CUBLAS}, {"clblast", PEER_CLBLAST}, {0}};
static const choice methods[] = {{"strict", METHOD_STRICT}, {"back-to-back", METHOD_BACK_TO_BACK}, {0}};
static const choice off[] = {{"0", 0}, {"false", 0}, {0}};
static const choice on[] = {{"1", 0}, {"true", 0}, {0}};
static const choice no_hipblaslt[] = {{"-1", 0}, {"0", 0}, {0}};
static const choice usual_pad[] = {{"0", 0}, {"4096", 0}, {0}};
static const choice linux_flags[] = {{"ALL", 0}, {"LINUX", 0}, {"3", 0}, {"1", 0}, {0}};

#define AT(member) offsetof(bench_options, member)

static const char logged_function[] = "rocblas_function";

static const option table[] = {
    {"function", "function", 'f', NAME, AT(function), "the routine, such as axpy or gemm_strided_batched_ex", NULL},
    {NULL, logged_function, 0, NAME, AT(function), NULL, NULL},
    {"precision", "precision", 'r', TYPE, AT(precision), "h, s, d, c, z, bf16_r, i8_r, f8_r, bf8_r... (s)", type_words},
    {"a_type", "a_type", 0, TYPE, AT(types[0]), "the type of A (the precision)", type_words},
    {"b_type", "b_type", 0, TYPE, AT(types[1]), "the type of B (the precision)", type_words},
    {"c_type", "c_type", 0, TYPE, AT(types[2]), "the type of C (the precision's output type)", type_words},
    {"d_type", "d_type", 0, TYPE, AT(types[3]), "the type of D (that of C)", type_words},
    {"compute_type", "compute_type", 0, TYPE, AT(compute_type), "the type of the scalars and the sums", compute_words},
    {"composite_compute_type", "composite_compute_type", 0, CHOICE, AT(composite_compute_type), "for gemm_ex3 (f32)",
     composites},
    {"transposeA", "transA", 0, CHOICE, AT(trans_a), "(N)", operations},
    {"transposeB", "transB", 0, CHOICE, AT(trans_b), "(N)", operations},
    {"uplo", "uplo", 0, CHOICE, AT(uplo), "(U)", fills},
    {"side", "side", 0, CHOICE, AT(side), "(L)", sides},
    {"diag", "diag", 0, CHOICE, AT(diag), "(N)", diagonals},
    {"geam_ex_op", "geam_ex_op", 0, CHOICE, AT(geam_ex_op), "min-plus or plus-min (0)", semirings},
    {"sizem", "M", 'm', EXTENT, AT(m), "(128)", NULL},
    {"sizen", "N", 'n', EXTENT, AT(n), "(128)", NULL},
    {"sizek", "K", 'k', EXTENT, AT(k), "terms of each sum, or diagonals of a band (128)", NULL},
    {"kl", "KL", 0, EXTENT, AT(kl), "diagonals below the main one (32)", NULL},
    {"ku", "KU", 0, EXTENT, AT(ku), "and above it (32)", NULL},
    {"batch_count", "batch_count", 0, EXTENT, AT(batch_count), "(1)", NULL},
    {"lda", "lda", 0, EXTENT, AT(lds[0]), "a leading dimension is raised to the least that is valid", NULL},
    {"ldb", "ldb", 0, EXTENT, AT(lds[1]), "", NULL},
    {"ldc", "ldc", 0, EXTENT, AT(lds[2]), "", NULL},
    {"ldd", "ldd", 0, EXTENT, AT(lds[3]), "", NULL},
    {"incx", "incx", 0, INTEGER, AT(lds[OPERAND_X]), "(1)", NULL},
    {"incy", "incy", 0, INTEGER, AT(lds[OPERAND_Y]), "(1)", NULL},
    {"stride_a", "stride_a", 0, INTEGER, AT(strides[0]), "elements from one batch to the next", NULL},
    {"stride_b", "stride_b", 0, INTEGER, AT(strides[1]), "", NULL},
    {"stride_c", "stride_c", 0, INTEGER, AT(strides[2]), "", NULL},
    {"stride_d", "stride_d", 0, INTEGER, AT(strides[3]), "", NULL},
    {"stride_x", "stride_x", 0, INTEGER, AT(strides[OPERAND_X]), "", NULL},
    {"stride_y", "stride_y", 0, INTEGER, AT(strides[OPERAND_Y]), "", NULL},
    {"any_stride", "any_stride", 0, BOOLEAN, AT(any_stride), "let the batches of an output overlap (0)", booleans},
    {"alpha", "alpha", 0, REAL, AT(alpha), "(1)", NULL},
    {"alphai", "alphai", 0, REAL, AT(alphai), "the imaginary part (0)", NULL},
    {"beta", "beta", 0, REAL, AT(beta), "(0)", NULL},
    {"betai", "betai", 0, REAL, AT(betai), "the imaginary part (0)", NULL},
    {"outofplace", "outofplace", 0, SWITCH, AT(outofplace), "keep D apart from C, or trmm's C from B", booleans},
    {"algo", "algo", 0, COUNT, AT(algo), "1 makes the solution index count (0)", NULL},
    {"solution_index", "solution_index", 0, INTEGER, AT(solution_index), "(0)", NULL},
    {"flags", "flags", 0, COUNT, AT(flags), "rocblas_gemm_flags (0)", gemm_flags},
    {"math_mode", "math_mode", 0, BOOLEAN, AT(math_mode), "1 allows xf32 (0)", booleans},
    {"atomics_allowed", NULL, 0, SWITCH, AT(atomics_mode), "the default", booleans},
    {"atomics_not_allowed", NULL, 0, SWITCH, AT(atomics_not_allowed), "", booleans},
    {NULL, "atomics_mode", 0, CHOICE, AT(atomics_mode), NULL, atomics},
    {"api", "api", 0, CHOICE, AT(api), "1 calls the _64 function (0)", apis},
    {"workspace", "user_allocated_workspace", 0, SIZE, AT(workspace), "bytes; 0 leaves it to the library", NULL},
    {"workspace_size", "workspace_size", 0, SIZE, AT(workspace), "the same", NULL},
    {"HMM", "HMM", 0, BOOLEAN, AT(managed), "keep the operands in managed memory (0)", booleans},
    {"fortran", "fortran", 0, SWITCH, AT(fortran), "the same call, since the Fortran module binds the C function",
     booleans},
    {"initialization", "initialization", 0, CHOICE, AT(initialization), "the data (hpl; normal in a table)",
     initializations},
    {"verify", "norm_check", 'v', BOOLEAN, AT(verify), "check the result and print its error", booleans},
    {"test", "unit_check", 't', BOOLEAN, AT(unit_check), "check the result", booleans},
    {"iters", "iters", 'i', COUNT, AT(iters), "timed calls (10)", NULL},
    {"cold_iters", "cold_iters", 'j', COUNT, AT(cold_iters), "calls before them (2)", NULL},
    {"flush_batch_count", "flush_batch_count", 0, COUNT, AT(flush_batch_count), "copies of the operands to take turns",
     NULL},
    {"flush_memory_size", "flush_memory_size", 0, SIZE, AT(flush_memory_size), "or the bytes that those fill", NULL},
    {"log_function_name", NULL, 0, SWITCH, AT(log_function_name), "add a column for the routine", booleans},
    {"log_datatype", NULL, 0, SWITCH, AT(log_datatype), "add columns for the types", booleans},
    {"z", NULL, 'z', BOOLEAN, AT(log_both), "both of those", booleans},
    {"device", NULL, 0, COUNT, AT(device), "(0)", NULL},
    {"parallel_devices", NULL, 0, COUNT, AT(parallel_devices), "run on the first N devices at once", NULL},
    {"yaml", NULL, 0, TEXT, AT(yaml), "run the problems in this YAML file or log", NULL},
    {"function_filter", NULL, 0, TEXT, AT(function_filter), "only those whose routine contains this", NULL},
    {"name_filter", NULL, 0, TEXT, AT(name_filter), "only those whose name or group contains this", NULL},
    {"groups", NULL, 0, TEXT, AT(groups), "only those of these groups, such as square,decode", NULL},
    {"layout", NULL, 0, CHOICE, AT(layout), "give every problem these transposes, whatever its file says", layouts},
    {"shapes", NULL, 0, TEXT, AT(shapes), "print a table for the shapes in this CSV file", NULL},
    {"compare", NULL, 0, CHOICE, AT(compare), "print a table with that library's times too", peers},
    {"method", NULL, 0, CHOICE, AT(method), "how a table is timed (strict with --compare cublas)", methods},
    {"kernels", NULL, 0, TEXT, AT(kernels), "print a table of 'all' kernels, or of those whose name contains this",
     NULL},
    {"splits", NULL, 0, LIST, AT(splits), "print a table of these split-K counts, such as 1,2,4", NULL},
    {"time_ms", NULL, 0, COUNT, AT(time_ms), "how long to time each entry of a table; 0 times one call", NULL},
    {"latency", NULL, 0, SWITCH, AT(latency), "print what a first GEMM, and a repeated one, cost the host", booleans},
    {"shuffle", NULL, 0, SWITCH, AT(shuffle), "time a file's GEMMs as eager calls whose shape keeps changing",
     booleans},
    {"version", NULL, 0, SWITCH, AT(version), "print the version", booleans},
    {"help", NULL, 'h', SWITCH, AT(help), "", booleans},
    {NULL, "name", 0, NAME, AT(name), NULL, NULL},
    {NULL, "call_count", 0, SIZE, AT(call_count), NULL, NULL},
    /* AMD's profile log has these too. */
    {NULL, "trans", 0, CHOICE, AT(trans_a), NULL, operations},
    {NULL, "batch", 0, EXTENT, AT(batch_count), NULL, NULL},
    {NULL, "ldinvA", 0, EXTENT, AT(lds[OPERAND_C]), NULL, NULL},
    {NULL, "bsa", 0, INTEGER, AT(strides[OPERAND_A]), NULL, NULL},
    {NULL, "bsinvA", 0, INTEGER, AT(strides[OPERAND_C]), NULL, NULL},
    /* AMD's files and older releases have these. */
    {"c_noalias_d", "c_noalias_d", 0, SWITCH, AT(outofplace), NULL, booleans},
    {NULL, "geam_op", 0, CHOICE, AT(geam_ex_op), NULL, semirings},
    {NULL, "stochastic_rounding", 0, BOOLEAN, AT(stochastic_rounding), NULL, booleans},
    {NULL, "stride_scale", 0, REAL, AT(stride_scale), NULL, NULL},
    {NULL, "scan", 0, INTEGER, AT(scans[0]), NULL, NULL},
    {NULL, "scan_2", 0, INTEGER, AT(scans[1]), NULL, NULL},
    {NULL, "category", 0, LABEL, 0, NULL, NULL},
    {NULL, "known_bug_platforms", 0, LABEL, 0, NULL, NULL},
    {"use_hipblaslt", "use_hipblaslt", 0, IDLE, 0, NULL, no_hipblaslt},
    {"arithmetic_check", "arithmetic_check", 0, IDLE, 0, NULL, NULL},
    {"incb", "incb", 0, IDLE, 0, NULL, off},
    {NULL, "incd", 0, IDLE, 0, NULL, off},
    {NULL, "timing", 0, IDLE, 0, NULL, booleans},
    {NULL, "gpu_arch", 0, IDLE, 0, NULL, off},
    {NULL, "os_flags", 0, IDLE, 0, NULL, linux_flags},
    {NULL, "pad", 0, IDLE, 0, NULL, usual_pad},
    {NULL, "threads", 0, IDLE, 0, NULL, off},
    {NULL, "streams", 0, IDLE, 0, NULL, off},
    {NULL, "devices", 0, IDLE, 0, NULL, off},
    {NULL, "res_check", 0, IDLE, 0, NULL, off},
    {NULL, "graph_test", 0, IDLE, 0, NULL, off},
    {NULL, "repeatability_check", 0, IDLE, 0, NULL, off},
    {NULL, "pointer_mode_host", 0, IDLE, 0, NULL, on},
    {NULL, "pointer_mode_device", 0, IDLE, 0, NULL, on},
    {NULL, "cleanup", 0, IDLE, 0, NULL, on},
    {NULL, "samples", 0, IDLE, 0, NULL, NULL},
    {NULL, "step_size", 0, IDLE, 0, NULL, NULL},
    {NULL, "step_mult", 0, IDLE, 0, NULL, NULL},
    /* hipblaslt-bench's. */
    {"transA", NULL, 0, CHOICE, AT(trans_a), NULL, operations},
    {"transB", NULL, 0, CHOICE, AT(trans_b), NULL, operations},
    {"compute_input_typeA", "compute_input_typeA", 0, TYPE, AT(matmul.input_types[0]),
     "the type that A is rounded to first", type_words},
    {"compute_input_typeB", "compute_input_typeB", 0, TYPE, AT(matmul.input_types[1]), "", type_words},
    {"scale_type", "scale_type", 0, TYPE, AT(matmul.scale_type),
     "of alpha and beta, which follows from the compute type", type_words},
    {"scaleA", "scaleA", 0, CHOICE, AT(matmul.scale_modes[0]),
     "none, scalar, vector, MX, blocks of 128, or of 128x128 (0)", scale_modes},
    {"scaleB", "scaleB", 0, CHOICE, AT(matmul.scale_modes[1]), "", scale_modes},
    {"scaleABlockRowSize", "scaleABlockRowSize", 0, COUNT, AT(matmul.scale_blocks[0][0]), NULL, NULL},
    {"scaleABlockColSize", "scaleABlockColSize", 0, COUNT, AT(matmul.scale_blocks[0][1]), NULL, NULL},
    {"scaleBBlockRowSize", "scaleBBlockRowSize", 0, COUNT, AT(matmul.scale_blocks[1][0]), NULL, NULL},
    {"scaleBBlockColSize", "scaleBBlockColSize", 0, COUNT, AT(matmul.scale_blocks[1][1]), NULL, NULL},
    {"scaleC", "scaleC", 0, BOOLEAN, AT(matmul.scale_c), "a scalar scale (0)", booleans},
    {"scaleD", "scaleD", 0, BOOLEAN, AT(matmul.scale_d), "", booleans},
    {"scaleE", "scaleE", 0, BOOLEAN, AT(matmul.scale_e), "", booleans},
    {"scaleAlpha_vector", "scaleAlpha_vector", 0, SWITCH, AT(matmul.alpha_vector), "an alpha for each row", booleans},
    {"amaxD", "amaxD", 0, SWITCH, AT(matmul.amax), "write D's largest magnitude", booleans},
    {"fast_accum", "fast_accum", 0, SWITCH, AT(matmul.fast_accum), "let FP8 be summed with fewer bits", booleans},
    {"activation_type", "activation_type", 0, CHOICE, AT(matmul.activation), "(none)", activations},
    {"activation_arg1", "activation_arg1", 0, REAL, AT(matmul.limits[0]), "the clamp's lower limit (0)", NULL},
    {"activation_arg2", "activation_arg2", 0, REAL, AT(matmul.limits[1]), "and its upper one (inf)", NULL},
    {"bias_vector", "bias_vector", 0, SWITCH, AT(matmul.bias_vector), "add a bias, or with --gradient write one",
     booleans},
    {"bias_type", "bias_type", 0, TYPE, AT(matmul.bias_type), "(hipBLASLt's default)", type_words},
    {"bias_source", "bias_source", 0, CHOICE, AT(matmul.bias_source), "what a bias gradient sums (d)", bias_sources},
    {"gradient", "gradient", 0, SWITCH, AT(matmul.gradient), "the activation's gradient, or the bias's", booleans},
    {"use_e", "use_e", 0, SWITCH, AT(matmul.use_e), "write aux, the matrix E", booleans},
    {"aux_type", "aux_type", 0, TYPE, AT(matmul.aux_type), "(that of D)", type_words},
    {"lde", "lde", 0, SIZE, AT(matmul.lde), "", NULL},
    {"stride_e", "stride_e", 0, SIZE, AT(matmul.stride_e), "", NULL},
    {"swizzleA", "swizzle_a", 0, SWITCH, AT(matmul.swizzles[0]), "in a swizzled order", booleans},
    {"swizzleB", "swizzle_b", 0, SWITCH, AT(matmul.swizzles[1]), "", booleans},
    {"c_equal_d", "c_equal_d", 0, SWITCH, AT(matmul.c_equal_d), "C is D", booleans},
    {"algo_method", "algo_method", 0, CHOICE, AT(matmul.algo_method), "which algorithms to time (heuristic)",
     algo_methods},
    {"requested_solution", "requested_solution_num", 0, COUNT, AT(matmul.requested_solutions),
     "how many of the heuristic's; -1 for all (1)", every_solution},
    {"splitk", "gsu_vector", 0, COUNT, AT(matmul.split_k), "the split-K count; 0 is the algorithm's own", NULL},
    {"skip_slow_solution_ratio", "skip_slow_solution_ratio", 0, REAL, AT(matmul.skip_ratio),
     "skip an algorithm whose first time, times this, is above the best (0)", NULL},
    {"rotating", "rotating", 0, COUNT, AT(matmul.rotating_mib), "MiB that copies of the operands fill", NULL},
    {"print_kernel_info", "print_kernel_info", 0, SWITCH, AT(matmul.print_kernel_info),
     "print each algorithm's index and kernel", booleans},
    {"data", NULL, 0, REFUSED, 0, "its binary files are AMD's own; give their YAML to --yaml", NULL},
    {"rocblas_tensile_commit_hash", NULL, 0, REFUSED, 0, "there is no Tensile here; see --version", NULL},
};

_Static_assert(COUNT_OF(table) <= MAX_OPTIONS, "MAX_OPTIONS is too small");

static const choice *find_choice(const choice *choices, const char *text) {
    for (; choices && choices->name; choices++) {
        if (*choices->name && strcasecmp(choices->name, text) == 0) {
            return choices;
        }
    }
    return NULL;
}

typedef struct {
    char text[128];
} choice_names;

static choice_names list_choices(const choice *choices) {
    choice_names names = {""};
    for (const choice *each = choices; each->name && *each->name; each++) {
        append(names.text, sizeof names.text, "%s%s", *names.text ? "|" : "", each->name);
    }
    return names;
}

/* Reads a whole number that `stop` or the text's end follows. Returns what comes after it, or null. */
static const char *read_integer(const char *text, char stop, option_kind kind, int64_t *value) {
    int64_t most = kind == COUNT ? INT32_MAX : INT64_C(1) << 62;
    char *end = NULL;
    *value = strtoimax(text, &end, 10);
    bool is_in_range = *value <= most && *value >= (kind == INTEGER ? -most : 0);
    return end != text && (!*end || *end == stop) && is_in_range ? end : NULL;
}

static bool read_list(const char *text, integer_list *list) {
    for (list->count = 0; list->count < MAX_SPLIT_CHOICES; text++) {
        text = read_integer(text, ',', COUNT, &list->values[list->count++]);
        if (!text || !*text) {
            return text != NULL;
        }
    }
    return false;
}

/* YAML writes .nan and .inf. */
static bool read_real(const char *text, double *value) {
    bool is_negative = *text == '-';
    const char *word = text + (is_negative || *text == '+');
    if (strcasecmp(word, ".nan") == 0 || strcasecmp(word, ".inf") == 0) {
        *value = (is_negative ? -1 : 1) * strtod(word + 1, NULL);
        return true;
    }
    char *end = NULL;
    errno = 0;
    *value = strtod(text, &end);
    return end != text && !*end && !(errno == ERANGE && isinf(*value));
}

/* Returns null, or what the text should have been. */
static const char *store(option_kind kind, void *member, const char *text) {
    switch (kind) {
    case COUNT:
        return read_integer(text, 0, COUNT, member) ? NULL : "a whole number from 0 to 2147483647";
    case SIZE:
    case EXTENT:
        return read_integer(text, 0, SIZE, member) ? NULL : "a whole number from 0 to 2^62";
    case INTEGER:
        return read_integer(text, 0, INTEGER, member) ? NULL : "a whole number from -2^62 to 2^62";
    case REAL:
        return read_real(text, member) ? NULL : "a number";
    case TYPE:
        *(int64_t *)member = element_named(text);
        return *(int64_t *)member != NO_TYPE ? NULL : "a type, such as f32_r or bf16_r";
    case NAME:
        return snprintf(member, NAME_SIZE, "%s", text) < NAME_SIZE ? NULL : "a name of at most 63 bytes";
    case TEXT:
        *(const char **)member = text;
        return NULL;
    case LIST:
        return read_list(text, member) ? NULL : "at most 32 whole numbers with commas between";
    default:
        return NULL;
    }
}

/* How AMD's files say that a routine has no such argument. In a log, the caller gave a wrong value. */
static bool means_not_given(const bench_options *options, const option *row, const char *text) {
    bool is_letter =
        row->choices == operations || row->choices == fills || row->choices == sides || row->choices == diagonals;
    bool is_compute_type = row->offset == AT(compute_type) || row->offset == AT(composite_compute_type);
    return (is_letter && strcmp(text, "*") == 0) ||
           (is_compute_type && !options->is_logged &&
            (strcmp(text, "-1") == 0 || strcmp(text, "invalid") == 0 || strncmp(text, "non-supported", 13) == 0));
}

static void set(bench_options *options, const option *row, const char *text, origin where) {
    static bool is_noted[COUNT_OF(table)];
    void *member = (char *)options + row->offset;
    const char *dashes = where.file ? "" : "--";
    const char *name = where.file ? row->key : row->flag;
    const choice *chosen = find_choice(row->choices, text);
    options->is_logged |= row->key == logged_function;
    if (row->kind == REFUSED) {
        die_at(where, "%s%s is not supported: %s", dashes, name, row->help);
    }
    if (row->kind == IDLE && *text && !chosen && !is_noted[row - table]) {
        warn_at(where, "%s%s has no effect on what is timed here", dashes, name);
        is_noted[row - table] = true;
    }
    if (row->kind == IDLE || row->kind == LABEL || (where.file && means_not_given(options, row, text))) {
        return;
    }
    if (chosen) {
        *(int64_t *)member = chosen->value;
        return;
    }
    if (row->kind == SWITCH || row->kind == BOOLEAN || row->kind == CHOICE) {
        die_at(where, "%s%s is '%s', but must be one of %s", dashes, name, text, list_choices(row->choices).text);
    }
    const char *expected = store(row->kind == EXTENT && where.file && *text == '-' ? INTEGER : row->kind, member, text);
    if (expected) {
        die_at(where, "%s%s is '%s', but must be %s", dashes, name, text, expected);
    }
}

/* For some keys, AMD's profile log has the flag. */
int option_named(const char *key) {
    bool is_flag = strncmp(key, "--", 2) == 0;
    key += is_flag ? 2 : 0;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        const char *name = is_flag && table[i].key ? table[i].flag : table[i].key;
        if (name && tolower(*name) == tolower((unsigned char)*key) && strcasecmp(name, key) == 0) {
            return (int)i;
        }
    }
    return -1;
}

const char *option_key(int index) {
    return table[index].key;
}

bool option_is_number(int index) {
    return table[index].kind >= COUNT && table[index].kind <= REAL;
}

bool option_was_typed(const bench_options *options, int index) {
    for (size_t i = 0; table[index].kind < LABEL && i < COUNT_OF(table); i++) {
        if (table[i].kind < LABEL && table[i].offset == table[index].offset && (options->typed[i / 64] >> i % 64 & 1)) {
            return true;
        }
    }
    return false;
}

void option_set(bench_options *options, int index, const char *text, origin where) {
    set(options, &table[index], text, where);
}

static void rename_function(bench_options *options) {
    static const char prefix[] = "testing_";
    static const char suffix[] = "_outofplace";
    char *name = options->function;
    if (strncmp(name, prefix, strlen(prefix)) == 0) {
        memmove(name, name + strlen(prefix), strlen(name) - strlen(prefix) + 1);
    }
    char *found = strstr(name, suffix);
    if (found) {
        memmove(found, found + strlen(suffix), strlen(found) - strlen(suffix) + 1);
        options->outofplace = true;
    }
}

void options_complete(bench_options *options) {
    /* In AMD's files, -999 stands for the value of "scan", and -998 for that of "scan_2". */
    for (const option *row = table; row < table + COUNT_OF(table); row++) {
        int64_t *member =
            row->kind == EXTENT || row->kind == INTEGER ? (int64_t *)((char *)options + row->offset) : NULL;
        if (member && (*member == FIRST_SCAN_VALUE || *member == FIRST_SCAN_VALUE + 1)) {
            *member = options->scans[*member - FIRST_SCAN_VALUE];
        }
    }
    options->precision = given_or(options->precision, F32);
    options->flags |= options->stochastic_rounding ? rocblas_gemm_flags_stochastic_rounding : 0;
    if (options->layout) {
        options->trans_a = options->layout & 2 ? rocblas_operation_transpose : rocblas_operation_none;
        options->trans_b = options->layout & 4 ? rocblas_operation_transpose : rocblas_operation_none;
    }
    rename_function(options);
}

static const bench_options defaults = {
    .precision = F32,
    .types = {NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN},
    .compute_type = NOT_GIVEN,
    .composite_compute_type = rocblas_compute_type_f32,
    .trans_a = rocblas_operation_none,
    .trans_b = rocblas_operation_none,
    .uplo = rocblas_fill_upper,
    .side = rocblas_side_left,
    .diag = rocblas_diagonal_non_unit,
    .kl = 32,
    .ku = 32,
    .call_count = 1,
    .m = 128,
    .n = NOT_GIVEN,
    .k = 128,
    .batch_count = 1,
    .lds = {NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, 1, 1},
    .strides = {NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN},
    .alpha = 1,
    .scans = {FIRST_SCAN_VALUE, FIRST_SCAN_VALUE + 1},
    .stride_scale = 1,
    .atomics_mode = rocblas_atomics_allowed,
    .workspace = NOT_GIVEN,
    .initialization = NOT_GIVEN,
    .verify = NOT_GIVEN,
    .iters = 10,
    .cold_iters = 2,
    .time_ms = NOT_GIVEN,
    .matmul = {.input_types = {NOT_GIVEN, NOT_GIVEN},
               .scale_blocks = {{NOT_GIVEN, NOT_GIVEN}, {NOT_GIVEN, NOT_GIVEN}},
               .scale_type = NOT_GIVEN,
               .bias_type = NOT_GIVEN,
               .aux_type = NOT_GIVEN,
               .lde = NOT_GIVEN,
               .stride_e = NOT_GIVEN,
               .bias_source = OPERAND_D,
               .limits = {0, INFINITY},
               .requested_solutions = 1},
};

const char *option_only_for_matmul(const bench_options *options) {
    for (const option *row = table; row < table + COUNT_OF(table); row++) {
        const char *value = (const char *)options + row->offset;
        bool is_matmul_only = row->offset >= AT(matmul) && row->offset < AT(matmul) + sizeof(matmul_options);
        if (is_matmul_only ? memcmp(value, (const char *)&defaults + row->offset, sizeof(int64_t)) != 0
                           : row->kind == TYPE && *(const int64_t *)value > NO_TYPE) {
            return row->key;
        }
    }
    return NULL;
}

static int getopt_code(size_t row) {
    return table[row].letter ? table[row].letter : FIRST_LONG_CODE + (int)row;
}

/* AMD's bench takes its booleans without a value. */
static int argument_of(const option *row) {
    if (row->kind == SWITCH) {
        return no_argument;
    }
    return row->kind == BOOLEAN || row->kind >= IDLE ? optional_argument : required_argument;
}

static void list_flags(struct option flags[], char *letters) {
    static const char *const marks[] = {[no_argument] = "", [required_argument] = ":", [optional_argument] = "::"};
    *letters++ = ':';
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i].flag) {
            *flags++ = (struct option){table[i].flag, argument_of(&table[i]), NULL, getopt_code(i)};
        }
        if (table[i].letter) {
            *letters++ = table[i].letter;
            letters = stpcpy(letters, marks[argument_of(&table[i])]);
        }
    }
}

static void apply_words(bench_options *options, int count, char **words, bool is_logged) {
    struct option flags[COUNT_OF(table) + 1] = {0};
    char letters[3 * COUNT_OF(table) + 2] = "";
    list_flags(flags, letters);
    optind = 0;
    for (int code; (code = getopt_long(count, words, letters, flags, NULL)) != -1;) {
        size_t i = 0;
        while (i < COUNT_OF(table) && getopt_code(i) != code) {
            i++;
        }
        if (i == COUNT_OF(table) && code == '?' && optopt > 0 && optopt < FIRST_LONG_CODE) {
            die_at((origin){0}, "there is no option -%c; --help lists the options", optopt);
        }
        if (i == COUNT_OF(table)) {
            const char *fault = code == ':' ? "needs a value"
                                : optopt    ? "takes no value"
                                            : "is no option, or not only one";
            die_at((origin){0}, "'%s' %s; --help lists the options", words[optind - 1], fault);
        }
        if (is_logged && table[i].kind < LABEL && table[i].offset >= AT(device)) {
            die_at((origin){0}, "--%s is for a whole run, and not for a line of a file", table[i].flag);
        }
        const char *value = optarg;
        bool has_next = optind < count && (*words[optind] != '-' || isdigit((unsigned char)words[optind][1]));
        if (!value && argument_of(&table[i]) == optional_argument && has_next) {
            value = words[optind++];
        }
        set(options, &table[i], value ? value : "1", (origin){0});
        options->typed[i / 64] |= UINT64_C(1) << i % 64;
    }
    if (optind < count) {
        die_at((origin){0}, "'%s' is not an option or an option's value; --help lists the options", words[optind]);
    }
}

bench_options options_from_command_line(int argc, char **argv) {
    bench_options options = defaults;
    options.help = argc < 2;
    apply_words(&options, argc, argv, false);
    return options;
}

void options_apply_line(bench_options *options, int count, char **words) {
    apply_words(options, count, words, true);
}

void options_print_help(void) {
    static const char *const values[] = {[SWITCH] = "",  [BOOLEAN] = "0|1", [COUNT] = "N",   [SIZE] = "N",
                                         [EXTENT] = "N", [INTEGER] = "N",   [REAL] = "X",    [TYPE] = "TYPE",
                                         [CHOICE] = "",  [NAME] = "NAME",   [TEXT] = "TEXT", [LIST] = "LIST"};
    printf("Usage: %s -f gemm -r s -m 4096 -n 4096 -k 4096 [OPTION]...\n"
           "       %s --shapes FILE.csv -r bf16_r [--compare cublas] [--kernels all] [OPTION]...\n"
           "Defaults are in parentheses.\n\n",
           program_invocation_short_name, program_invocation_short_name);
    for (const option *row = table; row < table + COUNT_OF(table); row++) {
        if (row->help && row->kind != REFUSED) {
            const char letter[] = {'-', row->letter, ',', '\0'};
            choice_names names = row->kind == CHOICE ? list_choices(row->choices) : (choice_names){""};
            int width = printf("  %3s --%s %s%s", row->letter ? letter : "", row->flag, values[row->kind], names.text);
            printf("%*s%s\n", *row->help ? (width < 33 ? 34 - width : 2) : 0, "", row->help);
        }
    }
}
