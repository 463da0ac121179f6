# From the repository's root: conda env create -f environment.yml
name: evidenceqa
channels:
  - conda-forge
  - nodefaults
dependencies:
  # For an Intel Mac, ONNX Runtime has no build for a later Python.
  - python>=3.11,<3.14
  - pip
  # pyproject.toml is the one list of requirements.
  - pip:
      - .
