"""The Gaussian process with zero prior mean: kernels, regression and draws."""
