# The distributions of R's stats package.
local({
  # Each family's stem, as in dnorm, and its arguments.
  families <- list(
    gaussian = list("norm", function(mean, variance) list(mean, sqrt(variance))),
    lognormal = list("lnorm", function(log_mean, log_variance) list(log_mean, sqrt(log_variance))),
    exponential = list("exp", function(mean) list(1 / mean)),
    gamma = list("gamma", function(shape, scale) list(shape, scale = scale)),
    weibull = list("weibull", list),
    beta = list("beta", list),
    student_t = list("t", list),
    poisson = list("pois", list),
    binomial = list("binom", list),
    negative_binomial = list("nbinom", list),
    geometric = list("geom", list),
    hypergeometric = list("hyper", list)
  )
  counts <- c("poisson", "binomial", "negative_binomial", "geometric", "hypergeometric")

  lapply(names(families), function(family) {
    start <- as.numeric(family == "geometric") # R counts the failures.
    density <- if (family %in% counts) "pmf" else "pdf"
    call <- function(prefix, first, parameters, ...) {
      converted <- do.call(families[[family]][[2]], parameters)
      do.call(paste0(prefix, families[[family]][[1]]), c(list(first), converted, ...))
    }
    offer <- function(ending, operation) assign(paste0(family, "_", ending), operation, globalenv())

    offer(density, function(x, ...) call("d", x - start, list(...)))
    offer(paste0("log", density), function(x, ...) call("d", x - start, list(...), log = TRUE))
    offer("cdf", function(x, ...) call("p", x - start, list(...)))
    offer("sf", function(x, ...) call("p", x - start, list(...), lower.tail = FALSE))
    offer("ppf", function(q, ...) call("q", q, list(...)) + start)
    offer("rng", function(...) call("r", ...elt(...length()), head(list(...), -1)) + start)
  })
})

categorical_rng <- function(probabilities, n) sample.int(length(probabilities), n, TRUE, probabilities) - 1

multinomial_rng <- function(trials, probabilities, n) t(rmultinom(n, trials, probabilities))

multinomial_logpmf <- function(x, trials, probabilities) apply(x, 1, dmultinom, trials, probabilities, log = TRUE)
