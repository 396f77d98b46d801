schemaVersion: 1
name: bugfix
version: 1
description: Show the bug with a failing test, fix it, and have a person approve the verified fix.
stages:
  - id: reproduce
    role: analysis
    request: |
      Find the cause of this bug, and add a test that fails because of it. Do not fix it yet.

      {{ goal }}

      Report the cause, the test, and how it fails.
    skippable: true
    gate:
      checks:
        - name: tests
          expect: failure
      survivesCodeChanges: true

  - id: fix
    role: build-spec
    request: |
      Fix this bug at its cause, so that all tests pass. Do not weaken a test.

      {{ goal }}

      Report what you changed, and why.
    gate:
      checks:
        - name: tests
      # The next stage answers for the code as it finally is.
      survivesCodeChanges: true

  - id: verify
    role: verification
    request: |
      Review the fix for this bug, and look for other cases of the same fault.

      {{ goal }}

      Report what you checked, and what you could not.
    gate:
      checks:
        - name: tests
      approval: true
