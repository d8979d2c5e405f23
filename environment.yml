name: wordorder
channels:
  - conda-forge
dependencies:
  - python=3.14
  - gensim>=4.4
  - cxx-compiler  # for compile_packages.sh
  - make
  - pip
  - pip:
      - --extra-index-url https://download.pytorch.org/whl/cpu  # PyPI's PyTorch brings all of CUDA
      - -c constraints.txt
      - -e .[book,dev]
