"""The draws that a correct subject pays for 90% detection: ours against published rules.

Every rule sees the same cases, with equally many draws at each, at a false-alarm bound of 1e-9. Draws are simulated
as counts over the suite's own cells, from each fault's exact cell probabilities.
"""

ALPHA = 1e-9
POWER = 0.9
