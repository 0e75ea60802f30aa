site_name: otk
site_description: Learn, solve and draw Optimality Theory and Harmonic Grammar analyses

theme:
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            show_bases: false
            show_root_heading: true
            show_source: false
            separate_signature: true
            merge_init_into_class: true
            members_order: source

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn

nav:
  - Start:
      - index.md
      - tutorial.md
      - glossary.md
      - commands.md
  - Analyse:
      - theories.md
      - tableaux.md
      - analysis.md
      - typology.md
      - serial.md
  - Learn:
      - learning.md
      - hidden-structure.md
      - fitting.md
      - comparing.md
      - phonotactics.md
      - edl.md
      - experiments.md
      - extending.md
  - Switch to otk:
      - praat.md
      - from-otsoft.md
      - from-maxent-ot.md
  - Look up:
      - options.md
      - limits.md
      - tables.md
      - formats.md
      - notation.md
      - algorithms.md
      - python.md
      - reference.md
  - Evidence:
      - learners.md
      - replication.md
      - benchmarks.md
  - Contribute:
      - architecture.md
