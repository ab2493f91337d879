name: ethocode
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - jupyterlab
  - pip:
      - --constraint requirements.txt
      - --editable .[test]
