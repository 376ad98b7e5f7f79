# Add to .gitlab-ci.yml.
whocan:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - go install github.com/whocan-dev/whocan/cmd/whocan@main
  script:
    - whocan scan --format html -o whocan.html
    - touch whocan-accept.yaml
    - whocan diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD --fail-on weakened --accept whocan-accept.yaml
  artifacts:
    when: always
    expose_as: who can call what
    paths: [whocan.html]
