"""A best-effort check on the way out, for a reply that would give a secret away."""

from tomplugin.agents.secrets.check import secret_check

__all__ = ["secret_check"]
