# A GitLab job that gates each change and shows each benchmark in the test report.
# Copy it into .gitlab-ci.yml, and set CRITGATE_URL to critgate's git URL.
#
# It has no rules, so it joins the pipelines that your other jobs run in. A merge request rule on
# this job alone would start a second pipeline, whose success hides the failures of the first. If
# your test jobs have rules of their own, give it the same.
critgate:
  stage: test
  image: rust:1.100
  variables:
    CRITGATE_REF: main
    CRITGATE_COMMAND: run
    CRITGATE_ARGS: ""
  cache:
    - key: critgate-$CRITGATE_REF
      when: always
      paths: [target/critgate-bin]
    - key: {prefix: critgate-deps, files: [Cargo.lock, Cargo.toml]}
      when: always
      paths: [target/critgate/CACHEDIR.TAG, target/critgate/deps-*]
  script:
    - source=$(mktemp -d)
    - git -c core.hooksPath=/dev/null -c hook.post-checkout.enabled=false -c hook.post-index-change.enabled=false -c hook.reference-transaction.enabled=false clone --quiet --depth 1 --branch "$CRITGATE_REF" -- "$CRITGATE_URL" "$source"
    - bin=$("$source/ci/setup" install "target/critgate-bin/$("$source/ci/setup" key)")
    - PATH="$bin:$PATH" "$source/ci/gate" target/critgate-reports
  artifacts:
    when: always
    paths: [target/critgate-reports]
    reports:
      junit: target/critgate-reports/junit.xml
