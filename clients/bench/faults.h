/* Messages about what the user has written. */
#ifndef BENCH_FAULTS_H
#define BENCH_FAULTS_H

enum { FAULT_BYTES = 256 };

/* Where a setting came from, for messages. A null file is the command line. */
typedef struct {
    const char *file;
    long line;
} origin;

__attribute__((noreturn, format(printf, 2, 3))) void die_at(origin where, const char *format, ...);

__attribute__((format(printf, 2, 3))) void warn_at(origin where, const char *format, ...);

/* Runs an action that holds no resources. Returns NULL, or the message with which die_at would have ended the program.
 * That lasts until the next call. */
const char *fault_of(void (*action)(void *argument), void *argument);

#endif
