package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Remote talks to one configured remote.
type Remote struct {
	Name string
	// Unattended makes a prompt for credentials or a host key a failure.
	Unattended bool
	// KeepStale stops Fetch from pruning.
	KeepStale bool
	repo      *Repo
	config    *Config
}

// Remote returns the remote of that name, or an error that lists the ones there are.
func (r *Repo) Remote(config *Config, name string) (*Remote, error) {
	remotes := config.Remotes()
	switch {
	case slices.Contains(remotes, name):
		return &Remote{Name: name, repo: r, config: config}, nil
	case len(remotes) == 0:
		return nil, errors.New("this repository has no remote; add one with `git remote add`")
	}
	return nil, fmt.Errorf("there is no remote named %q; use one of: %s", name, strings.Join(remotes, ", "))
}

func (rm *Remote) command(args ...string) *Cmd {
	cmd := rm.repo.Porcelain(args...).Config("gc.auto=0", "maintenance.auto=false")
	if rm.Unattended {
		cmd.detached = true
		cmd.Env("GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never").
			Config("credential.interactive=false")
	}
	return cmd
}

func (rm *Remote) unreachable(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s: %w; check the network and your credentials with `git ls-remote %s`", action, rm.Name, err, rm.Name)
}

// tracking returns the configured refspecs that write remote-tracking branches.
// Pruning by any other would delete the user's own branches, tags or notes.
func (rm *Remote) tracking() ([]string, error) {
	var wanted, excluded []string
	for _, refspec := range rm.config.All("remote." + rm.Name + ".fetch") {
		if strings.HasPrefix(refspec, "^") {
			excluded = append(excluded, refspec)
		} else if strings.Contains(refspec, ":"+Remotes) {
			wanted = append(wanted, refspec)
		}
	}
	if len(wanted) == 0 {
		return nil, fmt.Errorf("%s has no remote-tracking branches to refresh; fetch it yourself, or %s", rm.Name, rm.trackAdvice())
	}
	return append(wanted, excluded...), nil
}

func (rm *Remote) trackAdvice() string {
	return fmt.Sprintf("`git config --replace-all remote.%s.fetch '+refs/heads/*:refs/remotes/%[1]s/*'`", rm.Name)
}

// CheckApart refuses a remote whose branches are mapped onto this repository's
// own: git would then repeat here whatever a push does there.
func (rm *Remote) CheckApart() error {
	for _, refspec := range rm.config.All("remote." + rm.Name + ".fetch") {
		if strings.Contains(refspec, ":"+Heads) || strings.HasSuffix(refspec, ":refs/*") {
			return fmt.Errorf("this repository mirrors the branches of %s, so git would change its own too; use another clone, or %s", rm.Name, rm.trackAdvice())
		}
	}
	return nil
}

// PushesElsewhere reports that pushes may go to another repository than the one that is fetched.
func (rm *Remote) PushesElsewhere() bool { return rm.config.Get("remote."+rm.Name+".pushurl") != "" }

// SyncsElsewhere reports that the ledger is shared through another remote than this one.
func (rm *Remote) SyncsElsewhere() bool {
	shared, _ := rm.config.SyncRemote()
	return shared != "" && shared != rm.Name
}

// Fetch fetches refspecs, or the remote-tracking branches, and prunes what the
// remote no longer has. With deepen it also completes a shallow history.
func (rm *Remote) Fetch(ctx context.Context, deepen bool, refspecs ...string) (err error) {
	if len(refspecs) == 0 {
		if refspecs, err = rm.tracking(); err != nil {
			return err
		}
	}
	args := []string{"fetch", "--quiet", "--prune", "--refmap=", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"}
	if rm.KeepStale {
		args = append(args, "--no-prune")
	}
	if shallow, _ := rm.repo.Shallow(); deepen && len(shallow) > 0 {
		args = append(args, "--unshallow")
	}
	// pruneTags would delete the user's local tags.
	cmd := rm.command(slices.Concat(args, []string{"--", rm.Name}, refspecs)...).
		Config("fetch.pruneTags=false", "remote."+rm.Name+".pruneTags=false")
	return rm.unreachable("fetch from", cmd.Run(ctx))
}

// Head asks the remote for its default branch. It is "" if the remote names none.
func (rm *Remote) Head(ctx context.Context) (string, error) {
	out, err := rm.command("ls-remote", "--symref", "--", rm.Name, "HEAD").Line(ctx)
	for line := range strings.SplitSeq(out, "\n") {
		if rest, ok := strings.CutPrefix(line, "ref: "+Heads); ok && strings.HasSuffix(rest, "\tHEAD") {
			return strings.TrimSuffix(rest, "\tHEAD"), nil
		}
	}
	return "", rm.unreachable("ask", err)
}
