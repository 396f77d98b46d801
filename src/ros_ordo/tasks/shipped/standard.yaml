schemaVersion: 1
name: standard
version: 1
description: From a goal to a delivered change. A person approves the design and the verification.
stages:
  - id: setup
    role: analysis
    request: |
      Get ready for this task, and change no code.

      {{ goal }}

      Report its scope, what will show that it is done, and how the project is built and tested.
    skippable: true
    writes: []

  - id: discovery
    role: analysis
    request: |
      Study the code and the documents that bear on this task, and change nothing.

      {{ goal }}

      Report what you found and where, what you searched for in vain, and what you only assume.
    skippable: true
    writes: []

  - id: design
    role: decision
    request: |
      Choose how to do this task, and change no code yet.

      {{ goal }}

      Report the design, the options that you turned down and why, and the steps to build it.
    writes: []
    gate:
      approval: true

  - id: build
    role: build-spec
    request: |
      Build the accepted design, with its tests and its documentation.

      {{ goal }}

      Report what you built, and where it departs from the design.
    gate:
      checks:
        - name: tests
      # The next stage answers for the code as it finally is.
      survivesCodeChanges: true

  - id: verify
    role: verification
    request: |
      Check the change against the goal and the accepted design, as its user would.

      {{ goal }}

      Report what you checked, and what you could not.
    gate:
      checks:
        - name: tests
      approval: true

  - id: deliver
    role: review
    request: |
      Deliver the verified change as this project does it, for instance as a pull request. Change no file.

      {{ goal }}

      Report what went where, and what is left open.
    external: true
    writes: []
    entry:
      noBlockingQuestion: true
