name: ethocode
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - jupyterlab
  - pip:
      - --constraint requirements.txt
      - --editable .[test]
