# The site's pages, in order. Paths start at the project's root.
root: README
subtrees:
  - caption: Start here
    entries:
      - file: docs/install
      - file: docs/concepts
  - caption: Tutorials
    entries:
      - file: docs/tutorials/network-builder
      - file: docs/tutorials/combinatorialist
      - file: docs/tutorials/cognitive-scientist
      - file: notebooks/README
        entries:
          - glob: notebooks/[0-9]*
  - caption: Work with trees
    entries:
      - file: docs/tasks/trees
      - file: docs/tasks/pictures
      - file: docs/tasks/enumeration
      - file: docs/tasks/pci
      - file: docs/tasks/conjectures
      - file: docs/tasks/lookup-tables
      - file: docs/tasks/long-jobs
  - caption: Build a model
    entries:
      - file: docs/tasks/cpts
      - file: docs/tasks/graded
      - file: docs/tasks/identify
      - file: docs/tasks/interview
      - file: docs/tasks/experiment
  - caption: Use a network
    entries:
      - file: docs/tasks/networks
      - file: docs/tasks/export
      - file: docs/tasks/compress
  - caption: Study causal learning
    entries:
      - file: docs/tasks/learning
      - file: docs/tasks/own-models
      - file: docs/tasks/people
      - file: docs/tasks/derivations
  - caption: Methods
    entries:
      - file: docs/methods/trees
      - file: docs/methods/verification
      - file: docs/methods/acquisition
      - file: docs/methods/interview
      - file: docs/methods/simulation
      - file: docs/methods/inference
      - file: docs/methods/compression
      - file: docs/methods/learning
      - file: docs/methods/derivations
      - file: docs/methods/differences
      - file: proofs/README
        entries:
          - file: proofs/distinctness
          - file: proofs/validity
          - file: proofs/counting
          - file: proofs/reduction
          - file: proofs/gates
          - file: proofs/identification
          - file: proofs/estimates
          - file: proofs/evidence
          - file: proofs/levels
          - file: proofs/universality
          - file: proofs/expansion
  - caption: Reference
    entries:
      - file: docs/reference/python
        entries:
          - file: docs/reference/python/trees
          - file: docs/reference/python/models
          - file: docs/reference/python/acquisition
          - file: docs/reference/python/networks
          - file: docs/reference/python/learning
          - file: docs/reference/python/derivations
          - file: docs/reference/python/output
      - file: docs/reference/command-line
      - file: docs/reference/input-files
      - file: docs/reference/formats
      - file: docs/reference/limits
      - file: tables/README
  - caption: The project
    entries:
      - file: docs/benchmarks
      - file: docs/architecture
      - file: CHANGELOG
