"""Matching, anti-unification, θ-subsumption, reduction, and the diagnosis of wrong answers."""
