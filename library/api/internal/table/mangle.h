/* The part of the Itanium C++ ABI's name mangling that rocBLAS's templates need. */
#ifndef CROC_MANGLE_H
#define CROC_MANGLE_H

/* Prints the symbol of a function in the global namespace. `types` has "I", the template's arguments, "E" and the
 * result if it is a template, and then the parameters. A type that comes again is printed as a substitution. */
void print_mangled(const char *name, const char *types);

#endif
