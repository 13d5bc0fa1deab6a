/* The readers of the files that list problems. */
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include "source.h"

/* Each entry starts as a copy of `defaults`. */
void jobs_read_yaml(job_list *jobs, const source *text, const bench_options *defaults);

/* If the text is a log with other lines than a profile's, reads its command lines and leaves only the profile. */
void jobs_read_log(job_list *jobs, source *text, const bench_options *defaults);

/* Reads and checks every problem, so that a mistake in the last does not come after an hour. */
job_list bench_read_jobs(const bench_options *options);

#endif
