from contextlib import closing

import pytest
from cryptography.hazmat.primitives import serialization

from tests.web.lti.lti_fixture import LtiFixture
from tests.web.lti.mock_platform import get_private_key


@pytest.fixture
def product():
    return "moodle"


@pytest.fixture
def lti(tmp_path, monkeypatch, product):
    """A started `LtiFixture`. The test fails if the tool has sent the platform an invalid request."""
    monkeypatch.chdir(tmp_path)
    pem = get_private_key("tool").private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "lti.private-key.pem").write_bytes(pem)
    fixture = LtiFixture(tmp_path, product)
    with closing(fixture.platform.server), fixture.resources:
        fixture.start()
        yield fixture
    assert fixture.platform.violations == []
