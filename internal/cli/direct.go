package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// These serve the commands that do not call a use case yet.

// open finds the repository, and applies those of the sweep's flags that the command has.
func (p *program) open(c *cli.Context) (*session.Manager, error) {
	m, err := wiring.Open(c.Context, "")
	if err != nil {
		return nil, err
	}
	m.Sweeper.Progress, m.Provision.Say = p.progress.Set, p.hint
	if err := applyPolicyFlags(c, &m.Sweeper.Policy); err != nil {
		return nil, err
	}
	if c.Bool("fetch") && !c.IsSet("remote") {
		err = m.Fetch(c.Context, strings.Join(bases(c), ""))
	}
	return m, err
}

func applyPolicyFlags(c *cli.Context, policy *sweep.Policy) (err error) {
	policy.Base = strings.Join(bases(c), "")
	policy.IncludePushed, policy.IncludeUnpushed = c.Bool("include-pushed"), c.Bool("include-unpushed")
	policy.Protect = append(policy.Protect, c.StringSlice("protect")...)
	if c.IsSet("history") {
		policy.History = c.Bool("history")
	}
	if c.IsSet("grace") {
		if policy.Grace, err = sweep.ParseDuration(c.String("grace")); err != nil {
			return fmt.Errorf("--grace: %w", err)
		}
	}
	return nil
}

// label names an entry by what can be typed to mean it.
func label(e sweep.Entry) string {
	switch {
	case e.Session == nil:
		return e.Branch
	case e.Branch == "" || strings.Contains(e.Branch, e.Session.ID):
		return strings.TrimSpace(e.Session.ID + " " + e.Session.Name)
	}
	return e.Session.ID + " " + e.Branch
}
