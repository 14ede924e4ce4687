"""The tool's RSA key pair, with which it signs its messages."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from time import time

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from grader.api import Finding
from grader.storage.errors import InputFileError
from grader.storage.files import lock_path, replace_file

ALGORITHM = "RS256"
_KEY_BITS = 2048


class ToolKey:
    """The key in the PEM file at `path`. A missing file is created, readable by its owner only."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            _create_key_file(path)
        private_key = _read_key_file(path)
        self._signing_key = jwt.Key.load(private_key, ALGORITHM)
        numbers = RSAAlgorithm.to_jwk(private_key.public_key(), as_dict=True)
        self._key_id = sha256(numbers["n"].encode()).hexdigest()[:32]
        self.public_jwk = {name: numbers[name] for name in ("kty", "n", "e")} | {
            "kid": self._key_id,
            "alg": ALGORITHM,
            "use": "sig",
        }

    def sign_claims(self, claims: Mapping[str, object], lifetime_seconds: int) -> str:
        """Return `claims` as a JWT."""
        # Moodle allows no leeway, and its clock may be behind.
        issued_at = int(time()) - 5
        payload = {**claims, "iat": issued_at, "exp": issued_at + lifetime_seconds}
        return jwt.encode(payload, self._signing_key, headers={"kid": self._key_id})


def _create_key_file(path: Path) -> None:
    with lock_path(path):
        if not path.exists():
            pem = rsa.generate_private_key(65537, _KEY_BITS).private_bytes(
                serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
            replace_file(path, pem, 0o600)


def _read_key_file(path: Path) -> rsa.RSAPrivateKey:
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), None)
    except ValueError, TypeError, UnsupportedAlgorithm:
        key = None
    if not isinstance(key, rsa.RSAPrivateKey):
        message = "This is not an unencrypted RSA key in PEM format. Delete the file to get a new key."
        raise InputFileError(path, [Finding("lti-key", message)])
    return key
