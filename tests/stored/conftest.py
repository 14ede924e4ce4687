import shutil
from pathlib import Path

import pytest


@pytest.fixture
def format_1(tmp_path):
    """A copy of the stored files, since commands write beside them."""
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "format-1")
