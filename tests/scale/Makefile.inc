# The collect on simulated ranks.
