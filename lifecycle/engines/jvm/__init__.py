"""The released jars, driven by a Java harness: `shared/` and one folder for each framework."""
