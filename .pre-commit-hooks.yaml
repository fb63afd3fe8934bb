# Only exit code 1 is a refusal: a fault of git-shepherd's must not stop a push.
- id: git-shepherd-pre-push
  name: git shepherd
  description: Record the push, renew the session's lease, and guard other clones' branches.
  language: golang
  entry: sh -c 'git-shepherd hook pre-push || [ $? -ne 1 ]'
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0

- id: git-shepherd-post-merge
  name: git shepherd
  description: Reap what has landed, with an undo.
  language: golang
  entry: sh -c 'git-shepherd hook post-merge || true'
  stages: [post-merge]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
