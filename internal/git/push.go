package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Outcomes of a push that certainly left the ref as it was.
var (
	ErrRemoteMoved = errors.New("it changed on the remote in the meantime")
	ErrRefused     = errors.New("the remote refused it")
)

// pushBatch keeps a push's arguments far below every system's limit.
const pushBatch = 400

// maxVetoes is how many refused pushes in a row show that the remote will take none of the updates.
const maxVetoes = 30

// Push applies updates on the remote, and returns an error for each. A deletion
// or a creation goes ahead only if the ref is still at Old; any other update
// must be a fast-forward. One refusal does not stop the rest.
func (rm *Remote) Push(ctx context.Context, updates ...RefUpdate) []error {
	var errs []error
	vetoesLeft := maxVetoes
	for batch := range slices.Chunk(updates, pushBatch) {
		errs = append(errs, rm.pushBatch(ctx, batch, &vetoesLeft)...)
	}
	return errs
}

func (rm *Remote) pushBatch(ctx context.Context, updates []RefUpdate, vetoesLeft *int) []error {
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
	if *vetoesLeft--; len(vetoed) == 0 {
		*vetoesLeft = maxVetoes
	}
	rm.retryHalves(ctx, updates, vetoed, errs, vetoesLeft)
	return errs
}

// retryHalves finds the refs that a pre-receive hook objects to: it can only refuse a whole push.
func (rm *Remote) retryHalves(ctx context.Context, updates []RefUpdate, vetoed []int, errs []error, vetoesLeft *int) {
	if len(vetoed) < 2 {
		return
	}
	for half := range slices.Chunk(vetoed, (len(vetoed)+1)/2) {
		if *vetoesLeft <= 0 {
			return
		}
		retry := make([]RefUpdate, len(half))
		for i, place := range half {
			retry[i] = updates[place]
		}
		for i, err := range rm.pushBatch(ctx, retry, vetoesLeft) {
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
