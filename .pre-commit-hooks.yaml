- id: critgate
  name: critgate
  description: Stop a push that makes a Criterion benchmark surely slower than its limit.
  entry: ci/pre-push --pre-commit
  language: unsupported_script
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 4.4.0
