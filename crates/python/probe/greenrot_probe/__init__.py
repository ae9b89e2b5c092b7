"""The probe that records what a Python test suite does. greenrot judges the records later."""
