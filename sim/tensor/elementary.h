/* Elementary functions, to about 40 bits. They use only operations that IEEE 754 defines, so every
 * host gives the same bits, which its C library would not. */
#ifndef DRYWARP_TENSOR_ELEMENTARY_H
#define DRYWARP_TENSOR_ELEMENTARY_H

/* Beyond 2^300 and 2^-300 it gives those. */
double dw_exp2(double x);

double dw_log2(double x);
double dw_tanh(double x);

/* Of an angle in whole turns. */
double dw_sine(double turns);
double dw_cosine(double turns);

#endif
