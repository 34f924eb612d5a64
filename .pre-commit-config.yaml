repos:
  - repo: local
    hooks:
      - id: check
        name: ruff, mypy and import-linter
        entry: scripts/check
        language: script
        pass_filenames: false
