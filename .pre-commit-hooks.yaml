# tf-lint spreads the files over the cores itself, so pre-commit must not split them up.
- id: tf-lint
  name: tf-lint
  description: Find the crashes in TensorFlow code.
  entry: tf-lint check
  language: python
  types_or: [python, jupyter]
  require_serial: true
- id: tf-lint-fix
  name: tf-lint (fix)
  description: Find the crashes in TensorFlow code, and apply the safe fixes.
  entry: tf-lint check --fix
  language: python
  types_or: [python, jupyter]
  require_serial: true
