# `goreleaser release --snapshot --clean` builds all of it into dist/, and publishes nothing.
version: 2
project_name: git-shepherd

before:
  hooks:
    - rm -rf .build
    - go build -o .build/git-shepherd .
    - .build/git-shepherd man install .build/man
    - mkdir -p .build/completions .build/deb
    - sh -ec 'for shell in bash zsh fish; do .build/git-shepherd shell-init --completion $shell >.build/completions/git-shepherd.$shell; done'
    - sh -ec 'cp .build/man/man1/*.1 .build/deb; gzip -9n .build/deb/*.1'

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: ["-s -w -X github.com/gitshepherd/git-shepherd/internal/cli.releaseVersion={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - docs/*
      - { src: .build/man/man1/*, dst: man/man1, strip_parent: true }
      - { src: .build/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb]
    maintainer: The git-shepherd project <git-shepherd@example.invalid>
    description: |-
      sessions for coding agents, and cleanup that never loses work
      It gives each task a branch and a worktree, proves by content that a branch
      has landed, and reaps what is spent, with an undo.
    license: MIT
    section: vcs
    dependencies: ["git (>= 1:2.39)"]
    contents:
      - { src: .build/deb/*.1.gz, dst: /usr/share/man/man1/ }
      - { src: .build/completions/git-shepherd.bash, dst: /usr/share/bash-completion/completions/git-shepherd }
      - { src: .build/completions/git-shepherd.zsh, dst: /usr/share/zsh/vendor-completions/_git-shepherd }
      - { src: .build/completions/git-shepherd.fish, dst: /usr/share/fish/vendor_completions.d/git-shepherd.fish }
      - { src: LICENSE, dst: /usr/share/doc/git-shepherd/copyright }

changelog:
  disable: true

release:
  disable: true
