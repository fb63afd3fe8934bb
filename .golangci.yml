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
    - lll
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
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        ledger:
          files: ["${base-path}/ledger/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/internal/git$
            - github.com/gitshepherd/git-shepherd/internal/files$
            - github.com/gitshepherd/git-shepherd/internal/settings$
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: ledger imports only git, files and settings
        landed:
          files: ["${base-path}/landed/*.go", "${base-path}/landed/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/internal/git$
            - github.com/gitshepherd/git-shepherd/internal/files$
            - github.com/gitshepherd/git-shepherd/landed/internal/
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: landed imports only git and files
        sweep:
          files: ["${base-path}/sweep/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/ledger$
            - github.com/gitshepherd/git-shepherd/landed$
            - github.com/gitshepherd/git-shepherd/internal/git$
            - github.com/gitshepherd/git-shepherd/internal/proc$
            - github.com/gitshepherd/git-shepherd/internal/files$
            - github.com/gitshepherd/git-shepherd/internal/settings$
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: sweep imports only ledger, landed, git, proc, files and settings
        herdr:
          files: ["${base-path}/herdr/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: herdr imports nothing of ours
        cli:
          files: ["**/internal/cli/*.go", "**/internal/cli/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/internal/app
            - github.com/gitshepherd/git-shepherd/internal/report
            - github.com/gitshepherd/git-shepherd/internal/display
            - github.com/gitshepherd/git-shepherd/internal/cli/
            - github.com/gitshepherd/git-shepherd/internal/mcp$
            - github.com/gitshepherd/git-shepherd/internal/ui$
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: a face parses, calls a use case in app, and renders
        mcp:
          files: ["**/internal/mcp/*.go", "**/internal/mcp/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/internal/app
            - github.com/gitshepherd/git-shepherd/internal/report
            - github.com/gitshepherd/git-shepherd/internal/display
            - github.com/gitshepherd/git-shepherd/herdr$
            - github.com/gitshepherd/git-shepherd/internal/files$ # for the byte order mark of its input
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: a face parses, calls a use case in app, and renders
        ui:
          files: ["**/internal/ui/*.go", "**/internal/ui/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/internal/app
            - github.com/gitshepherd/git-shepherd/internal/report
            - github.com/gitshepherd/git-shepherd/internal/display
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: a face parses, calls a use case in app, and renders
        app:
          files: ["**/internal/app/*.go", "**/internal/app/**/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/gitshepherd/git-shepherd/internal/cli
              desc: a use case knows no face
            - pkg: github.com/gitshepherd/git-shepherd/internal/mcp
              desc: a use case knows no face
            - pkg: github.com/gitshepherd/git-shepherd/internal/ui
              desc: a use case knows no face
            - pkg: github.com/gitshepherd/git-shepherd/internal/test
              desc: nothing shipped imports a test harness
        session:
          files: ["**/internal/session/*.go", "**/internal/session/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/ledger
            - github.com/gitshepherd/git-shepherd/landed
            - github.com/gitshepherd/git-shepherd/sweep
            - github.com/gitshepherd/git-shepherd/herdr
            - github.com/gitshepherd/git-shepherd/internal/git
            - github.com/gitshepherd/git-shepherd/internal/proc
            - github.com/gitshepherd/git-shepherd/internal/files
            - github.com/gitshepherd/git-shepherd/internal/settings
            - github.com/gitshepherd/git-shepherd/internal/report
            - github.com/gitshepherd/git-shepherd/internal/display
            - github.com/gitshepherd/git-shepherd/internal/session
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: a feature imports no other feature but session; declare an interface, and let app connect them
        fleet:
          files: ["**/internal/fleet/*.go", "**/internal/fleet/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/ledger
            - github.com/gitshepherd/git-shepherd/landed
            - github.com/gitshepherd/git-shepherd/sweep
            - github.com/gitshepherd/git-shepherd/herdr
            - github.com/gitshepherd/git-shepherd/internal/git
            - github.com/gitshepherd/git-shepherd/internal/proc
            - github.com/gitshepherd/git-shepherd/internal/files
            - github.com/gitshepherd/git-shepherd/internal/settings
            - github.com/gitshepherd/git-shepherd/internal/report
            - github.com/gitshepherd/git-shepherd/internal/display
            - github.com/gitshepherd/git-shepherd/internal/session
            - github.com/gitshepherd/git-shepherd/internal/fleet
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: a feature imports no other feature but session; declare an interface, and let app connect them
        merge:
          files: ["**/internal/merge/*.go", "**/internal/merge/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/ledger
            - github.com/gitshepherd/git-shepherd/landed
            - github.com/gitshepherd/git-shepherd/sweep
            - github.com/gitshepherd/git-shepherd/herdr
            - github.com/gitshepherd/git-shepherd/internal/git
            - github.com/gitshepherd/git-shepherd/internal/proc
            - github.com/gitshepherd/git-shepherd/internal/files
            - github.com/gitshepherd/git-shepherd/internal/settings
            - github.com/gitshepherd/git-shepherd/internal/report
            - github.com/gitshepherd/git-shepherd/internal/display
            - github.com/gitshepherd/git-shepherd/internal/session
            - github.com/gitshepherd/git-shepherd/internal/merge
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: a feature imports no other feature but session; declare an interface, and let app connect them
        recall:
          files: ["**/internal/recall/*.go", "**/internal/recall/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/ledger
            - github.com/gitshepherd/git-shepherd/landed
            - github.com/gitshepherd/git-shepherd/sweep
            - github.com/gitshepherd/git-shepherd/herdr
            - github.com/gitshepherd/git-shepherd/internal/git
            - github.com/gitshepherd/git-shepherd/internal/proc
            - github.com/gitshepherd/git-shepherd/internal/files
            - github.com/gitshepherd/git-shepherd/internal/settings
            - github.com/gitshepherd/git-shepherd/internal/report
            - github.com/gitshepherd/git-shepherd/internal/display
            - github.com/gitshepherd/git-shepherd/internal/session
            - github.com/gitshepherd/git-shepherd/internal/recall
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: a feature imports no other feature but session; declare an interface, and let app connect them
        hooks:
          files: ["**/internal/hooks/*.go", "**/internal/hooks/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/ledger
            - github.com/gitshepherd/git-shepherd/landed
            - github.com/gitshepherd/git-shepherd/sweep
            - github.com/gitshepherd/git-shepherd/herdr
            - github.com/gitshepherd/git-shepherd/internal/git
            - github.com/gitshepherd/git-shepherd/internal/proc
            - github.com/gitshepherd/git-shepherd/internal/files
            - github.com/gitshepherd/git-shepherd/internal/settings
            - github.com/gitshepherd/git-shepherd/internal/report
            - github.com/gitshepherd/git-shepherd/internal/display
            - github.com/gitshepherd/git-shepherd/internal/session
            - github.com/gitshepherd/git-shepherd/internal/hooks
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: a feature imports no other feature but session; declare an interface, and let app connect them
        ground:
          files: ["**/internal/git/*.go", "**/internal/git/**/*.go", "**/internal/proc/*.go", "**/internal/proc/**/*.go", "**/internal/files/*.go", "**/internal/files/**/*.go", "**/internal/settings/*.go", "**/internal/settings/**/*.go", "**/internal/report/*.go", "**/internal/report/**/*.go", "**/internal/display/*.go", "**/internal/display/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/gitshepherd/git-shepherd/internal/git
            - github.com/gitshepherd/git-shepherd/internal/proc
            - github.com/gitshepherd/git-shepherd/internal/files
            - github.com/gitshepherd/git-shepherd/internal/settings
            - github.com/gitshepherd/git-shepherd/internal/report
            - github.com/gitshepherd/git-shepherd/internal/display
          deny:
            - pkg: github.com/gitshepherd/git-shepherd
              desc: the ground imports only the ground
        documents-do-no-io:
          files: ["**/internal/report/*.go", "**/internal/report/**/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: os
              desc: report holds documents; app fills them
            - pkg: github.com/gitshepherd/git-shepherd/internal/git
              desc: report holds documents; app fills them
        one-git-wrapper:
          files:
            - "${base-path}/ledger/*.go"
            - "${base-path}/landed/*.go"
            - "${base-path}/sweep/*.go"
            - "**/internal/app/*.go"
            - "**/internal/cli/*.go"
            - "!$test"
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
