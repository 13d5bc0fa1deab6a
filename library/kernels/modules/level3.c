/* What Level 3 needs beside GEMM. The kernels here prepare its scalars and operands. */
#include "level3/leaf_solve.h"
#include "level3/tile_product.h"
#include "level3/triangle_product.h"

KERNEL croc_derive_scalars(const croc_derive_scalars_args args) {
    begin(&args.grid);
    if (thread_id() == 0) {
        GLOBAL acc_t *derived = (GLOBAL acc_t *)args.derived;
        acc_t alpha = read_value(&args.alpha, 0);
        derived[CROC_DERIVED_ALPHA] = alpha;
        derived[CROC_DERIVED_CONJUGATE] = conjugate(alpha);
        derived[CROC_DERIVED_BETA] = read_value(&args.beta, 0);
        derived[CROC_DERIVED_ONE] = from_real(is_zero(alpha) ? 0 : 1);
        derived[CROC_DERIVED_MINUS_ONE] = from_real(is_zero(alpha) ? 0 : -1);
    }
}

#if defined(ACC_f64) || defined(ACC_c64)

KERNEL croc_convert(const croc_convert_args args) {
    task work = begin(&args.grid);
    int64_t column = (int64_t)((uint64_t)work.item / (uint64_t)args.pieces);
    int64_t row = (work.item - column * args.pieces) * THREADS + thread_id();
    if (row < args.to.rows && is_stored(&args.to, diagonal_of(&args.to, row, column))) {
        uint64_t from = address_of(&args.from, start_of(&args.from.view, work.batch), row, column);
        write_narrowed(address_of(&args.to, start_of(&args.to.view, work.batch), row, column), args.to.view.type,
                       conjugate_if(args.from.view.is_conjugate, read_widened(from, args.from.view.type)));
    }
}

#endif

#if defined(ACC_c32) || defined(ACC_c64)

KERNEL croc_real_diagonal(const croc_real_diagonal_args args) {
    task work = begin(&args.grid);
    uint64_t i = (uint64_t)work.item * THREADS + thread_id();
    if (i < (uint64_t)args.order &&
        !(is_zero(read_value(&args.alpha, work.batch)) && is_one(read_value(&args.beta, work.batch)))) {
        ((GLOBAL acc_t *)(start_of(&args.c, work.batch) + far_distance(&args.c, i, i)))->im = 0;
    }
}

#endif
