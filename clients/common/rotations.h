/* Plane rotations as the BLAS defines them, for arguments of moderate size: nothing here is rescaled. */
#ifndef CLIENTS_ROTATIONS_H
#define CLIENTS_ROTATIONS_H

#include "element.h"

enum { ROTM_PARAMETERS = 5 };

void rotg_reference(bool is_complex, number *a, number *b, number *c, number *s);
void rotmg_reference(double *d1, double *d2, double *x1, double y1, double parameters[ROTM_PARAMETERS]);

/* An entry of H, whether it is stored or the flag implies it. */
double rotm_coefficient(const double parameters[ROTM_PARAMETERS], int row, int column);

#endif
