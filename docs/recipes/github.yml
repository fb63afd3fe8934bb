# Deletes the branches whose work has landed. Until you switch it on, it only reports.
#
# 1. Make a private copy of git-shepherd: create the empty repository YOUR-ORG/git-shepherd, and in a clone of
#    git-shepherd run `git push URL_OF_THE_COPY HEAD:refs/heads/main`. In the copy's settings, under Actions, General
#    and Access, let the organization's repositories use it.
# 2. Below, replace YOUR-ORG, and replace FULL-COMMIT-ID with the output of `git rev-parse HEAD`.
# 3. Save this file as .github/workflows/reap.yml, run it by hand, and read the job's summary.
# 4. To switch it on, set the repository variable SHEPHERD_FLAGS to `--max 20`.
name: Reap landed branches
on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: read
concurrency: git-shepherd
jobs:
  reap:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: YOUR-ORG/git-shepherd/.github/actions/reap@FULL-COMMIT-ID
        with:
          forge: gh
          doctor: true
          # On a busy main most files change again within a day, so without this little would go.
          history: true
          flags: ${{ vars.SHEPHERD_FLAGS || '--dry-run' }}
