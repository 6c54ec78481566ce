"""The default engine: the Python chain, with the provider in process and simulated time."""
