format: jb-book
root: book/index
parts:
  - caption: Findings
    chapters:
      - file: book/executed/claims
  - caption: Word ordering without syntax
    chapters:
      - file: book/executed/data
      - file: book/executed/ngram
      - file: book/executed/algorithm
      - file: book/executed/beams
        sections:
          - file: book/executed/single_beam
      - file: book/executed/lstm
        sections:
          - file: book/executed/more_data
      - file: book/executed/syntax
        sections:
          - file: book/executed/little_data
      - file: book/executed/table1
      - file: book/executed/table2
        sections:
          - file: book/executed/speed
      - file: book/executed/table3
      - file: book/executed/figure1
  - caption: Word vectors from word ordering
    chapters:
      - file: book/executed/pointer
      - file: book/executed/baselines
      - file: book/executed/tagging
      - file: book/executed/analogy
        sections:
          - file: book/executed/neighbours
      - file: book/executed/penalty
  - caption: Beyond the papers
    chapters:
      - file: book/executed/better_search
      - file: book/executed/errors
      - file: book/executed/pretrained
      - file: book/executed/english
      - file: book/executed/best
      - file: book/executed/leaderboard
      - file: book/executed/languages
  - caption: Try it yourself
    chapters:
      - file: book/executed/your_sentence
      - file: book/executed/own_system
      - file: book/executed/treebank
      - file: book/executed/lab
  - caption: Manual
    chapters:
      - file: book/commands
      - file: book/training
      - file: book/vectors
      - file: book/python
      - file: book/experiments
      - file: book/scale
      - file: book/performance
      - file: book/reproducing
      - file: book/data
      - file: book/departures
      - file: book/formats
      - file: book/bibliography
