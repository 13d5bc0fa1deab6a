#include "jobs.h"

#include "routines.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED_FAULTS = 20 };

typedef struct {
    bench_job job;
    const char *routine;
} checked_job;

static void check_job(void *argument) {
    checked_job *self = argument;
    const bench_case item = case_from_job(&self->job, false);
    self->routine = is_matmul(item.options) ? item.options->function : item.entry->bench_name;
}

/* AMD's files of tests try bad arguments on purpose. */
static bool is_meant_to_fail(const bench_options *o) {
    return strstr(o->function, "_bad_arg") || o->m < 0 || (o->n < 0 && o->n != NOT_GIVEN) || o->k < 0 || o->kl < 0 ||
           o->ku < 0 || o->batch_count < 0;
}

static void pass_over(job_list *jobs, const bench_job *job, const char *fault) {
    const bench_options *o = &job->options;
    if (!job->where.file || !(o->is_logged || o->includes_common)) {
        die_at(job->where, "%s", fault);
    }
    bool is_refused = !o->is_logged && !is_meant_to_fail(o);
    jobs->refused += is_refused;
    jobs->passed_over++;
    if ((is_refused ? jobs->refused : jobs->passed_over - jobs->refused) <= MOST_NAMED_FAULTS) {
        warn_at(job->where, "%s %s: %s", is_refused ? "refusing" : "passing over",
                *o->function ? o->function : "this line", fault);
    }
}

static bool is_listed(const char *list, const char *name) {
    for (size_t length = 0;; list += length + 1) {
        length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0) {
            return true;
        }
        if (!list[length]) {
            return false;
        }
    }
}

static bool is_wanted(const bench_options *o, const char *routine) {
    return (!o->function_filter || strstr(routine, o->function_filter)) &&
           (!o->name_filter || strstr(o->name, o->name_filter)) && (!o->groups || is_listed(o->groups, o->name));
}

static void add_if_wanted(job_list *jobs, checked_job *next, const char *fault) {
    const bench_options *o = &next->job.options;
    fault = fault ? fault : fault_of(check_job, next);
    bool is_hidden = o->includes_common && !is_wanted(o, o->function);
    if (fault && !is_hidden) {
        pass_over(jobs, &next->job, fault);
    } else if (!fault && is_wanted(o, next->routine)) {
        jobs->items = host_grow(jobs->items, (size_t)jobs->count, sizeof *jobs->items);
        jobs->items[jobs->count++] = next->job;
    }
}

void jobs_add(job_list *jobs, const bench_options *options, origin where, const char *fault) {
    if (jobs->offered++ == MAX_JOBS) {
        die_at(where, "a file may give at most %d problems", MAX_JOBS);
    }
    checked_job next = {{*options, where}, NULL};
    options_complete(&next.job.options);
    /* AMD's set_get_vector and the like are two routines here. */
    char *name = next.job.options.function;
    if (!fault && strncmp(name, "set_get_", 8) == 0) {
        memmove(name, name + 4, strlen(name + 4) + 1);
        *name = 's';
        add_if_wanted(jobs, &next, NULL);
        *name = 'g';
    }
    add_if_wanted(jobs, &next, fault);
}

job_list bench_read_jobs(const bench_options *options) {
    job_list jobs = {0};
    const char *path = options->yaml ? options->yaml : options->shapes;
    if (options->yaml && options->shapes) {
        die("give --yaml or --shapes, not both");
    }
    if (options->yaml) {
        source text = source_read(path);
        jobs_read_log(&jobs, &text, options);
        jobs_read_yaml(&jobs, &text, options);
        source_free(&text);
    } else if (options->shapes) {
        jobs_read_shapes(&jobs, path, options);
    } else {
        jobs_add(&jobs, options, (origin){0}, NULL);
    }
    if (!jobs.offered) {
        die("%s has no problems", path);
    }
    if (jobs.passed_over) {
        fprintf(stderr, "Passing over %ld of the %ld problems of %s, which make no call that can be timed.\n",
                jobs.passed_over, jobs.offered, path);
    }
    if (!jobs.count) {
        die(jobs.passed_over ? "none of the %ld problems is left" : "the filters leave none of the %ld problems",
            jobs.offered);
    }
    return jobs;
}
