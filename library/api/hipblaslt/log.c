#include "log.h"

#include "log_file.h"
#include "result.h"
#include "setting.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { HIGHEST_LEVEL = 5 };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static uint64_t mask;
static int file;

/* "%i" in the name stands for the process's id. */
static int open_file(void) {
    static const char variable[] = "HIPBLASLT_LOG_FILE";
    const char *name = secure_getenv(variable);
    const char *mark = name ? strstr(name, "%i") : NULL;
    if (!mark) {
        return croc_log_open(variable, variable);
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%d%s", (int)(mark - name), name, getpid(), mark + 2);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0644);
    if (descriptor < 0) {
        croc_fail(CROC_FAILED, "cannot open %s, which %s names: %s. The log goes to stderr.", path, variable,
                  strerror(errno));
    }
    return descriptor < 0 ? STDERR_FILENO : descriptor;
}

static void configure(void) {
    uint64_t level = 0;
    if (croc_read_setting("HIPBLASLT_LOG_LEVEL", HIGHEST_LEVEL, &level)) {
        mask = (1U << level) - 1;
    } else {
        croc_read_setting("HIPBLASLT_LOG_MASK", UINT32_MAX, &mask);
    }
    file = mask ? open_file() : STDERR_FILENO;
}

bool lt_logs(lt_layer layer) {
    pthread_once(&once, configure);
    return mask & layer;
}

static void add_prefix(croc_line *line, lt_layer layer, const char *function) {
    static const char *const names[] = {"Error", "Trace", "Hints", "Info", "Api"};
    time_t now = time(NULL);
    struct tm local = {0};
    char stamp[32] = "";
    strftime(stamp, sizeof stamp, "%F %T", localtime_r(&now, &local) ? &local : &(struct tm){0});
    croc_line_add(line, "[%s][HIPBLASLT][%d][%s][%s] ", stamp, getpid(), names[__builtin_ctz(layer)], function);
}

void lt_log(lt_layer layer, const char *function, const char *format, ...) {
    if (!lt_logs(layer)) {
        return;
    }
    croc_line line = {0};
    if (layer != LT_BENCH) {
        add_prefix(&line, layer, function);
    }
    char text[CROC_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    croc_line_add(&line, "%s", text);
    croc_log_write(file, &line);
}
