"""Refusing a result that memory cannot hold."""

from ..core.data.memory import require_memory

__all__ = ["require_memory"]
