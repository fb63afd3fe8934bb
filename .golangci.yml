version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - funlen
    - gocognit
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        libraries-stand-on-git-alone:
          files: ["**/ledger/*.go", "**/landed/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/internal/git$
            - github.com/gitshepherd/git-shepherd/landed/internal/
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: ledger and landed import only internal/git
        sweep:
          files: ["**/sweep/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/ledger$
            - github.com/gitshepherd/git-shepherd/landed$
            - github.com/gitshepherd/git-shepherd/internal/git$
            - github.com/gitshepherd/git-shepherd/internal/proc$
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: sweep imports only ledger, landed, internal/git and internal/proc
        herdr:
          files: ["**/herdr/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: herdr imports nothing of ours
        cli-is-the-top:
          files: ["**/internal/**/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/gitshepherd/git-shepherd/internal/cli
              desc: only main.go imports cli
        one-git-wrapper:
          files: ["**/ledger/*.go", "**/landed/*.go", "**/sweep/*.go", "**/internal/cli/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: os/exec
              desc: only internal/git runs git
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path: _test\.go
        linters: [funlen, gocognit]

formatters:
  enable:
    - gofmt
    - goimports
