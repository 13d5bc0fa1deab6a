/* What every command-line tool of the project does alike. */
#ifndef CROC_TOOL_H
#define CROC_TOOL_H

/* For the start of main. If any of the standard output is lost, the program then says so and ends with status 1. */
void croc_tool_begin(void);

/* Prints the line of --version, such as "kernelgen (crocBLAS) 1.2.3". */
void croc_tool_print_version(const char *name);

#endif
