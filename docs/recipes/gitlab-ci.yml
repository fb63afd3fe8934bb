# Add to .gitlab-ci.yml, make a pipeline schedule, and set two variables:
#   SHEPHERD_SOURCE  the URL of your copy of git-shepherd
#   SHEPHERD_TOKEN   a masked project access token with write_repository
reap-landed-branches:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  resource_group: git-shepherd
  variables:
    GIT_STRATEGY: clone
  script:
    - git clone --depth=1 -- "$SHEPHERD_SOURCE" .git/shepherd-source
    - go install -C .git/shepherd-source .
    - git remote set-url origin "$CI_PROJECT_URL.git"
    # The helper reads the token when git asks, so it is written to no file.
    - git config credential.helper '!f() { echo username=git-shepherd; echo "password=$SHEPHERD_TOKEN"; }; f'
    # On a busy main most files change again within a day, so without --history little would go.
    - git shepherd reap --remote origin --history
