# PyPI's build of PyTorch brings CUDA with it on Linux; the machine needs only NVIDIA's driver.
name: wordorder-gpu
channels:
  - conda-forge
dependencies:
  - python=3.14
  - gensim>=4.4
  - cxx-compiler  # for compile_packages.sh
  - make
  - pip
  - pip:
      - -c constraints.txt
      - -e .[book,dev]
