// The C++ functions that rocSOLVER imports. Each one that a library exports must do what the public routine does.
#include "sonames.h"

#include <cstring>
#include <cxxabi.h>
#include <link.h>
#include <map>

rocblas_status rocblas_internal_get_data_ptr(rocblas_handle handle, std::shared_ptr<void> &data);
rocblas_status rocblas_internal_set_data_ptr(rocblas_handle handle, std::shared_ptr<void> &data);

namespace {

// The parameters after the handle, a letter each: side, uplo, diag, the two transposes, extents, alpha and beta, and
// operands with their offset, ld or increment, and stride (L has its ld first). The public routine lacks the rest: + is
// the scalar's stride, # the batch count, and a digit stands for itself.
constexpr std::pair<const char *, const char *> recipes[] = {
    {"axpy", "na+xy#"},
    {"scal", "na+y#"},
    {"dot", "nxy#r0"},
    {"iamax", "ny#r0"},
    {"gemv", "tmna+Axb+y#0"},
    {"symv", "una+Axb+y#0"},
    {"ger", "mna+xyA#"},
    {"syr2", "unaxyL#"},
    {"trmv", "utdnAx00#"},
    {"trsv", "utdnAx#0"},
    {"trsv_substitution", "utdnA0x#0"},
    {"gemm", "tTmnkaABbC#"},
    {"symm", "sumnaABbC#"},
    {"syrk", "utnkaAbC#"},
    {"syr2k", "utnkaABbC#"},
    {"trmm", "sutdmna+ABC#"},
    {"trsm", "sutdmnaAB#100000000"},
    {"trtri", "udnA0C0#10"},
};

constexpr std::pair<const char *, const char *> twins[] = {
    {"dotc", "dot"},  {"gerc", "ger"},  {"hemv", "symv"},   {"hemv_symv", "symv"},    {"her2", "syr2"},
    {"hemm", "symm"}, {"herk", "syrk"}, {"her2k", "syr2k"}, {"syr2k_her2k", "syr2k"},
};

// The public names that are not the internal ones.
constexpr std::pair<const char *, const char *> real_names[] = {
    {"hemv_symv", "symv"}, {"syr2k_her2k", "syr2k"}, {"trsv_substitution", "trsv"}};
constexpr std::pair<const char *, const char *> complex_names[] = {
    {"dot", "dotu"},       {"ger", "geru"},          {"symm", "hemm"},
    {"hemv_symv", "hemv"}, {"syr2k_her2k", "her2k"}, {"trsv_substitution", "trsv"}};

template <typename Table> std::string translated(const Table &table, const std::string &name) {
    for (const auto &[from, to] : table) {
        if (name == from) {
            return to;
        }
    }
    return name;
}

bool has(const std::string &text, const char *part) {
    return text.find(part) != std::string::npos;
}

// What a symbol says of its function.
struct Export {
    explicit Export(const char *mangled) : symbol(mangled) {
        std::string known = symbol; // older demanglers lack _Float16
        is_half = has(symbol, "DF16_");
        if (is_half) {
            known.replace(known.find("DF16_"), strlen("DF16_"), "Dh");
        }
        const std::unique_ptr<char, decltype(&free)> readable(
            abi::__cxa_demangle(known.c_str(), nullptr, nullptr, nullptr), free);
        prototype = readable ? readable.get() : "";
        size_t start = prototype.find("rocblas_internal_") + strlen("rocblas_internal_");
        family = prototype.substr(start, std::min(prototype.find("_batched"), prototype.find("_template")) - start);
        is_complex = has(prototype, "complex");
        is_double = has(prototype, "double");
        is_batched = has(prototype, "* const*");
        has_real_scalar = family == "scal" && (has(prototype, ">, float>(") || has(prototype, ">, double>("));
    }

    size_t part_bytes() const {
        return is_half ? 2 : is_double ? 8 : 4;
    }

    std::string public_name() const {
        std::string name = is_complex ? translated(complex_names, family) : translated(real_names, family);
        if ((family == "dot" || family == "ger") && (has(prototype, "<true") || has(prototype, " true"))) {
            name = family + "c";
        }
        const std::string precision = is_half ? "h" : std::string(1, "sdcz"[is_double + (2 * is_complex)]);
        if (family == "iamax") {
            return "rocblas_i" + precision + "amax";
        }
        return "rocblas_" + precision + (!has_real_scalar ? "" : is_double ? "d" : "s") + name;
    }

    std::string symbol, prototype, family;
    bool is_complex, is_double, is_half, is_batched, has_real_scalar;
};

std::vector<std::string> cxx_exports(void *library) {
    const link_map *map = nullptr;
    dlinfo(library, RTLD_DI_LINKMAP, static_cast<void *>(&map));
    std::map<int64_t, uint64_t> tags;
    for (const ElfW(Dyn) *tag = map->l_ld; tag->d_tag != DT_NULL; tag++) {
        tags[tag->d_tag] = tag->d_un.d_val;
    }
    std::vector<std::string> symbols;
    const char *names = reinterpret_cast<const char *>(tags[DT_STRTAB]);
    for (const char *name = names; name < names + tags[DT_STRSZ]; name += strlen(name) + 1) {
        if (strncmp(name, "_Z", 2) == 0 && !has(name, "data_ptr") && !has(name, "device_prop")) {
            symbols.emplace_back(name);
        }
    }
    return symbols;
}

// All parameters are integers or pointers, so each takes one word, and the caller removes any that are too many.
using Words = std::vector<int64_t>;

template <size_t... places> int64_t call(void *function, Words words, std::index_sequence<places...> /*unused*/) {
    words.resize(sizeof...(places));
    return reinterpret_cast<int64_t (*)(decltype(places)...)>(function)(static_cast<size_t>(words[places])...);
}

rocblas_status call(void *function, const Words &words) {
    return static_cast<rocblas_status>(static_cast<int>(call(function, words, std::make_index_sequence<28>())));
}

int64_t word(const void *pointer) {
    return reinterpret_cast<int64_t>(pointer);
}

// As in rocSOLVER, all operands are parts of one allocation, and differ only in their offsets.
class Arena {
  public:
    static constexpr int64_t problems = 2, problem_stride = 600, scalars_at = 1200, results_at = 1220, elements = 1230;

    Arena(const Export &function, rocblas_handle handle)
        : function_(function), handle_(handle),
          element_bytes_(static_cast<int64_t>(function.part_bytes()) * (function.is_complex ? 2 : 1)),
          initial(small_integers()), memory_(initial),
          array_(std::vector<int64_t>{address(problem_stride), address(0)}) {
    }

    // Those of the internal function, or else those of the public one for one problem.
    Words arguments(const std::string &recipe, int64_t problem = -1, int64_t n = 7) const {
        const bool is_internal = problem < 0;
        const int64_t scalar_bytes = function_.has_real_scalar ? element_bytes_ / 2 : element_bytes_;
        const int64_t scalar_shift = is_internal || !has(recipe, "+") ? 0 : problem * 3 * scalar_bytes;
        const int64_t result_bytes = function_.family == "iamax" ? 4 : element_bytes_;
        const std::map<char, int64_t> shared = {
            {'s', rocblas_side_right},
            {'u', rocblas_fill_lower},
            {'d', rocblas_diagonal_unit},
            {'t', function_.is_complex ? op_c : op_t},
            {'T', op_n},
            {'m', 5},
            {'n', n},
            {'k', 4},
            {'a', address(scalars_at) + scalar_shift},
            {'b', address(scalars_at + 10) + scalar_shift},
            {'r', address(results_at) + (is_internal ? 0 : problem * result_bytes)},
        };
        const std::map<char, int64_t> internal = {{'+', 3}, {'#', problems}, {'0', 0}, {'1', 1}};
        Words words = {word(handle_)};
        for (char letter : recipe) {
            if (shared.count(letter)) {
                words.push_back(shared.at(letter));
            } else if (!internal.count(letter)) {
                const Words more = operand(letter, problem);
                words.insert(words.end(), more.begin(), more.end());
            } else if (is_internal) {
                words.push_back(internal.at(letter));
            }
        }
        return words;
    }

    std::vector<uint8_t> contents() const {
        return memory_.read();
    }

  private:
    int64_t address(int64_t element) const {
        return word(memory_.get()) + (element * element_bytes_);
    }

    Words operand(char letter, int64_t problem) const {
        const auto index = static_cast<int64_t>(std::string("ABCxy").find(letter == 'L' ? 'A' : letter));
        const int64_t offset = (100 * index) + 3;
        const int64_t step = letter == 'x' ? -2 : 9 + index;
        const int64_t stride = problem_stride + index;
        if (problem >= 0) {
            return {address(offset + (function_.is_batched ? (1 - problem) * problem_stride : problem * stride)), step};
        }
        const int64_t pointer = function_.is_batched ? word(array_.get()) : address(0);
        return letter == 'L' ? Words{pointer, step, offset, stride} : Words{pointer, offset, step, stride};
    }

    // Every result is exact, and the scalars are neither 0 nor 1.
    std::vector<uint8_t> small_integers() const {
        const size_t part_bytes = function_.part_bytes();
        std::vector<uint8_t> bytes(static_cast<size_t>(elements * element_bytes_));
        Random random;
        for (size_t at = 0; at < bytes.size(); at += part_bytes) {
            const bool is_scalar = static_cast<int64_t>(at) >= scalars_at * element_bytes_;
            const auto choice = is_scalar ? at / part_bytes % 4 / 2 : static_cast<size_t>(random.between(0, 2));
            const uint16_t halves[] = {0x4000, 0xbc00, 0x3c00};
            const float singles[] = {2, -1, 1};
            const double doubles[] = {2, -1, 1};
            const void *values[] = {&halves[choice], &singles[choice], &doubles[choice]};
            memcpy(&bytes[at], values[part_bytes / 4], part_bytes);
        }
        return bytes;
    }

    const Export &function_;
    rocblas_handle handle_;
    int64_t element_bytes_;

  public:
    const std::vector<uint8_t> initial;

  private:
    DeviceArray<uint8_t> memory_;
    DeviceArray<int64_t> array_;
};

class Internal : public DeviceTest, public testing::WithParamInterface<int> {
  protected:
    void compare(const Soname &library, const Export &function) {
        const std::string recipe = translated(recipes, translated(twins, function.family));
        void *internal = library.find(function.symbol);
        const Arena found(function, library.handle);
        ASSERT_EQ(call(internal, found.arguments(recipe, -1, -1)), rocblas_status_success);
        ASSERT_TRUE(function.family == "dot" || function.family == "dotc" || function.family == "iamax" ||
                    found.contents() == found.initial);
        ASSERT_EQ(call(internal, found.arguments(recipe)), rocblas_status_success);

        void *routine = dlsym(RTLD_DEFAULT, function.public_name().c_str());
        ASSERT_NE(routine, nullptr) << function.public_name();
        const Arena wanted(function, handle);
        for (int64_t problem = 0; problem < Arena::problems; problem++) {
            ASSERT_EQ(call(routine, wanted.arguments(recipe, problem)), rocblas_status_success);
        }
        EXPECT_TRUE(wanted.contents() != wanted.initial);
        EXPECT_TRUE(found.contents() == wanted.contents());
    }
};

TEST_P(Internal, RoutinesMatchThePublicOnes) {
    const Soname library(GetParam());
    for (rocblas_handle each : {handle, library.handle}) {
        ASSERT_EQ(rocblas_set_pointer_mode(each, rocblas_pointer_mode_device), rocblas_status_success);
    }
    size_t count = 0;
    for (const std::string &symbol : cxx_exports(library.library)) {
        if (has(symbol, "_template")) {
            SCOPED_TRACE(symbol);
            compare(library, Export(symbol.c_str()));
            count++;
        }
    }
    EXPECT_GE(count, 136U);
}

TEST_F(Internal, ARefusalIsPrintedSinceCallersIgnoreIt) {
    const Soname library(4);
    const Export gemv("_Z30rocblas_internal_gemv_templateIfE15rocblas_status_P15_rocblas_handle18rocblas_operation_"
                      "iiPKT_lS6_lilS6_lilS6_lPS4_liliS7_");
    const Arena arena(gemv, library.handle);
    Words words = arena.arguments(translated(recipes, "gemv"));
    words[2] = 99; // m, beyond the leading dimension
    testing::internal::CaptureStderr();
    EXPECT_EQ(call(library.find(gemv.symbol), words), rocblas_status_invalid_size);
    EXPECT_TRUE(has(testing::internal::GetCapturedStderr(), "rocblas_internal_gemv_template refused"));
}

// The comparison above passes no workspace.
TEST_P(Internal, CallersNeedBringNoWorkspace) {
    const Soname library(GetParam());
    size_t count = 0;
    for (const std::string &symbol : cxx_exports(library.library)) {
        if (has(symbol, "_template")) {
            continue;
        }
        const std::string prototype = Export(symbol.c_str()).prototype;
        std::istringstream parameters(prototype.substr(prototype.find('(')));
        std::vector<size_t> sizes;
        sizes.reserve(5);
        Words words;
        for (std::string type; std::getline(parameters, type, ',');) {
            words.push_back(has(type, "*") ? word(&sizes.emplace_back(1)) : 500);
        }
        EXPECT_EQ(call(library.find(symbol), words), 0) << prototype;
        EXPECT_EQ(sizes, std::vector<size_t>(sizes.size(), 0)) << prototype;
        count++;
    }
    EXPECT_GE(count, 13U);
}

INSTANTIATE_TEST_SUITE_P(Soname, Internal, testing::Values(0, 4, 5), testing::PrintToStringParamName());

TEST(Attachment, LivesAsLongAsAHandleOrACallerHoldsIt) {
    Handle handle = make_handle();
    std::shared_ptr<void> first = std::make_shared<int>(1);
    std::shared_ptr<void> second(new int(2));
    const std::weak_ptr<void> watchers[] = {first, second};
    std::shared_ptr<void> found = second;
    EXPECT_EQ(rocblas_internal_get_data_ptr(nullptr, found), rocblas_status_invalid_handle);
    EXPECT_EQ(rocblas_internal_set_data_ptr(nullptr, found), rocblas_status_invalid_handle);
    ASSERT_EQ(rocblas_internal_get_data_ptr(handle.get(), found), rocblas_status_success);
    EXPECT_EQ(found, nullptr);
    EXPECT_EQ(second.use_count(), 1);

    ASSERT_EQ(rocblas_internal_set_data_ptr(handle.get(), first), rocblas_status_success);
    first.reset();
    ASSERT_EQ(rocblas_internal_get_data_ptr(handle.get(), found), rocblas_status_success);
    EXPECT_EQ(*static_cast<int *>(found.get()), 1);
    EXPECT_EQ(found.use_count(), 2);
    found.reset();
    ASSERT_EQ(rocblas_internal_set_data_ptr(handle.get(), second), rocblas_status_success);
    EXPECT_TRUE(watchers[0].expired());

    bool is_deleted = false;
    std::shared_ptr<void> last(&is_deleted, [](bool *flag) { *flag = true; });
    ASSERT_EQ(rocblas_internal_set_data_ptr(handle.get(), last), rocblas_status_success);
    EXPECT_EQ(watchers[1].use_count(), 1);
    last.reset();
    EXPECT_FALSE(is_deleted);
    handle.reset();
    EXPECT_TRUE(is_deleted);
}

} // namespace
