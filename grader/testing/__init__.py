"""Test support for plugins: build an exercise, grade an answer, and check a kind against the contract."""

from grader.storage.errors import SheetError
from grader.testing.conformance import check_conformance, check_translatable
from grader.testing.factories import pose

__all__ = ["SheetError", "check_conformance", "check_translatable", "pose"]
