#include "reference.h"

#include "checks.h"

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <tuple>

namespace {

int work_length(const Matrix &a) {
    const int least = std::min(a.rows, a.columns);
    return 2 * least * least + 70 * (a.rows + a.columns + 64);
}

} // namespace

LapackArgument::LapackArgument(int value) : number(value) {
}

LapackArgument::LapackArgument(const char *letter) : address(letter) {
}

LapackArgument::LapackArgument(const Memory &memory) : address(static_cast<void *>(memory)) {
}

int lapack(const Precision &p, const std::string &name, const std::vector<LapackArgument> &arguments) {
    const auto routine = reinterpret_cast<void (*)(...)>(dlsym(RTLD_DEFAULT, (p.letter + name + "_").c_str()));
    if (!routine) {
        throw std::logic_error("LAPACK lacks " + name);
    }
    // After the info come the lengths of the letters.
    std::array<uintptr_t, 20> words;
    words.fill(1);
    size_t count = 0;
    for (const LapackArgument &argument : arguments) {
        words.at(count++) = reinterpret_cast<uintptr_t>(argument.address ? argument.address : &argument.number);
    }
    int info = 0;
    words.at(count) = reinterpret_cast<uintptr_t>(&info);
    std::apply(routine, words);
    return info;
}

LapackWork::LapackWork(const Matrix &a)
    : Memory(on_host, static_cast<size_t>(work_length(a)) * sizeof(Number)), length(work_length(a)) {
}

Matrix lapack_heevd(const Precision &p, magma_vec_t jobz, magma_uplo_t uplo, const Matrix &a) {
    const Operand copy(p, a, on_host), w = output(p.real(), a.rows, 1, on_host);
    const LapackWork work(a), reals(a), integers(a);
    std::vector<LapackArgument> arguments = {
        lapack_vec_const(jobz), lapack_uplo_const(uplo), a.rows, copy, copy.ld, w, work, work.length};
    if (p.is_complex) {
        arguments.insert(arguments.end(), {reals, reals.length});
    }
    arguments.insert(arguments.end(), {integers, integers.length});
    expect_equal("LAPACK's info", lapack(p, p.is_complex ? "heevd" : "syevd", arguments), 0);
    return w.read();
}

Matrix lapack_gesvd(const Precision &p, magma_vec_t job, const Matrix &a) {
    const int order = std::min(a.rows, a.columns);
    const Operand copy(p, a, on_host), s = output(p.real(), order, 1, on_host);
    const Operand u = output(p, a.rows, order, on_host), vt = output(p, order, a.columns, on_host);
    const LapackWork work(a), reals(a);
    const char *letter = job == MagmaNoVec ? "N" : "S";
    std::vector<LapackArgument> arguments = {letter, letter, a.rows, a.columns, copy, copy.ld,    s,
                                             u,      u.ld,   vt,     vt.ld,     work, work.length};
    if (p.is_complex) {
        arguments.emplace_back(reals);
    }
    expect_equal("LAPACK's info", lapack(p, "gesvd", arguments), 0);
    return s.read();
}
