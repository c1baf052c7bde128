"""Strata looks after an AI agent's long-term memory, kept as an Obsidian vault.

Only what this module exports is public.
"""

from strata.commands.memory_strata import MemoryStrata
from strata.model.errors import StrataError
from strata.model.finding import Finding
from strata.model.results import Hit, Inspection, Maintenance
from strata.model.suggestion import Suggestion

__all__ = ["Finding", "Hit", "Inspection", "Maintenance", "MemoryStrata", "StrataError", "Suggestion"]
