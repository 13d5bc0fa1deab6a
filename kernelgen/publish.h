/* Moves a table and its modules into a folder as one. Each module is sealed to its table, so a mix of old and new files
 * is of no use. */
#ifndef KERNELGEN_PUBLISH_H
#define KERNELGEN_PUBLISH_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *folder;
    char scratch[PATH_MAX]; /* within the folder */
    char staged[PATH_MAX];  /* where the new files are to be written */
    bool is_linked;         /* names in the folder lead into the scratch folder */
} publisher;

/* These say why they fail. Whenever one fails or is killed, the folder has all its old files or all the new. */
bool publisher_open(publisher *self, const char *folder);
bool publisher_publish(publisher *self, const char *const names[], size_t count);
void publisher_close(publisher *self);

bool join_path(char path[PATH_MAX], const char *folder, const char *name);

#endif
