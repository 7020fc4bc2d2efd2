#include "tweedie.h"

#include <math.h>

#define HIGHEST_RATE 2e4 /* A draw takes time in proportion to the rate. */

bool tweedie_init(Tweedie *law, double mu, double phi, double p) {
    law->rate = pow(mu, 2 - p) / (phi * (2 - p));
    law->shape = (2 - p) / (p - 1);
    law->scale = phi * (p - 1) * pow(mu, p - 1);
    return mu > 0 && phi > 0 && 1 < p && p < 2 && law->rate <= HIGHEST_RATE;
}

static uint64_t rotated(uint64_t word, int by) { return word << by | word >> (64 - by); }

/* Strictly between 0 and 1, from Blackman and Vigna's xoroshiro128++. */
static double uniform(Generator *generator) {
    uint64_t a = generator->state[0], b = generator->state[1], bits = rotated(a + b, 17) + a;
    b ^= a;
    generator->state[0] = rotated(a, 49) ^ b ^ b << 21;
    generator->state[1] = rotated(b, 28);
    return ldexp((double)(bits >> 12) + 0.5, -52);
}

static double normal(Generator *generator) {
    double radius = sqrt(-2 * log(uniform(generator)));
    return radius * cos(2 * acos(-1) * uniform(generator));
}

/* Marsaglia and Tsang's method. */
static double gamma_draw(double shape, Generator *generator) {
    if (shape < 1) {
        double larger = gamma_draw(shape + 1, generator);
        return larger * pow(uniform(generator), 1 / shape);
    }
    for (double d = shape - 1.0 / 3;;) {
        double z = normal(generator), v = pow(1 + z / sqrt(9 * d), 3);
        if (v > 0 && log(uniform(generator)) < z * z / 2 + d * (1 - v + log(v))) return d * v;
    }
}

double tweedie_draw(const Tweedie *law, Generator *generator) {
    long jumps = 0;
    for (double time = -log(uniform(generator)); time < law->rate; time -= log(uniform(generator))) jumps++;
    return jumps ? law->scale * gamma_draw(jumps * law->shape, generator) : 0;
}

double tweedie_logpdf(const Tweedie *law, double y) {
    if (!(y > 0 && y < INFINITY)) return y == 0 ? -law->rate : isnan(y) ? y : -INFINITY;
    double z = y / law->scale, each = log(law->rate) + law->shape * log(z), peak = -INFINITY, sum = 0;
    /* The terms rise to one peak and then fall. Their sum is kept relative to the largest so far. */
    for (double jumps = 1;; jumps++) {
        double term = jumps * each - lgamma(jumps + 1) - lgamma(jumps * law->shape);
        if (term < peak - 40) return peak + log(sum) - law->rate - z - log(y);
        sum = term > peak ? sum * exp(peak - term) + 1 : sum + exp(term - peak);
        peak = fmax(peak, term);
    }
}
