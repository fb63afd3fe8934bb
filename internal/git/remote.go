package git

import (
	"cmp"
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
	repo       *Repo
}

// Remote returns the remote of that name, or an error that lists the ones there are.
func (r *Repo) Remote(config *Config, name string) (*Remote, error) {
	remotes := config.Remotes()
	switch {
	case slices.Contains(remotes, name):
		return &Remote{Name: name, repo: r}, nil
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

// Fetch fetches refspecs, or the configured ones, and prunes what the remote no
// longer has. With deepen it also completes a shallow history.
func (rm *Remote) Fetch(ctx context.Context, deepen bool, refspecs ...string) error {
	args := []string{"fetch", "--quiet", "--prune", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"}
	if shallow, _ := rm.repo.Shallow(); deepen && len(shallow) > 0 {
		args = append(args, "--unshallow")
	}
	if len(refspecs) > 0 {
		args = append(args, "--refmap=")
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

// Outcomes of a push that certainly left the ref as it was.
var (
	ErrRemoteMoved = errors.New("it changed on the remote in the meantime")
	ErrRefused     = errors.New("the remote refused it")
)

// pushBatch keeps a push's arguments far below every system's limit.
const pushBatch = 400

// Push applies updates on the remote, and returns an error for each. A deletion
// or a creation goes ahead only if the ref is still at Old; any other update
// must be a fast-forward. One refusal does not stop the rest.
func (rm *Remote) Push(ctx context.Context, updates ...RefUpdate) []error {
	var errs []error
	for batch := range slices.Chunk(updates, pushBatch) {
		errs = append(errs, rm.pushBatch(ctx, batch)...)
	}
	return errs
}

func (rm *Remote) pushBatch(ctx context.Context, updates []RefUpdate) []error {
	args := []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--no-atomic", "--recurse-submodules=no"}
	var refspecs []string
	for _, u := range updates {
		if u.New == "" || u.Old == "" {
			args = append(args, "--force-with-lease="+u.Name+":"+u.Old)
		}
		refspecs = append(refspecs, u.New+":"+u.Name)
	}
	out, err := rm.command(slices.Concat(args, []string{"--", rm.Name}, refspecs)...).Config("remote." + rm.Name + ".mirror=false").Output(ctx)
	refusals := parsePush(string(out))
	errs := make([]error, len(updates))
	var vetoed []int
	for i, u := range updates {
		refusal, answered := refusals[u.Name]
		switch {
		case !answered && err == nil:
			errs[i] = errors.New("git push did not report on it")
		case !answered:
			errs[i] = rm.unreachable("push to", err)
		case refusal == "":
		case strings.HasPrefix(refusal, "[rejected]") || strings.Contains(refusal, "failed to update ref") || strings.Contains(refusal, "cannot lock") || strings.Contains(refusal, "incorrect old value") || strings.Contains(refusal, "already exists"):
			errs[i] = fmt.Errorf("%w %s", ErrRemoteMoved, refusal)
		default:
			errs[i] = fmt.Errorf("%w: %s%s", ErrRefused, refusal, remoteSaid(Stderr(err)))
			if strings.Contains(refusal, "pre-receive hook declined") {
				vetoed = append(vetoed, i)
			}
		}
	}
	rm.retryHalves(ctx, updates, vetoed, errs)
	return errs
}

// retryHalves finds the refs that a pre-receive hook objects to: it can only refuse a whole push.
func (rm *Remote) retryHalves(ctx context.Context, updates []RefUpdate, vetoed []int, errs []error) {
	if len(vetoed) < 2 {
		return
	}
	for half := range slices.Chunk(vetoed, (len(vetoed)+1)/2) {
		retry := make([]RefUpdate, len(half))
		for i, place := range half {
			retry[i] = updates[place]
		}
		for i, err := range rm.pushBatch(ctx, retry) {
			errs[half[i]] = err
		}
	}
}

// parsePush maps each ref in `push --porcelain` output to why it was refused, or to "".
func parsePush(out string) map[string]string {
	refusals := map[string]string{}
	for line := range strings.SplitSeq(out, "\n") {
		fields := strings.SplitN(line, "\t", 3)
		if len(fields) != 3 {
			continue
		}
		_, ref, _ := strings.Cut(fields[1], ":")
		if fields[0] == "!" {
			refusals[ref] = cmp.Or(strings.TrimSpace(fields[2]), "[rejected]")
		} else if _, seen := refusals[ref]; !seen {
			refusals[ref] = ""
		}
	}
	return refusals
}

func remoteSaid(stderr string) string {
	for line := range strings.Lines(stderr) {
		if said, ok := strings.CutPrefix(line, "remote: "); ok && strings.TrimSpace(said) != "" {
			return ": " + strings.TrimSpace(said)
		}
	}
	return ""
}
