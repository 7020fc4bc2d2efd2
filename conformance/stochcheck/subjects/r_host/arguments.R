# The arguments that cannot travel as plain data, built on the subject's side.

# set.seed takes 32 bits, and so few collide within a run. Each 16 bits of the seed choose a table of random words
# instead, and the sum of the eight tables is the Mersenne Twister's whole state.
seed_generator <- function(words) {
  halves <- c(words %% 65536, words %/% 65536)
  state <- 0
  for (place in seq_along(halves)) {
    set.seed(65536 * place + halves[place], kind = "Mersenne-Twister")
    state <- state + floor(2^32 * stats::runif(624))
  }
  # The one word that is out of an integer's range becomes NA, which has that very bit pattern.
  signed <- suppressWarnings(as.integer(state %% 2^32 - 2^31))
  kind <- get(".Random.seed", globalenv())[1]
  assign(".Random.seed", c(kind, 624L, signed), globalenv())
}

RNG <- structure(list(), class = "stochcheck_rng")

build_argument <- function(marked) {
  switch(marked[["$"]],
    rng = RNG,
    kernel = kernel_function(marked$name, as.double(marked$lengthscale), as.double(marked$variance)),
    atoms = function(count) stats::runif(count, marked$low, marked$high)
  )
}

# R has one generator, so `rng` is left out, unless the function has a parameter of that name.
arguments_for <- function(subject, given) {
  if ("rng" %in% names(formals(subject))) given else Filter(function(one) !identical(one, RNG), given)
}

# A correct kernel, with its parameters as attributes for libraries that build their own.
kernel_function <- function(name, lengthscale, variance) {
  structure(name = name, lengthscale = lengthscale, variance = variance, function(X1, X2) {
    X1 <- as.matrix(X1)
    X2 <- as.matrix(X2)
    squared <- 0
    # Subtracting first keeps the distance exact at any offset.
    for (j in seq_len(ncol(X1))) squared <- squared + (outer(as.double(X1[, j]), X2[, j], "-") / lengthscale)^2
    s <- sqrt(switch(name, rbf = 0, matern12 = 1, matern32 = 3, matern52 = 5) * squared)
    variance * switch(name,
      rbf = exp(-squared / 2),
      matern12 = exp(-s),
      matern32 = (1 + s) * exp(-s),
      matern52 = (1 + s + s^2 / 3) * exp(-s)
    )
  })
}
