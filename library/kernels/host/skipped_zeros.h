/* Whose zeros a product A * B leaves out, so that they make no NaN of an Inf or a NaN in the other factor. */
#ifndef CROC_SKIPPED_ZEROS_H
#define CROC_SKIPPED_ZEROS_H

/* A set of bits. */
typedef enum { CROC_NO_ZEROS, CROC_ZEROS_OF_A, CROC_ZEROS_OF_B, CROC_ZEROS_OF_BOTH } croc_zeros;

#endif
