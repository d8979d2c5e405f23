name: wordorder
channels:
  - conda-forge
dependencies:
  - python=3.12
  - charset-normalizer>=3.4
  - conllu>=5
  - filelock>=3.13
  - gensim>=4.4
  - joblib>=1.4
  - nltk>=3.9.1
  - numba>=0.61
  - numpy>=2.0
  - platformdirs>=4
  - sacrebleu>=2.4,<3
  - safetensors>=0.4
  - scipy>=1.13
  - pytorch-cpu>=2.11
  - tqdm>=4.66
  - ipykernel
  - jupyter-book>=1,<2
  - matplotlib-base>=3.9
  - papermill>=2.6
  - scikit-learn>=1.5
  - cxx-compiler  # pip compiles kenlm
  - make
  - pip
  - pip:
      - -e .[book,dev,kenlm]
