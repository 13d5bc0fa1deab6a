/* Cholesky on squares that are no wider than a panel. */
#ifndef CROC_CHOLESKY_PANEL_H
#define CROC_CHOLESKY_PANEL_H

#include "register_panel.h"

KERNEL croc_cholesky_panel(const croc_panel_args args) {
    SHARED_STORAGE acc_t columns[2][THREADS];
    const member me = join_team(&args);
    uint32_t stored_columns = me.row + 1;
    acc_t row[WIDTH];
    load_row(&args, &me, stored_columns, row);
    uint32_t failure = 0;
    uint32_t rotated = 0;
    for (; rotated < args.columns; rotated += UNROLL) {
#pragma unroll
        for (uint32_t i = 0; i < UNROLL; i++) {
            real square = real_part(shuffle_xor(from_real(real_part(row[i])), me.row ^ (rotated + i)));
            failure = failure || square > 0 || rotated + i >= args.columns ? failure : rotated + i + 1;
            real root = square_root(square);
            row[i] = me.row == rotated + i ? from_real(square > 0 ? root : square) : multiply_by_real(1 / root, row[i]);
            /* The factor's own column is published, since one divided by the whole pivot may overflow. */
            columns[i % 2][thread_id()] = row[i];
            warp_barrier();
            subtract_row(row, i, args.columns - rotated, row[i], &columns[i % 2][me.first_thread + rotated], true);
        }
        rotate_row(row);
    }
    store_row(&args, &me, me.row, stored_columns, rotated, row);
    if (me.has_row && me.row == 0) {
        record_failure(args.infos, me.batch, args.offset == 0, args.offset, failure);
    }
}

#endif
