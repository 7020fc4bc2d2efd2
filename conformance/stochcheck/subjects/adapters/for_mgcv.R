# The Tweedie functions of mgcv, which takes p before phi.
library(mgcv)

tweedie_rng <- function(mu, phi, p, n) {
  # It draws one value for each mean.
  rTweedie(rep_len(mu, n), p = p, phi = phi)
}

tweedie_logpdf <- function(y, mu, phi, p) {
  # The other columns are derivatives.
  logs <- ldTweedie(as.vector(y), mu = mu, p = p, phi = phi)[, 1]
  structure(logs, dim = dim(y))
}
