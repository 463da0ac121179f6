# From the repository's root: conda env create -f environment.yml
name: evidenceqa
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  # pyproject.toml is the one list of requirements.
  - pip:
      - .
