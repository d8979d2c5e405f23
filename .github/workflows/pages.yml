name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu # PyPI's build brings all of CUDA
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: python book/install_cells.py --with-address # for notebooks that readers download
      - run: make html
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
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5

  # Colab fetches a notebook alone, so its button opens a copy that knows where to install from.
  colab:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: |
          python3 book/install_cells.py --with-address
          git checkout -q --orphan colab
          git reset -q
          git add notebooks
          git -c user.name="$GITHUB_ACTOR" -c user.email= commit -qm "The notebooks of $GITHUB_SHA"
          git push --force origin colab
