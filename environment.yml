# From the repository's root: conda env create -f environment.yml
name: evidenceqa
channels:
  - conda-forge
  - nodefaults
dependencies:
  # ONNX Runtime has no build for a later Python.
  - python>=3.11,<3.15
  - pip
  # pyproject.toml is the one list of requirements.
  - pip:
      - .
