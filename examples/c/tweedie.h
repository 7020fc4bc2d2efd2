/* A small Tweedie library, standing in for yours. It knows nothing of the suite. */
#include <stdbool.h>
#include <stdint.h>

typedef struct { uint64_t state[2]; } Generator;

/* A Poisson number of Gamma jumps. */
typedef struct { double rate, shape, scale; } Tweedie;

/* False if the parameters are invalid, or the rate is beyond this library. */
bool tweedie_init(Tweedie *law, double mu, double phi, double p);
double tweedie_draw(const Tweedie *law, Generator *generator);
double tweedie_logpdf(const Tweedie *law, double y);
