- id: whocan
  name: whocan
  description: Stop a commit that opens an endpoint to more callers.
  entry: whocan diff HEAD --staged --fail-on weakened
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
