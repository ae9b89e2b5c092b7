"""The probe that records what a Python test suite does. It holds no rule."""
