# The R package tweedie. Its arguments are named, since the second by position is not the mean.
library(tweedie)

tweedie_rng <- function(mu, phi, p, n) rtweedie(n, mu = mu, phi = phi, power = p)

tweedie_logpdf <- function(y, mu, phi, p) {
  # The package states this limit and enforces it. To answer -Inf in its place would be a repair.
  if (any(y < 0)) decline("dtweedie takes no y below 0")
  # It has no density on the log scale: its own log-likelihood is this logarithm too.
  log(dtweedie(y, mu = mu, phi = phi, power = p))
}

tweedie_cdf <- function(y, mu, phi, p) ptweedie(y, mu = mu, phi = phi, power = p)

tweedie_ppf <- function(q, mu, phi, p) qtweedie(q, mu = mu, phi = phi, power = p)
