- id: rfckit-check
  name: rfckit check
  description: Report only the findings that this commit brings, so that old faults block nobody.
  entry: rfckit check --pre-commit --no-untracked
  language: python
  # A deleted image or a changed setting is a reason to run too, and pre-commit names neither.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: rfckit-lint
  name: rfckit lint
  description: Report every finding in the staged documents. Add `--fix` to `args` to apply the safe fixes.
  entry: rfckit lint
  language: python
  types_or: [markdown, rst, yaml]
  require_serial: true
