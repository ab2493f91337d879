name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/cache@v6
        with:
          path: ~/.cache/ethocode/*.*
          key: data-${{ hashFiles('lib/ethocode/data/downloads.py', 'lib/ethocode/data/hyenas.py') }}
      - run: pip install --constraint requirements.txt --editable .
      # Stop here if the data can't be had, rather than publish the simulated edition.
      - run: ethocode data download
      - run: ethocode build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
