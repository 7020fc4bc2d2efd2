/* A subject in C: the protocol of docs/protocol.md, around the library in tweedie.c.
 * It assumes a little-endian machine, and trusts the suite to send well-formed requests. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tweedie.h"

/* ---- Just enough JSON. A value is a pointer to its first character. ---- */

static const char *after_gap(const char *text) { return text + strspn(text, " ,:"); }

/* The value that follows this one in its list or object. */
static const char *next(const char *value) {
    if (*value == '"') {
        for (value++; *value != '"'; value++) value += *value == '\\';
    } else if (*value == '[' || *value == '{') {
        for (value = after_gap(value + 1); *value != ']' && *value != '}';) value = next(value);
    } else {
        value += strcspn(value, ",]}") - 1;
    }
    return after_gap(value + 1);
}

static bool is(const char *value, const char *text) {
    size_t length = strlen(text);
    return *value == '"' && strncmp(value + 1, text, length) == 0 && value[length + 1] == '"';
}

static const char *element(const char *list, int index) {
    for (list = after_gap(list + 1); index > 0; index--) list = next(list);
    return list;
}

/* NULL if there is none. */
static const char *member(const char *object, const char *name) {
    if (*object != '{') return NULL;
    for (const char *key = element(object, 0); *key != '}'; key = next(next(key)))
        if (is(key, name)) return next(key);
    return NULL;
}

/* ---- Requests and replies ---- */

static FILE *replies;
static char *payload;

/* The length of a 1-D float64 array, or -1 for anything else. */
static long vector_length(const char *value) {
    if (*value != '{' || !is(member(value, "dtype"), "float64")) return -1;
    const char *length = element(member(value, "shape"), 0);
    return *length != ']' && *next(length) == ']' ? atol(length) : -1;
}

static double item(const char *array, long index) {
    double value;
    memcpy(&value, payload + atol(member(array, "offset")) + index * sizeof value, sizeof value);
    return value;
}

/* An array in a parameter's place is a value for each row, or one that is not finite: both are refused. */
static double parameter(const char *arguments, int index) {
    const char *value = element(arguments, index);
    return *value == '{' ? NAN : strtod(value, NULL);
}

static void reply_error(const char *kind, const char *message) {
    fprintf(replies, "{\"error\": {\"kind\": \"%s\", \"message\": \"%s\"}}\n", kind, message);
}

static void reply_vector(const double *values, long length) {
    fprintf(replies, "{\"result\": {\"$\": \"array\", \"dtype\": \"float64\", \"shape\": [%ld], \"offset\": 0}, ", length);
    fprintf(replies, "\"bytes\": %zu}\n", length * sizeof *values);
    fwrite(values, sizeof *values, length, replies);
}

static void answer(const char *operation, const char *arguments, Generator *generator) {
    bool density = is(operation, "tweedie_logpdf"); /* It takes y before mu, phi and p. */
    const char *y = element(arguments, 0);
    Tweedie law;
    if (!tweedie_init(&law, parameter(arguments, density), parameter(arguments, density + 1),
                      parameter(arguments, density + 2))) {
        reply_error("raised", "mu, phi and p must be single numbers in their ranges");
    } else if (is(operation, "tweedie_p0")) {
        fprintf(replies, "{\"result\": %.17g}\n", exp(-law.rate));
    } else if (density && vector_length(y) < 0) {
        reply_error("declined", "y must be a vector of doubles");
    } else {
        long length = density ? vector_length(y) : atol(element(arguments, 3));
        double *values = malloc(length * sizeof *values + 1);
        if (!values) {
            reply_error("memory", "no room for the result");
            return;
        }
        for (long i = 0; i < length; i++)
            values[i] = density ? tweedie_logpdf(&law, item(y, i)) : tweedie_draw(&law, generator);
        reply_vector(values, length);
        free(values);
    }
}

static uint64_t seed_half(const char *seed, int first) {
    return strtoull(element(seed, first), NULL, 10) << 32 | strtoull(element(seed, first + 1), NULL, 10);
}

int main(void) {
    if (!getenv("STOCHCHECK_REQUESTS")) return fputs("Start me with stochcheck run --command.\n", stderr), 2;
    FILE *requests = fopen(getenv("STOCHCHECK_REQUESTS"), "rb");
    replies = fopen(getenv("STOCHCHECK_REPLIES"), "wb");
    if (!requests || !replies) return perror("cannot open the protocol's files"), 2;
    fputs("{\"protocol\": 1, \"operations\": [\"tweedie_p0\", \"tweedie_rng\", \"tweedie_logpdf\"], "
          "\"versions\": {\"example\": \"1.0\"}}\n", replies);

    Generator generator = {{1, 2}};
    char *line = NULL;
    for (size_t room = 0; fflush(replies) == 0 && getline(&line, &room, requests) > 0; free(payload)) {
        size_t bytes = atol(member(line, "bytes"));
        if (!(payload = malloc(bytes + 1)) || fread(payload, 1, bytes, requests) != bytes) return 1;
        const char *seed = member(line, "seed");
        if (seed) generator = (Generator){{seed_half(seed, 0), seed_half(seed, 2)}};
        answer(member(line, "operation"), member(line, "arguments"), &generator);
    }
    free(line);
    return 0;
}
