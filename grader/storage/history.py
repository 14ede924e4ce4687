"""The queries of the table `history`. `sheet_names` are a sheet's current name and its former ones."""

import json
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction

import msgspec

from grader.policy.history import Change, HistoryEntry, SheetRevision
from grader.storage.database import Database
from grader.storage.sqlite import Connection

_encode_change = msgspec.json.Encoder(enc_hook=str).encode
_decode_change = msgspec.json.Decoder(Change, dec_hook=lambda _, text: Fraction(text)).decode


def add_entry(
    database: Database,
    sheet_name: str,
    change: Change,
    author: str,
    time: datetime,
    *,
    student: str = "",
    group: str = "",
) -> None:
    """Append an entry in the current transaction."""
    row = (sheet_name, student, group, str(author), time.isoformat(), _encode_change(change).decode())
    database.execute("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?)", *row)


def list_entries(connection: Connection, sheet_names: Sequence[str], after_id: int = 0) -> list[HistoryEntry]:
    """Return the entries that follow the one with `after_id`, in order."""
    rows = connection.execute(
        "SELECT id, student, group_name, author, time, change FROM history "
        "WHERE sheet IN (SELECT value FROM json_each(?)) AND id > ? ORDER BY id",
        json.dumps(sheet_names),
        after_id,
    )
    return [
        HistoryEntry(entry_id, student, group, author, datetime.fromisoformat(time), _decode_change(change))
        for entry_id, student, group, author, time, change in rows
    ]


def list_served_sources(connection: Connection) -> dict[str, bytes]:
    """Return the last `SheetRevision.source` of each sheet, by its name."""
    rows = connection.execute(
        "SELECT sheet, change, max(id) FROM history "
        "WHERE json_extract(change, '$.type') = 'sheet' GROUP BY sheet"
    )
    return {name: msgspec.json.decode(change, type=SheetRevision).source for name, change, _ in rows}


def find_last_scoring_entry(connection: Connection, sheet_name: str) -> int | None:
    """Return the id of the last entry that may have changed a score."""
    [(entry_id,)] = connection.execute(
        "SELECT max(id) FROM history WHERE sheet = ? "
        "AND json_extract(change, '$.type') NOT IN ('release', 'request', 'reply', 'sheet')",
        sheet_name,
    )
    return int(entry_id) if entry_id else None
