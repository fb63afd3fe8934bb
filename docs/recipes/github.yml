# Save as .github/workflows/reap.yml, and replace YOUR-ORG with the owner of your copy of git-shepherd.
name: Reap landed branches
on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
permissions:
  contents: write
concurrency: git-shepherd
jobs:
  reap:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: YOUR-ORG/git-shepherd/.github/actions/reap@main
        with:
          # On a busy main most files change again within a day, so without this little would go.
          history: true
