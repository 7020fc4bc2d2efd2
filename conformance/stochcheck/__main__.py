"""`python -m stochcheck`"""

from stochcheck.cli import main

main()
