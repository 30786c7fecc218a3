"""Rigorous enclosures of integrals and infinite series that have no free variables."""
