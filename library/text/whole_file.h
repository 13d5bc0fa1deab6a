/* How the tools write files: whole or not at all, whether the disk fills or the process is killed.
 *
 * A function that returns false has given the reason on stderr, and has left the file as it was. */
#ifndef CROC_WHOLE_FILE_H
#define CROC_WHOLE_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

/* New contents, which are written beside the file and then take its place, with its permissions. Symbolic links are
 * followed. A stream is written directly. */
typedef struct {
    FILE *file;
    const char *path;
    char name[PATH_MAX]; /* of `file`; empty for a stream */
    char destination[PATH_MAX];
} croc_draft;

bool croc_draft_open(croc_draft *draft, const char *path);

/* Each closes the draft. */
bool croc_draft_publish(croc_draft *draft);
void croc_draft_discard(croc_draft *draft);

/* For a tool to ask before its long work. */
bool croc_can_write(const char *path);

bool croc_write_whole(const char *path, const void *bytes, size_t size);

/* Adds a line, with its line end, to a CSV file that exists. Until all of it is on the disk, it starts with '#'. */
bool croc_append_line(const char *path, const char *line);

/* A pipe, a device, or a name such as /dev/stdout, which has no contents to keep. */
bool croc_is_stream(const char *path);

/* Whether the names lead to one file, or would once it is made. */
bool croc_is_same_file(const char *a, const char *b);

/* Whether there are contents that a draft would replace. */
bool croc_has_contents(const char *path);

/* Waits for other tools that update the file. Returns a descriptor to close when done, or -1 if there is no file. */
int croc_lock_file(const char *path);

#endif
