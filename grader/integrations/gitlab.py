"""GitLab CI: the pipeline of a student's repository."""

PIPELINE_PATH = ".gitlab-ci.yml"
_JOB_TEMPLATE = """\
answers:
  image: python:{python_version}-slim
  timeout: 10 minutes
  script:
    - python -m pip install --quiet -r .grader/requirements.txt
"""
_LINT_TEMPLATE = """\
    - {command}
"""
_CHECK_TEMPLATE = """\
    # The first call writes the log, and the second decides whether the job passes.
    - {command} || true
    - {command} --format junit > report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
"""


def render_pipeline(command: str, python_version: str, *, is_practice: bool) -> str:
    """Return a pipeline that runs `command`, which is `grader check` if `is_practice`."""
    template = _JOB_TEMPLATE + (_CHECK_TEMPLATE if is_practice else _LINT_TEMPLATE)
    return template.format(python_version=python_version, command=command)
