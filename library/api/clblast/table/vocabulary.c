/* CLBlast's words, whose members are face_call's, and their spellings in C and in C++. */
#include "clblast_table.h"
#include "template.h"

#include <ctype.h>
#include <string.h>

/* Its check is its range. */
#define CHOICE(name, member, enumeration, first, last)                                                                 \
    {name, OPTION, member, .type = "@if face=clblast@CLBlast@end@" enumeration,                                        \
     .check = "CLBlast" enumeration first ", CLBlast" enumeration last}
#define SIZE(name, member) {name, FIXED, member, .type = "size_t"}
#define BUFFER(name, role)                                                                                             \
    {name "_buffer", FIXED, "buffers[CROC_" role "].memory", .type = "cl_mem"},                                        \
        SIZE(name "_offset", "buffers[CROC_" role "].offset")
#define SPACED(name, role, spacing)                                                                                    \
    BUFFER(name, role), {name spacing, INTEGER, "blas.operands[CROC_" role "].ld"},                                    \
        {name "_stride", INTEGER, "blas.operands[CROC_" role "].stride"},                                              \
        {name "_offsets", FIXED, "buffers[CROC_" role "].offsets", .type = "const size_t *"}

static const api_parameter vocabulary[] = {
    CHOICE("layout", "blas.order", "Layout", "RowMajor", "ColMajor"),
    CHOICE("a_transpose", "blas.a.operation", "Transpose", "No", "Conjugate"),
    CHOICE("ab_transpose", "blas.a.operation", "Transpose", "No", "Conjugate"),
    CHOICE("b_transpose", "blas.b.operation", "Transpose", "No", "Conjugate"),
    CHOICE("triangle", "blas.uplo", "Triangle", "Upper", "Lower"),
    CHOICE("diagonal", "blas.diag", "Diagonal", "NonUnit", "Unit"),
    CHOICE("side", "blas.side", "Side", "Left", "Right"),
    CHOICE("kernel_mode", "kernel_mode", "KernelMode", "CrossCorrelation", "Convolution"),
    {"m", INTEGER, "blas.m"},
    {"n", INTEGER, "blas.n"},
    {"k", INTEGER, "blas.k"},
    {"kl", INTEGER, "blas.kl"},
    {"ku", INTEGER, "blas.ku"},
    {"batch_count", INTEGER, "blas.batch_count"},
    {"channels", INTEGER, "blas.k"},
    {"num_kernels", INTEGER, "blas.n"},
    SIZE("height", "down.pixels"),
    SIZE("width", "across.pixels"),
    SIZE("kernel_h", "down.taps"),
    SIZE("kernel_w", "across.taps"),
    SIZE("pad_h", "down.padding"),
    SIZE("pad_w", "across.padding"),
    SIZE("stride_h", "down.stride"),
    SIZE("stride_w", "across.stride"),
    SIZE("dilation_h", "down.dilation"),
    SIZE("dilation_w", "across.dilation"),
    {"alpha", SCALAR},
    {"beta", SCALAR},
    {"cos", SCALAR, "alpha"},
    {"sin", SCALAR, "beta"},
    {"alphas", HOST_OPERAND, "alpha"},
    {"betas", HOST_OPERAND, "beta"},

    SPACED("a", "A", "_ld"),
    SPACED("b", "B", "_ld"),
    SPACED("c", "C", "_ld"),
    SPACED("x", "X", "_inc"),
    SPACED("y", "Y", "_inc"),
    SPACED("z", "C", "_inc"),
    BUFFER("ap", "A"),
    BUFFER("im", "A"),
    BUFFER("col", "B"),
    BUFFER("kernel", "B"),
    BUFFER("result", "C"),
    BUFFER("sa", "A"),
    BUFFER("sb", "B"),
    BUFFER("sc", "C"),
    BUFFER("ss", "D"),
    BUFFER("sd1", "A"),
    BUFFER("sd2", "B"),
    BUFFER("sx1", "X"),
    BUFFER("sy1", "Y"),
    BUFFER("sparam", "C"),
    BUFFER("dot", "RESULT"),
    BUFFER("nrm2", "RESULT"),
    BUFFER("asum", "RESULT"),
    BUFFER("sum", "RESULT"),
    BUFFER("imax", "RESULT"),
    BUFFER("imin", "RESULT"),

    {"queue", .type = "cl_command_queue *"},
    {"event", .type = "cl_event *"},
    {"temp_buffer", .type = "cl_mem"},
    {"temp_buffer_size", INDEX},
    {"fraction", .type = "double"},
    {"parameters", .type = "std::unordered_map<std::string, size_t> &"},
    {NULL},
};

static const api_parameter c_kinds[API_KIND_COUNT] = {
    [FIXED] = {.reading = "call.@member@ = @name@;"},
    [INTEGER] = {.type = "size_t", .reading = "call.@member@ = (int64_t)@name@;"},
    [OPTION] = {.reading = "call.@member@ = face_option(&call, @name@, @check@);"},
    [SCALAR] = {.type = "@element@", .reading = "call.@member@ = (face_scalars){&@name@, @croc_type@};"},
    [HOST_OPERAND] = {.type = "const @element@ *", .reading = "call.@member@ = (face_scalars){@name@, @croc_type@};"},
    [INDEX] = {.type = "size_t *", .reading = "call.@member@ = @name@;"},
};

/* A reading is the argument for the C function. Each template says what a scalar's type is. */
static const api_parameter cpp_kinds[API_KIND_COUNT] = {
    [FIXED] = {.reading = "@name@"},
    [INTEGER] = {.type = "size_t", .reading = "@name@"},
    [OPTION] = {.reading = "@define face@clblast@end@static_cast<@type@>(@name@)"},
    [SCALAR] = {.type = "@scalar@", .reading = "to_c(@name@)"},
    [HOST_OPERAND] = {.type = "const @scalar@ *", .reading = "to_c(@name@)"},
    [INDEX] = {.type = "size_t &", .reading = "&@name@"},
};

static const api_precision precisions[] = {{"S", {CROC_F32, CROC_F32}},  {"D", {CROC_F64, CROC_F64}},
                                           {"C", {CROC_C32, CROC_F32}},  {"Z", {CROC_C64, CROC_F64}},
                                           {"H", {CROC_F16, CROC_F16}},  {"Sc", {CROC_C32, CROC_F32}},
                                           {"Dz", {CROC_C64, CROC_F64}}, {NULL}};

static const api_type c_types[UNTYPED + 1] = {[CROC_F16] = {"cl_half"},
                                              [CROC_F32] = {"float"},
                                              [CROC_F64] = {"double"},
                                              [CROC_C32] = {"cl_float2"},
                                              [CROC_C64] = {"cl_double2"}};

static const api_type cpp_types[UNTYPED + 1] = {[CROC_F16] = {"cl_half", "Half"},
                                                [CROC_F32] = {"float", "Single"},
                                                [CROC_F64] = {"double", "Double"},
                                                [CROC_C32] = {"std::complex<float>", "ComplexSingle"},
                                                [CROC_C64] = {"std::complex<double>", "ComplexDouble"}};

/* Unless the row says otherwise, a template's name is what follows the precision, with a capital. */
static void bind_cpp(const api_entry *entry, const api_argument *argument) {
    const char *name = strchr(entry->family->name, '?') + 1;
    if (!argument && !entry->family->cpp) {
        api_bind("cpp", "%c%s", toupper(*name), name + 1);
    }
}

static const api_family *const routines[] = {clblast_families, NULL}, *const tuners[] = {clblast_tuners, NULL};

const api_face clblast_face = {
    "clblast", "CLBlast", routines, {vocabulary}, c_kinds, c_types, "CLBlastStatusCode PUBLIC_API", precisions};
const api_face clblast_cpp_face = {"clblast_cpp", "CLBlast",    routines,   {vocabulary},    cpp_kinds,
                                   cpp_types,     "StatusCode", precisions, .bind = bind_cpp};
const api_face clblast_tuners_face = {"clblast_tuners", "Tune",    tuners,       {vocabulary},
                                      cpp_kinds,        cpp_types, "StatusCode", precisions};
