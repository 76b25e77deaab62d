- id: nudges-pre-commit
  name: nudges (commit checklist)
  description: Hold a commit until each message of the pre-commit checklist has been shown.
  entry: nudges event pre-commit
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: nudges-pre-push
  name: nudges (push checklist)
  description: Hold a push until each message of the pre-push checklist has been shown.
  entry: nudges event pre-push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: nudges-check
  name: nudges (file rules)
  description: Run the file rules over the files that changed.
  entry: nudges check
  language: python
  types: [text]
  require_serial: true
