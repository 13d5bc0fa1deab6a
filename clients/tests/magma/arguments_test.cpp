// A bad argument gives its position: negated in info, and in magma_xerbla's message.
#include "harness.h"

#include <set>

namespace {

constexpr int order = 4;

struct Address {
    template <typename T> operator T *() const {
        return static_cast<T *>(value);
    }

    void *value;
};

// Gives each argument a good value, but for the one at a chosen position. It notes the positions that it is asked for.
class Spoiler {
  public:
    explicit Spoiler(int position) : spoiled_(position) {
    }

    template <typename T> T operator()(int position, T good, T bad = static_cast<T>(0)) {
        positions.insert(position);
        return position == spoiled_ ? bad : good;
    }

    int size(int position) {
        return (*this)(position, order, -1);
    }

    // A leading dimension, or another size that one less would spoil.
    int ld(int position) {
        return (*this)(position, order, order - 1);
    }

    magma_uplo_t uplo(int position) {
        return (*this)(position, MagmaLower, MagmaFull);
    }

    Address array(int position, const Memory &memory) {
        return {(*this)(position, static_cast<void *>(memory))};
    }

    std::set<int> positions;

  private:
    int spoiled_;
};

class Arguments : public PrecisionTest {
  protected:
    // What a routine has besides its message.
    enum Answer { nothing, returned, stored, both };

    // `call` passes `info` on, if the routine takes one, and returns what it returns, or else 0.
    void refuses(const char *name, Answer answer, const std::function<int(Spoiler &)> &call);

    void complains(const char *name, const std::function<void(Spoiler &)> &call, Answer answer = nothing) {
        refuses(name, answer, [&](Spoiler &v) {
            call(v);
            return 0;
        });
    }

    Operand square(Place place) const {
        return {p, random_matrix(p, order, order) + 8.0 * identity(order, order), place, 0};
    }

    static constexpr int room = 4096;
    int info = 0;
    const Operand a = square(on_device), b = square(on_device), c = square(on_device);
    const Operand host_a = square(on_host), host_b = square(on_host), tau = square(on_host);
    const Operand work = output(p, room, 1), host_work = output(p, room, 1, on_host);
    const Integers pivots{{1, 2, 3, 4}, on_host}, device_pivots{{1, 2, 3, 4}}, infos{1};
    const Batch<Operand> as{{a}}, bs{{b}}, cs{{c}};
    const Batch<Integers> pivot_arrays{{device_pivots}};
    const Scalar one = {1};
};

void Arguments::refuses(const char *name, Answer answer, const std::function<int(Spoiler &)> &call) {
    Spoiler harmless(0);
    const Trace routine("%s", name);
    testing::internal::CaptureStderr();
    const int status = call(harmless);
    expect_true("good arguments are accepted", testing::internal::GetCapturedStderr().empty() && status >= 0);
    const auto contents = [&] { return a.read() + b.read() + c.read() + host_a.read() + host_b.read(); };
    const Matrix before = contents();
    for (const int position : harmless.positions) {
        Spoiler spoiler(position);
        info = 0;
        testing::internal::CaptureStderr();
        const int result = call(spoiler);
        const std::string message = testing::internal::GetCapturedStderr();
        const Trace trace("a bad argument %d, and the message: %s", position, message.c_str());
        expect_equal("the returned value", result, answer & returned ? -position : 0);
        expect_equal("info", info, answer & stored ? -position : 0);
        expect_true("the message names the position",
                    message.find("parameter " + std::to_string(position) + " ") != std::string::npos);
    }
    expect_equal("the sum of the operands", contents(), before);
}

} // namespace

IN_EVERY_PRECISION(Arguments);

TEST_P(Arguments, Lu) {
    refuses("getrf", both,
            [&](Spoiler &v) { return MAGMA(getrf)(p, v.size(1), v.size(2), host_a, v.ld(4), pivots, &info); });
    for (const auto getrf : {MAGMA(getrf_gpu), MAGMA(getrf_native)}) {
        refuses("getrf on the device", both,
                [&](Spoiler &v) { return getrf(p, v.size(1), v.size(2), a, v.ld(4), pivots, &info); });
    }
    refuses("getrs_gpu", both, [&](Spoiler &v) {
        return MAGMA(getrs_gpu)(p, v(1, MagmaTrans), v.size(2), v.size(3), a, v.ld(5), pivots, b, v.ld(8), &info);
    });
    refuses("gesv", both, [&](Spoiler &v) {
        return MAGMA(gesv)(p, v.size(1), v.size(2), host_a, v.ld(4), pivots, host_b, v.ld(7), &info);
    });
    refuses("gesv_gpu", both, [&](Spoiler &v) {
        return MAGMA(gesv_gpu)(p, v.size(1), v.size(2), a, v.ld(4), pivots, b, v.ld(7), &info);
    });
    refuses("getri_gpu", both,
            [&](Spoiler &v) { return MAGMA(getri_gpu)(p, v.size(1), a, v.ld(3), pivots, work, room, &info); });
}

TEST_P(Arguments, Cholesky) {
    for (const auto routine : {MAGMA(potrf), MAGMA(potri)}) {
        refuses("potrf or potri", both,
                [&](Spoiler &v) { return routine(p, v.uplo(1), v.size(2), host_a, v.ld(4), &info); });
    }
    for (const auto routine : {MAGMA(potrf_gpu), MAGMA(potrf_native), MAGMA(potri_gpu)}) {
        refuses("potrf or potri on the device", both,
                [&](Spoiler &v) { return routine(p, v.uplo(1), v.size(2), a, v.ld(4), &info); });
    }
    refuses("potrs_gpu", both, [&](Spoiler &v) {
        return MAGMA(potrs_gpu)(p, v.uplo(1), v.size(2), v.size(3), a, v.ld(5), b, v.ld(7), &info);
    });
    refuses("posv", both, [&](Spoiler &v) {
        return MAGMA(posv)(p, v.uplo(1), v.size(2), v.size(3), host_a, v.ld(5), host_b, v.ld(7), &info);
    });
    refuses("posv_gpu", both, [&](Spoiler &v) {
        return MAGMA(posv_gpu)(p, v.uplo(1), v.size(2), v.size(3), a, v.ld(5), b, v.ld(7), &info);
    });
    refuses("trtri", both,
            [&](Spoiler &v) { return MAGMA(trtri)(p, v.uplo(1), v(2, MagmaUnit), v.size(3), host_a, v.ld(5), &info); });
    refuses("trtri_gpu", both,
            [&](Spoiler &v) { return MAGMA(trtri_gpu)(p, v.uplo(1), v(2, MagmaUnit), v.size(3), a, v.ld(5), &info); });
}

TEST_P(Arguments, Qr) {
    const int nb = MAGMA_GET_NB(geqrf)(p, order, order);
    const Operand t = output(p, 2 * order + 32, nb);
    const auto length = [](Spoiler &v, int position) { return v(position, room, 0); };
    refuses("geqrf", both, [&](Spoiler &v) {
        return MAGMA(geqrf)(p, v.size(1), v.size(2), host_a, v.ld(4), tau, host_work, length(v, 7), &info);
    });
    refuses("geqrf_gpu", both,
            [&](Spoiler &v) { return MAGMA(geqrf_gpu)(p, v.size(1), v.size(2), a, v.ld(4), tau, t, &info); });
    refuses("geqrf2_gpu", both,
            [&](Spoiler &v) { return MAGMA(geqrf2_gpu)(p, v.size(1), v.size(2), a, v.ld(4), tau, &info); });
    // An extent is bad if it is negative, and here also if it is more than another.
    for (const int bad : {-1, order + 1}) {
        const auto part = [&](Spoiler &v, int position) { return v(position, order, bad); };
        refuses("geqrs_gpu", both, [&](Spoiler &v) {
            return MAGMA(geqrs_gpu)(p, v.size(1), part(v, 2), v.size(3), a, v.ld(5), tau, t, b, v.ld(9), host_work,
                                    length(v, 11), &info);
        });
        refuses("gels", both, [&](Spoiler &v) {
            return MAGMA(gels)(p, v(1, MagmaNoTrans, p.adjoint()), v.size(2), part(v, 3), v.size(4), host_a, v.ld(6),
                               host_b, v.ld(8), host_work, length(v, 10), &info);
        });
        refuses("gels_gpu", both, [&](Spoiler &v) {
            return MAGMA(gels_gpu)(p, v(1, MagmaNoTrans), v.size(2), part(v, 3), v.size(4), a, v.ld(6), b, v.ld(8),
                                   host_work, length(v, 10), &info);
        });
        refuses("ungqr", both, [&](Spoiler &v) {
            return FAMILY(magma_, orgqr, ungqr)(p, v.size(1), part(v, 2), part(v, 3), host_a, v.ld(5), tau, t, nb,
                                                &info);
        });
        refuses("ungqr_gpu", both, [&](Spoiler &v) {
            return FAMILY(magma_, orgqr_gpu, ungqr_gpu)(p, v.size(1), part(v, 2), part(v, 3), a, v.ld(5), tau, t, nb,
                                                        &info);
        });
        refuses("ungqr2", both, [&](Spoiler &v) {
            return FAMILY(magma_, orgqr2, ungqr2)(p, v.size(1), part(v, 2), part(v, 3), host_a, v.ld(5), tau, &info);
        });
        // Q's plain transpose is not offered for complex types.
        const auto trans = [&](Spoiler &v) {
            return v(2, p.adjoint(), p.is_complex ? MagmaTrans : static_cast<magma_trans_t>(0));
        };
        refuses("unmqr", both, [&](Spoiler &v) {
            return FAMILY(magma_, ormqr, unmqr)(p, v(1, MagmaLeft), trans(v), v.size(3), v.size(4), part(v, 5), host_a,
                                                v.ld(7), tau, host_b, v.ld(10), host_work, length(v, 12), &info);
        });
        refuses("unmqr_gpu", both, [&](Spoiler &v) {
            return FAMILY(magma_, ormqr_gpu, unmqr_gpu)(p, v(1, MagmaRight), trans(v), v.size(3), v.size(4), part(v, 5),
                                                        a, v.ld(7), tau, b, v.ld(10), host_work, length(v, 12), t, nb,
                                                        &info);
        });
        refuses("unmqr2_gpu", both, [&](Spoiler &v) {
            return FAMILY(magma_, ormqr2_gpu, unmqr2_gpu)(p, v(1, MagmaLeft, MagmaBothSides), trans(v), v.size(3),
                                                          v.size(4), part(v, 5), a, v.ld(7), tau, b, v.ld(10), host_a,
                                                          order, &info);
        });
    }
}

TEST_P(Arguments, Batches) {
    const auto count = [](Spoiler &v, int position) { return v(position, 1, -1); };
    refuses("getrf", returned, [&](Spoiler &v) {
        return MAGMA(getrf_batched)(p, v.size(1), v.size(2), as, v.ld(4), pivot_arrays, infos, count(v, 7), queue);
    });
    refuses("getrs", returned, [&](Spoiler &v) {
        return MAGMA(getrs_batched)(p, v(1, MagmaTrans), v.size(2), v.size(3), as, v.ld(5), pivot_arrays, bs, v.ld(8),
                                    count(v, 9), queue);
    });
    refuses("gesv", returned, [&](Spoiler &v) {
        return MAGMA(gesv_batched)(p, v.size(1), v.size(2), as, v.ld(4), pivot_arrays, bs, v.ld(7), infos, count(v, 9),
                                   queue);
    });
    refuses("getri", returned, [&](Spoiler &v) {
        return MAGMA(getri_outofplace_batched)(p, v.size(1), as, v.ld(3), pivot_arrays, bs, v.ld(6), infos, count(v, 8),
                                               queue);
    });
    refuses("potrf", returned, [&](Spoiler &v) {
        return MAGMA(potrf_batched)(p, v.uplo(1), v.size(2), as, v.ld(4), infos, count(v, 6), queue);
    });
    refuses("potrs", returned, [&](Spoiler &v) {
        return MAGMA(potrs_batched)(p, v.uplo(1), v.size(2), v.size(3), as, v.ld(5), bs, v.ld(7), count(v, 8), queue);
    });
    refuses("posv", returned, [&](Spoiler &v) {
        return MAGMA(posv_batched)(p, v.uplo(1), v.size(2), v.size(3), as, v.ld(5), bs, v.ld(7), infos, count(v, 9),
                                   queue);
    });
    refuses("geqrf", returned, [&](Spoiler &v) {
        return MAGMA(geqrf_batched)(p, v.size(1), v.size(2), as, v.ld(4), bs, infos, count(v, 7), queue);
    });
    for (const auto gemm : {MAGMA(gemm_batched), MAGMABLAS(gemm_batched)}) {
        complains("gemm", [&](Spoiler &v) {
            gemm(p, v(1, MagmaTrans), v(2, MagmaTrans), v.size(3), v.size(4), v.size(5), one, as, v.ld(8), bs, v.ld(10),
                 one, cs, v.ld(13), count(v, 14), queue);
        });
    }
    complains("strided gemm", [&](Spoiler &v) {
        MAGMABLAS(gemm_batched_strided)(p, v(1, MagmaTrans), v(2, MagmaTrans), v.size(3), v.size(4), v.size(5), one, a,
                                        v.ld(8), 0, b, v.ld(11), 0, one, c, v.ld(15), 0, count(v, 17), queue);
    });
    complains("trsm", [&](Spoiler &v) {
        MAGMABLAS(trsm_batched)(p, v(1, MagmaLeft), v.uplo(2), v(3, MagmaTrans), v(4, MagmaUnit), v.size(5), v.size(6),
                                one, as, v.ld(9), bs, v.ld(11), count(v, 12), queue);
    });
    // These sizes are on the device.
    complains("gemm_vbatched", [&](Spoiler &v) {
        const auto array = [](int size) { return Integers(std::vector<int>{size, 0}); };
        const Integers m = array(v.size(3)), n = array(v.size(4)), k = array(v.size(5));
        const Integers lda = array(v.ld(8)), ldb = array(v.ld(10)), ldc = array(v.ld(13));
        MAGMABLAS(gemm_vbatched)(p, v(1, MagmaTrans), v(2, MagmaTrans), m, n, k, one, v.array(7, as), lda,
                                 v.array(9, bs), ldb, one, v.array(12, cs), ldc, count(v, 14), queue);
        magma_queue_sync(queue);
    });
}

TEST_P(Arguments, Auxiliary) {
    complains("lacpy", [&](Spoiler &v) {
        MAGMABLAS(lacpy)(p, v(1, MagmaFull), v.size(2), v.size(3), a, v.ld(5), b, v.ld(7), queue);
    });
    complains("laset", [&](Spoiler &v) {
        MAGMABLAS(laset)(p, v(1, MagmaUpper), v.size(2), v.size(3), one, one, a, v.ld(7), queue);
    });
    complains("transpose",
              [&](Spoiler &v) { MAGMABLAS(transpose)(p, v.size(1), v.size(2), a, v.ld(4), b, v.ld(6), queue); });
    complains("transpose_inplace", [&](Spoiler &v) { MAGMABLAS(transpose_inplace)(p, v.size(1), a, v.ld(3), queue); });
    complains("laswp", [&](Spoiler &v) {
        MAGMABLAS(laswp)(p, v.size(1), a, v.ld(3), v(4, 1), v.size(5), pivots, v(7, 1), queue);
    });
    complains("laswp2", [&](Spoiler &v) {
        MAGMABLAS(laswp2)(p, v.size(1), a, order, v(4, 1, -1), v.size(5), device_pivots, v(7, 1), queue);
    });
    complains("laswpx", [&](Spoiler &v) {
        MAGMABLAS(laswpx)(p, v.size(1), a, 1, order, v(5, 1, -1), v.size(6), pivots, v(8, 1), queue);
    });
    // The norms return their info in the norm's place.
    refuses("lange", returned, [&](Spoiler &v) {
        return static_cast<int>(
            MAGMABLAS(lange)(p, v(1, MagmaMaxNorm, MagmaTwoNorm), v.size(2), v.size(3), a, v.ld(5), work, room, queue));
    });
    refuses("lanhe", returned, [&](Spoiler &v) {
        return static_cast<int>(FAMILY(magmablas_, lansy, lanhe)(p, v(1, MagmaMaxNorm, MagmaTwoNorm), v.uplo(2),
                                                                 v.size(3), a, v.ld(5), work, room, queue));
    });
}

// MAGMA checks neither of these, and would follow them out of its memory.
TEST_P(Arguments, NullArraysAndWildPivots) {
    const int n = order;
    refuses("gesv", both, [&](Spoiler &v) {
        return MAGMA(gesv)(p, n, n, v.array(3, host_a), n, v.array(5, pivots), v.array(6, host_b), n, &info);
    });
    refuses("posv_gpu", both, [&](Spoiler &v) {
        return MAGMA(posv_gpu)(p, MagmaUpper, n, n, v.array(4, a), n, v.array(6, b), n, &info);
    });
    refuses("geqrf2_gpu", both,
            [&](Spoiler &v) { return MAGMA(geqrf2_gpu)(p, n, n, v.array(3, a), n, v.array(5, tau), &info); });
    refuses("getrf_batched", returned, [&](Spoiler &v) {
        return MAGMA(getrf_batched)(p, n, n, v.array(3, as), n, v.array(5, pivot_arrays), v.array(6, infos), 1, queue);
    });
    for (const int wild : {0, -1, n + 1}) {
        const auto rows = [&](Spoiler &v, int position) { return Integers({1, 2, 3, v(position, n, wild)}, on_host); };
        refuses("getrs_gpu", both,
                [&](Spoiler &v) { return MAGMA(getrs_gpu)(p, MagmaNoTrans, n, n, a, n, rows(v, 6), b, n, &info); });
        refuses("getri_gpu", both,
                [&](Spoiler &v) { return MAGMA(getri_gpu)(p, n, a, n, rows(v, 4), work, room, &info); });
    }
}

using MixedArguments = Arguments;
IN_PRECISIONS(MixedArguments, precision_d, precision_z);

TEST_P(MixedArguments, RefinementAndConversions) {
    const Operand narrow = output(p.single(), room, 1);
    int steps = 0;
    refuses("gesv", both, [&](Spoiler &v) {
        return mixed_gesv(p, v(1, MagmaTrans), v.size(2), v.size(3), a, v.ld(5), pivots, device_pivots, b, v.ld(9), c,
                          v.ld(11), work, narrow, &steps, &info);
    });
    refuses("posv", both, [&](Spoiler &v) {
        return mixed_posv(p, v.uplo(1), v.size(2), v.size(3), a, v.ld(5), b, v.ld(7), c, v.ld(9), work, narrow, &steps,
                          &info);
    });
    complains(
        "to single",
        [&](Spoiler &v) { lag2_single(p, v.size(1), v.size(2), a, v.ld(4), narrow, v.ld(6), queue, &info); }, stored);
    complains(
        "to double",
        [&](Spoiler &v) { lag2_double(p, v.size(1), v.size(2), narrow, v.ld(4), a, v.ld(6), queue, &info); }, stored);
}
