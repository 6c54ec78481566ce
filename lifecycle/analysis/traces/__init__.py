"""Diagnosis of recorded traces: `diagnose` reads files, and `Receiver` takes an exporter's batches."""

from lifecycle.analysis.traces.files import Damage
from lifecycle.analysis.traces.reading import diagnose
from lifecycle.analysis.traces.receiver import Receiver
from lifecycle.analysis.traces.requests import Finding, Request
from lifecycle.analysis.traces.summary import Summary

__all__ = ["Damage", "Finding", "Receiver", "Request", "Summary", "diagnose"]
