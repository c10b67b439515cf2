format: jb-book
root: book/index
parts:
  - caption: The lesson
    numbered: 1
    chapters:
      - file: book/why-repeat
      - file: book/what-is-repeated
      - file: book/summarizing
      - file: book/not-population
      - file: book/using-repeats
      - file: book/workflow
      - file: book/check
  - caption: Going further
    numbered: 1
    chapters:
      - file: book/standard-error
      - file: book/how-many-folds
      - file: book/families
      - file: book/markers
      - file: book/few-cases
      - file: book/leakage
      - file: book/comparing
      - file: book/new-cohort
      - file: book/wheat
      - file: book/own-data
      - file: book/read-the-library
  - caption: Practice
    chapters:
      - file: book/practice/index
        sections:
          - glob: book/practice/[0-9]*
      - file: book/practice/capstone
  - caption: Teaching
    chapters:
      - file: book/teaching/self-study
      - file: book/teaching/guide
      - file: book/teaching/workshops
      - file: book/teaching/slides
      - file: book/teaching/grading
      - file: book/teaching/platforms
  - caption: Reference
    chapters:
      - file: book/reference/checklist
      - file: book/reference/library
      - file: book/reference/api
      - file: book/reference/command-line
      - file: book/reference/score-files
      - file: book/reference/performance
      - file: book/data/README
      - file: book/reference/glossary
      - file: book/reference/bibliography
