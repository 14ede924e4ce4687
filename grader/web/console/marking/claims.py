"""Records which answers markers have open, so that the queue gives the others different ones."""

from collections.abc import Collection, Hashable
from datetime import datetime, timedelta
from threading import RLock

from msgspec import Struct

CLAIM_DURATION = timedelta(minutes=10)


class Claim(Struct, frozen=True):
    """The answers with those `pseudonyms` are open on the screen of `marker_name`."""

    marker_name: str
    pseudonyms: frozenset[str]
    time: datetime


class Claims:
    """Holds one claim for each browser. A claim only steers: the versions in a form prevent overwriting."""

    def __init__(self) -> None:
        self.lock = RLock()
        """Held from choosing an answer until it is claimed."""
        self._claims: dict[Hashable, Claim] = {}

    def set_claim(self, browser: Hashable, claim: Claim) -> None:
        """Replace the claim of `browser`, and forget the expired ones."""
        with self.lock:
            self._claims = self._get_current_claims(claim.time) | {browser: claim}

    def get_own_pseudonyms(self, browser: Hashable) -> Collection[str]:
        """Return what `browser` opened last."""
        claim = self._claims.get(browser)
        return claim.pseudonyms if claim else ()

    def get_other_markers(self, browser: Hashable, now: datetime) -> dict[str, str]:
        """Return the name of the marker for each pseudonym that another browser has open."""
        return {
            pseudonym: claim.marker_name
            for holder, claim in self._get_current_claims(now).items()
            if holder != browser
            for pseudonym in claim.pseudonyms
        }

    def _get_current_claims(self, now: datetime) -> dict[Hashable, Claim]:
        return {holder: claim for holder, claim in self._claims.items() if now - claim.time < CLAIM_DURATION}
