package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// releaseVersion is set by the linker in a release. Other builds have the version that Go stamps.
var releaseVersion string

func thisBuild() report.Version {
	build := report.Version{
		Schema:   report.Schema("version"),
		Version:  releaseVersion,
		Go:       runtime.Version(),
		Platform: runtime.GOOS + "/" + runtime.GOARCH,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		build.Version = cmp.Or(build.Version, info.Main.Version)
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				build.Commit = setting.Value
			case "vcs.modified":
				build.Modified = setting.Value == "true"
			}
		}
	}
	return build
}

func (p *program) versionCommand() *cli.Command {
	return &cli.Command{
		Name:        "version",
		Usage:       "show this build's version and commit, and git's version",
		Description: "Example: git shepherd version --json",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      p.version,
	}
}

func (p *program) version(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	build := thisBuild()
	build.Git = app.GitVersion(c.Context)
	return p.show(c, build, func() {
		commit := cmp.Or(report.Short(build.Commit), "unknown")
		if build.Modified {
			commit += " with changes"
		}
		p.out.Line("git-shepherd %s", build.Version)
		p.out.Line("commit %s, %s, %s, git %s", commit, build.Go, build.Platform, cmp.Or(build.Git, "not found"))
	})
}
