"""What to do about an anomaly. A remedy is a change to the lab, and is offered only after it has been run."""

from lifecycle.analysis.remedies.catalogue import REMEDIES, Remedy
from lifecycle.analysis.remedies.trials import Trial, candidates, remedies_for, try_remedy

__all__ = ["REMEDIES", "Remedy", "Trial", "candidates", "remedies_for", "try_remedy"]
