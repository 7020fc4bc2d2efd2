"""jax.random and jax.scipy.stats, in double precision."""

import jax

jax.config.update("jax_enable_x64", True)

from for_jax import *  # noqa: E402, F403 (it reads the precision as it loads)
