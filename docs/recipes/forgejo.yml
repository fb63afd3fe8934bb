# Deletes the branches whose work has landed. Until you switch it on, it only reports.
#
# 1. Make a private copy of git-shepherd: create an empty repository, and in a clone of git-shepherd run
#    `git push URL_OF_THE_COPY HEAD:refs/heads/main`.
# 2. In this repository's settings for Actions, set two variables and a secret:
#      SHEPHERD_SOURCE        the HTTPS URL of the copy
#      SHEPHERD_COMMIT        the full ID of the commit to build, from `git rev-parse HEAD`
#      SHEPHERD_SOURCE_TOKEN  (the secret) a token with the scope read:repository, whose user may read the copy
# 3. Save this file as .forgejo/workflows/reap.yml, run it by hand, and read its log.
# 4. To switch it on, set the variable SHEPHERD_FLAGS to `--max 20`.
name: Reap landed branches
on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
jobs:
  reap:
    runs-on: docker
    container: golang:1.26
    steps:
      # The credential helpers read a token when git asks, so that none is in a file or an argument.
      - name: Build git-shepherd
        env:
          SHEPHERD_SOURCE: ${{ vars.SHEPHERD_SOURCE }}
          SHEPHERD_COMMIT: ${{ vars.SHEPHERD_COMMIT }}
          SOURCE_TOKEN: ${{ secrets.SHEPHERD_SOURCE_TOKEN }}
          HELPER: '!f() { echo username=git-shepherd; echo "password=$SOURCE_TOKEN"; }; f'
        run: |
          git init -q shepherd-source
          cd shepherd-source
          git -c credential.helper="$HELPER" fetch -q --depth=1 "$SHEPHERD_SOURCE" "$SHEPHERD_COMMIT"
          git checkout -q --detach "$SHEPHERD_COMMIT"
          go install .
      - name: Reap
        env:
          FORGEJO_TOKEN: ${{ github.token }}
          HELPER: '!f() { echo username=git-shepherd; echo "password=$FORGEJO_TOKEN"; }; f'
          SHEPHERD_FLAGS: ${{ vars.SHEPHERD_FLAGS || '--dry-run' }}
        run: |
          git clone -q --depth=1 --filter=blob:none --no-checkout --config credential.helper="$HELPER" \
            --config shepherd.forge=forgejo "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" project
          cd project
          git shepherd doctor --remote origin
          # On a busy main most files change again within a day, so without --history little would go.
          set -f
          # shellcheck disable=SC2086 # Each flag is a word of its own.
          git shepherd reap --remote origin --history --full $SHEPHERD_FLAGS
