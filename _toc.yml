format: jb-book
root: book/index
parts:
  - caption: Word ordering without syntax
    chapters:
      - file: book/executed/data
      - file: book/executed/ngram
      - file: book/executed/algorithm
      - file: book/executed/beams
      - file: book/executed/lstm
      - file: book/executed/more_data
      - file: book/executed/speed
      - file: book/executed/table1
      - file: book/executed/table2
  - caption: Manual
    chapters:
      - file: book/commands
      - file: book/python
      - file: book/reproducing
      - file: book/formats
      - file: book/bibliography
