# Save as .forgejo/workflows/reap.yml, and set the variable SHEPHERD_SOURCE to the URL of your copy of git-shepherd.
name: Reap landed branches
on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
jobs:
  reap:
    runs-on: docker
    container: node:22-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git clone --depth=1 -- "$SHEPHERD_SOURCE" .git/shepherd-source
        env:
          SHEPHERD_SOURCE: ${{ vars.SHEPHERD_SOURCE }}
      - uses: actions/setup-go@v5
        with:
          go-version-file: .git/shepherd-source/go.mod
          cache: false
      - run: go build -C .git/shepherd-source -o /usr/local/bin/git-shepherd .
      # On a busy main most files change again within a day, so without --history little would go.
      - run: git shepherd reap --remote origin --history
