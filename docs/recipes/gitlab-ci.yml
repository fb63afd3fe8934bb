# Deletes the branches whose work has landed. Until you switch it on, it only reports.
#
# 1. Make a private copy of git-shepherd: create an empty project, and in a clone of git-shepherd run
#    `git push URL_OF_THE_COPY HEAD:refs/heads/main`. Add this project to the copy's job token allowlist.
# 2. Set three CI/CD variables in this project:
#      SHEPHERD_SOURCE  the HTTPS URL of the copy
#      SHEPHERD_COMMIT  the full ID of the commit to build, from `git rev-parse HEAD`
#      SHEPHERD_TOKEN   a masked project access token: role Developer, scopes write_repository and read_api
# 3. Add this job to .gitlab-ci.yml, make a pipeline schedule, and read the first run's log.
# 4. To switch it on, set the CI/CD variable SHEPHERD_FLAGS to `--max 20`.
reap-landed-branches:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  resource_group: git-shepherd
  variables:
    GIT_STRATEGY: clone
    SHEPHERD_FLAGS: --dry-run
    SHEPHERD_FORGE: glab
  script:
    # The credential helpers read a token when git asks, so that none is in a file or an argument.
    - git init -q .git/shepherd-source
    - git -C .git/shepherd-source config credential.helper '!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f'
    - git -C .git/shepherd-source fetch -q --depth=1 "$SHEPHERD_SOURCE" "$SHEPHERD_COMMIT"
    - git -C .git/shepherd-source checkout -q --detach "$SHEPHERD_COMMIT"
    - go install -C .git/shepherd-source . && go install gitlab.com/gitlab-org/cli/cmd/glab@v1.91.0
    # The runner rewrites the server's plain URL to carry the job token, which cannot push. A user name escapes that.
    - git remote set-url origin "$CI_SERVER_PROTOCOL://git-shepherd@${CI_PROJECT_URL#*://}.git"
    # The empty value turns the runner's own helpers off.
    - git config --replace-all credential.helper ''
    - git config --add credential.helper '!f() { echo "password=$SHEPHERD_TOKEN"; }; f'
    - git config shepherd.forge "$SHEPHERD_FORGE"
    - git config shepherd.forgeServer "$CI_SERVER_URL"
    - export GITLAB_TOKEN="$SHEPHERD_TOKEN"
    - git shepherd doctor --remote origin
    # On a busy main most files change again within a day, so without --history little would go.
    - set -f; git shepherd reap --remote origin --history --full $SHEPHERD_FLAGS
