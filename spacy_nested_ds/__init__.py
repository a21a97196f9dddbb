"""Nested and coordinated entities for spaCy, learned from a dictionary and raw text."""

from .about import __version__
from .embedded import load
from .entity import Entity
from .errors import InputError
from .formats.html.page import render
from .spans import entities

__all__ = ["Entity", "InputError", "__version__", "entities", "load", "render"]
