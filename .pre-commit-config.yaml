# The tools come from the project's own environment: see CONTRIBUTING.md.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^recursive_gate/
        pass_filenames: false
      - id: layers
        name: import layers
        entry: lint-imports
        language: system
        files: ^recursive_gate/
        pass_filenames: false
      - id: generated
        name: generated files
        entry: python docs/generate.py
        language: system
        files: ^recursive_gate/rules/
        pass_filenames: false
