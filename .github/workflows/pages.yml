# Publishes the static site on GitHub Pages. docs/site.md says how to turn it on in a fork.
name: Publish the site

on:
  workflow_dispatch:
    inputs:
      data:
        description: A data file in this repository for the site to open on (optional)
        required: false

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
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: pip install .
      - run: dendrogram-cutter site "$RUNNER_TEMP/site" ${DATA:+--data "$DATA"}
        env:
          DATA: ${{ inputs.data }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
