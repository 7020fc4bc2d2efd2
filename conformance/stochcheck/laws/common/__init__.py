"""What several laws share: special functions, and the requirements on any sampler or operation."""
