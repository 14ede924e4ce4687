"""The zip that Gradescope builds an autograder from. Students cannot see its contents."""

from grader.integrations.bundles.distributions import PYTHON_VERSION
from grader.integrations.bundles.wheels import build_wheels
from grader.services.markdown_validation import load_picture_files
from grader.services.overrides import load_overrides
from grader.sheets.sheet import Sheet
from grader.storage.archives import build_zip

_SETUP_SCRIPT = f"""\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-venv
fi

# Gradescope's harness needs the system's Python, so the grader gets its own, from conda-forge.
installer=$(mktemp -d)
trap 'rm -rf "$installer"' EXIT
python3 -m venv "$installer"
"$installer/bin/python" -m pip install --no-cache-dir --only-binary :all: 'py-rattler~=0.30.2'
"$installer/bin/python" - "$PWD/python" "$installer/cache" <<'PYTHON'
import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def install_python(prefix, cache_directory):
    specs = ["python {PYTHON_VERSION}.*", "pip"]
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, cache_dir=cache_directory, show_progress=False)


asyncio.run(install_python(*sys.argv[1:]))
PYTHON

python/bin/python3 -I -m pip install --root-user-action ignore wheels/*.whl
# An invalid sheet must fail the build, not a student's submission.
python/bin/python3 -I -m grader validate sheet/*.yaml
"""
_RUN_SCRIPT = """\
#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
# Gradescope runs a copy of this script in the parent directory of source/.
[ -d "$root/source" ] || root=$(dirname "$root")
# After a crash, the results keep the earlier score and ask for manual review.
"$root/source/python/bin/python3" -I -m grader.integrations.gradescope.run "$root" ||
  test -s "$root/results/results.json"
"""


def build_gradescope_zip(sheet: Sheet) -> bytes:
    """Return a zip with the scripts, the wheels, the sheet, and its pictures, variants and overrides."""
    members = {"setup.sh": _SETUP_SCRIPT.encode(), "run_autograder": _RUN_SCRIPT.encode()}
    stem = f"sheet/{sheet.path.stem}"
    members[f"{stem}.yaml"] = sheet.source
    members |= {f"sheet/{name}": data for name, data in load_picture_files(sheet).items()}
    # Invalid overrides must fail here, and not on each submission.
    overrides_path = load_overrides(sheet).path
    companion_paths = {
        "variants.jsonl": sheet.variant_store.path,
        f"overrides{overrides_path.suffix}": overrides_path,
    }
    for suffix, path in companion_paths.items():
        if path.exists():
            members[f"{stem}.{suffix}"] = path.read_bytes()
    return build_zip(members | {f"wheels/{name}": wheel for name, wheel in build_wheels(sheet).items()})
