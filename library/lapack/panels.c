#include "panels.h"

#include "teams.h"

croc_matrix croc_panel_of(const croc_matrix *a, croc_range columns) {
    return croc_block_of(a, (croc_range){columns.first, a->rows - columns.first}, columns);
}

croc_halves croc_halve_columns(croc_range columns) {
    const croc_halves halves = croc_halves_of(&(croc_matrix){.rows = columns.count, .above = 0});
    return (croc_halves){{columns.first, halves.early.count}, {columns.first + halves.late.first, halves.late.count}};
}

static croc_view results_from(const croc_factorization *job, int64_t offset) {
    croc_view view = croc_matrix_view(&job->results);
    croc_view_advance(&view, offset, 0, 0);
    return view;
}

static croc_panel_args describe(const croc_factorization *job, const croc_matrix *panel, int64_t offset) {
    int64_t threads = croc_max(croc_max(panel->rows, panel->columns), 1 << CROC_LEAST_TEAM_BITS);
    return (croc_panel_args){.a = croc_matrix_view(panel),
                             .results = results_from(job, offset),
                             .infos = job->infos,
                             .mailboxes = job->mailboxes.address,
                             .batches = job->batches,
                             .rows = (uint32_t)panel->rows,
                             .columns = (uint32_t)panel->columns,
                             .team_bits = croc_bits_for(threads, UINT32_MAX),
                             .groups = (uint32_t)croc_ceil(panel->rows, CROC_PANEL_ROWS),
                             .offset = (int32_t)offset};
}

croc_result croc_launch_panel(const croc_factorization *job, const croc_portable *kernel, const croc_matrix *panel,
                              int64_t offset, int64_t items) {
    croc_panel_args args = describe(job, panel, offset);
    return croc_portable_launch(&job->context->queue, kernel, panel->view.type, &args.grid, sizeof args, items,
                                job->batches);
}

croc_result croc_launch_teams(const croc_factorization *job, const croc_portable *kernel, const croc_matrix *panel,
                              int64_t offset) {
    croc_panel_args args = describe(job, panel, offset);
    return croc_portable_launch(&job->context->queue, kernel, panel->view.type, &args.grid, sizeof args,
                                croc_ceil(job->batches, CROC_PORTABLE_THREADS >> args.team_bits), 1);
}

croc_result croc_open_mailboxes(croc_factorization *job) {
    if (job->a.rows <= CROC_PANEL_ROWS) {
        return CROC_OK;
    }
    job->most_groups = croc_min(croc_min(croc_ceil(job->a.rows, CROC_PANEL_ROWS), CROC_MOST_PANEL_GROUPS),
                                croc_most_cooperating(&job->context->queue));
    croc_type type = job->a.view.type;
    int64_t bytes = 2 * job->batches * job->most_groups * CROC_MAILBOX_SLOTS * (int64_t)sizeof(uint64_t);
    croc_matrix slots;
    croc_result result =
        croc_take_matrix(job->context, 1, type, bytes / croc_types[type].bytes, 1, &slots, &job->mailboxes);
    return result ? result : croc_laset(job->context, 1, (croc_value){0}, (croc_value){0}, &slots);
}

croc_result croc_launch_cooperative_panel(const croc_factorization *job, const croc_portable *kernel,
                                          croc_range columns, croc_factorization *rest) {
    const croc_matrix panel = croc_panel_of(&job->a, columns);
    *rest = *job;
    if (croc_ceil(panel.rows, CROC_PANEL_ROWS) > job->most_groups) {
        return CROC_OK;
    }
    croc_panel_args args = describe(job, &panel, columns.first);
    int64_t served = 0;
    croc_result result = croc_cooperative_launch(&job->context->queue, kernel, panel.view.type, &args.grid, sizeof args,
                                                 args.groups, job->batches, &served);
    rest->batches -= served;
    croc_view_advance(&rest->a.view, 0, 0, served);
    croc_view_advance(&rest->results.view, 0, 0, served);
    rest->infos += job->infos ? (uint64_t)served * sizeof(int32_t) : 0;
    return result;
}

croc_result croc_launch_columns(const croc_factorization *job, const croc_portable *kernel, croc_range columns,
                                size_t partial_bytes, size_t row_bytes) {
    croc_queue *queue = &job->context->queue;
    const croc_matrix panel = croc_panel_of(&job->a, columns);
    /* Every workgroup reads every partial result, with a thread for each. */
    int64_t most_groups = croc_min_u32(CROC_PORTABLE_THREADS, queue->device->max_groups);
    int64_t groups = croc_min(croc_ceil(panel.rows, CROC_PANEL_ROWS), most_groups);
    size_t all_partials = 2 * (size_t)(job->batches * groups) * partial_bytes;
    croc_scratch scratch;
    croc_result result =
        croc_workspace_insist(queue, all_partials + (size_t)(job->batches * panel.rows) * row_bytes, &scratch);
    croc_column_args args = {.a = croc_matrix_view(&panel),
                             .results = results_from(job, columns.first),
                             .infos = job->infos,
                             .partials = scratch.address,
                             .positions = scratch.address + all_partials,
                             .rows = panel.rows,
                             .columns = (uint32_t)columns.count,
                             .groups = (uint32_t)groups,
                             .offset = (int32_t)columns.first};
    for (; args.column <= args.columns && !result; args.column++) {
        result = croc_portable_launch(queue, kernel, panel.view.type, &args.grid, sizeof args, groups, job->batches);
    }
    return croc_return_after(&job->context->queue, &scratch, result);
}
