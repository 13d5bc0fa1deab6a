/* Plane rotations as the BLAS defines them, in long double, whose range holds every product on the way. */
#ifndef CLIENTS_ROTATIONS_H
#define CLIENTS_ROTATIONS_H

#include "element.h"

enum { ROTM_PARAMETERS = 5 };

void rotg_reference(element_type type, number *a, number *b, number *c, number *s);
void rotmg_reference(double *d1, double *d2, double *x1, double y1, double parameters[ROTM_PARAMETERS]);

/* An entry of H, whether it is stored or the flag implies it. The flag is not -2. */
double rotm_coefficient(const double parameters[ROTM_PARAMETERS], int row, int column);

#endif
