"""The categorical law, and the three whose draws are vectors."""

from stochcheck.laws.multivariate.categorical import categorical_law
from stochcheck.laws.multivariate.declaring import vector_law
from stochcheck.laws.multivariate.dirichlet import dirichlet_law
from stochcheck.laws.multivariate.gaussian import MultivariateGaussian
from stochcheck.laws.multivariate.multinomial import Multinomial

laws = [categorical_law(), dirichlet_law(), vector_law(Multinomial), vector_law(MultivariateGaussian)]
