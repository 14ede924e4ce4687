"""Records what results were made from, and detects those that are older than their inputs."""

from hashlib import sha256
from pathlib import Path
lazy from urllib.parse import quote, unquote

from grader.api import Finding
from grader.services.overrides import list_overrides_paths
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError
from grader.storage.files import get_relative_path
from grader.storage.results_directory import RECORDS, Manifest, ResultsDirectory
lazy from grader.services.attempts.history_file import open_history
lazy from grader.storage.attempts import find_last_attempt
lazy from grader.storage.history import find_last_scoring_entry


def build_manifest(sheet: Sheet) -> Manifest:
    """Return the manifest of results of `sheet`, as yet without their inputs."""
    settings = sheet.settings
    return Manifest(
        sheet=sheet.name,
        title=sheet.title,
        feedback=settings.feedback,
        student_id=settings.student_id or "",
        language=sheet.language,
    )


def hash_inputs(sheet: Sheet, database_path: Path, results_path: Path) -> dict[str, str]:
    """Hash the sheet, its variants, history and overrides, by path relative to `results_path`."""
    hashes = {sheet.path: _hash_bytes(sheet.source)}
    paths = list_overrides_paths(sheet.path, sheet.stored_names)
    # Also without a database, since `serve --source` may create it later.
    paths += [database_path / quote(name, safe="") for name in sheet.stored_names]
    if sheet.has_variants or sheet.variant_store.paper_owners:
        paths.append(sheet.variant_store.path)
    hashes |= {path: _hash_file(path) for path in paths}
    return {_get_manifest_key(path, results_path): digest for path, digest in hashes.items()}


def hash_results(directory: ResultsDirectory, term_path: Path) -> dict[str, str]:
    """Hash the records in `directory` and their inputs, by path relative to `term_path`."""
    hashes = {**directory.read_manifest().inputs, RECORDS: _hash_file(directory.path / RECORDS)}
    return {_get_manifest_key(directory.path / name, term_path): digest for name, digest in hashes.items()}


def require_current_results(directory: ResultsDirectory) -> None:
    """Raise `InputFileError` if there are no results, or an input has since moved or changed."""
    if message := _find_error(directory):
        raise InputFileError(directory.path, [Finding("results", message)])


def _find_error(directory: ResultsDirectory) -> str | None:
    if not (directory.path / RECORDS).is_file():
        return f"There is no {RECORDS} here. Run `grader grade` first."
    manifest = directory.read_manifest()
    advice = (
        "Run `grader grade` and `grader term` again." if manifest.is_term else "Run `grader grade` again."
    )
    for name, digest in manifest.inputs.items():
        path = (directory.path / name).resolve()
        if (current_digest := _hash_file(path)) == digest:
            continue
        if path.parent.is_file():
            return (
                f"The server has newer answers, or newer marks from the console, than these results. {advice}"
            )
        if not current_digest:
            return f"These results may be outdated: their input {path} does not exist. {advice}"
        return f"{path.name} is newer than these results. {advice}"
    return None


def _get_manifest_key(path: Path, start: Path) -> str:
    return get_relative_path(path.resolve(), start.resolve()).as_posix()


def _hash_file(path: Path) -> str:
    """Take the path `DATABASE/SHEET` for that sheet's history and attempts, as the file always changes."""
    if path.parent.is_file():
        with open_history(path.parent) as connection:
            finders, sheet_name = (find_last_scoring_entry, find_last_attempt), unquote(path.name)
            last_ids = [find(connection, sheet_name) for find in finders] if connection else []
        return str(last_ids) if any(last_ids) else ""
    return _hash_bytes(path.read_bytes()) if path.exists() else ""


def _hash_bytes(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]
