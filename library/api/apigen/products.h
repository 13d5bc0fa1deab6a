/* The files that follow from the API table. Each function prints one, for the libraries in `sonames`. */
#ifndef CROC_APIGEN_PRODUCTS_H
#define CROC_APIGEN_PRODUCTS_H

#include "entry.h"

void write_header(unsigned sonames);
void write_exports(unsigned sonames);
void write_fortran(unsigned sonames);
void write_cores(unsigned sonames);
void write_wrappers(unsigned sonames);

void print_signature(const api_entry *entry);

#endif
