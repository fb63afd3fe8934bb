package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Failures of a push that certainly left the ref as it was. After any other, the ref may have changed.
var (
	ErrRemoteMoved = errors.New("it changed on the remote in the meantime")
	ErrRefused     = errors.New("the remote refused it")
	// ErrRefusedWithOthers is an ErrRefused whose reason may be about another ref.
	ErrRefusedWithOthers = fmt.Errorf("%w in a push with others, and it was not tried alone", ErrRefused)
)

// errNoAnswer is the failure of a push whose report did not come.
var errNoAnswer = errors.New("the remote did not say whether it made the change")

const (
	// largestPush keeps a push's arguments far below every system's limit.
	largestPush = 400
	// maxFailedPushes is how many pushes in a row may change nothing before halving stops. It gets down to one ref.
	maxFailedPushes = 10
	// maxSamples is how many refs are then tried alone, before the remote is taken to refuse them all.
	maxSamples = 20
)

// Push applies updates on the remote, and returns an error for each. A deletion
// or a creation goes ahead only if the ref is still at Old; any other update
// must be a fast-forward. One refusal does not stop the rest.
//
// A forge refuses a whole push for one protected branch, or for having too many
// refs, and each has its own words for it. So Push reads no reason: it tries
// whatever failed again in smaller pushes, until each ref has its own answer.
func (rm *Remote) Push(ctx context.Context, updates ...RefUpdate) []error {
	all := make([]*pushedRef, len(updates))
	for i, update := range updates {
		all[i] = &pushedRef{RefUpdate: update}
	}
	p := &pusher{remote: rm, size: largestPush}
	for open := all; len(open) > 0; open = p.sample(ctx, undecided(open)) {
		p.pushAll(ctx, open)
	}

	errs := make([]error, len(all))
	for i, ref := range all {
		errs[i] = ref.err
		if errors.Is(ref.err, ErrRefused) && !ref.triedAlone {
			errs[i] = ErrRefusedWithOthers
		}
	}
	return errs
}

// pushedRef is an update, and what has become of it so far.
type pushedRef struct {
	RefUpdate
	tried      bool
	triedAlone bool
	err        error
}

// worthRetrying reports that the update failed, and might pass in a smaller push.
func (r *pushedRef) worthRetrying() bool {
	return errors.Is(r.err, ErrRefused) || errors.Is(r.err, errNoAnswer)
}

// undecided returns the refs that have failed, but only beside others.
func undecided(refs []*pushedRef) []*pushedRef {
	return slices.DeleteFunc(slices.Clone(refs), func(r *pushedRef) bool { return r.triedAlone || !r.worthRetrying() })
}

// pusher is the state of one call to Push.
type pusher struct {
	remote *Remote
	// size is the most refs to put in one push. It shrinks when the remote turns out to have a limit.
	size int
	// failedPushes counts the pushes since one last changed a ref.
	failedPushes int
	// unreachable is set once the remote cannot even be listed.
	unreachable error
}

// pushAll sends refs in as many pushes as their number needs.
func (p *pusher) pushAll(ctx context.Context, refs []*pushedRef) {
	for len(refs) > 0 {
		count := min(p.size, len(refs))
		p.pushAndRetry(ctx, refs[:count])
		refs = refs[count:]
	}
}

// pushAndRetry sends refs in one push, and then those that failed in smaller pushes.
func (p *pusher) pushAndRetry(ctx context.Context, refs []*pushedRef) {
	isRetry := refs[0].tried
	if isRetry && (p.unreachable != nil || p.failedPushes >= maxFailedPushes) {
		return
	}
	p.pushOnce(ctx, refs)

	failed := slices.DeleteFunc(slices.Clone(refs), func(ref *pushedRef) bool { return !ref.worthRetrying() })
	if len(failed) == 0 || len(refs) == 1 {
		return
	}
	half := (len(failed) + 1) / 2
	p.pushAll(ctx, failed[:half])
	p.pushAll(ctx, failed[half:])

	// Refs that fail together and pass apart have met a limit.
	allPassed := !slices.ContainsFunc(failed, func(ref *pushedRef) bool { return ref.err != nil })
	if allPassed && len(failed) == len(refs) {
		p.size = min(p.size, half)
	}
}

// sample gets past a run of refused refs, at which halving has stopped. It pushes refs alone, from all over
// the list. Once one passes, it returns the others that are undecided, starting with that one's neighbour.
func (p *pusher) sample(ctx context.Context, refs []*pushedRef) []*pushedRef {
	samples := min(len(refs), maxSamples)
	for n := 1; n <= samples && p.unreachable == nil; n++ {
		i := n*len(refs)/samples - 1
		p.pushOnce(ctx, refs[i:i+1])
		if refs[i].err == nil {
			return undecided(slices.Concat(refs[i:], refs[:i]))
		}
	}
	return nil
}

// pushOnce runs one git push, and records its answer for each ref.
func (p *pusher) pushOnce(ctx context.Context, refs []*pushedRef) {
	if p.unreachable != nil {
		for _, ref := range refs {
			ref.err = p.unreachable
		}
		return
	}

	out, err := p.remote.pushCommand(refs).Output(ctx)
	answers := parsePush(string(out))
	var uncertain []*pushedRef
	for _, ref := range refs {
		failure := p.remote.pushFailure(answers[ref.Name], err)
		// An earlier push that got no answer may have gone through, whatever this one says.
		if failure == nil || !errors.Is(ref.err, errNoAnswer) {
			ref.err = failure
		}
		ref.tried = true
		ref.triedAlone = len(refs) == 1
		if errors.Is(ref.err, errNoAnswer) {
			uncertain = append(uncertain, ref)
		}
	}
	p.lookUp(ctx, uncertain)

	p.failedPushes++
	if slices.ContainsFunc(refs, func(ref *pushedRef) bool { return ref.err == nil }) {
		p.failedPushes = 0
	}
}

// lookUp asks the remote where refs are whose push got no answer. Those that are as wanted have succeeded.
func (p *pusher) lookUp(ctx context.Context, refs []*pushedRef) {
	if len(refs) == 0 {
		return
	}
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = ref.Name
	}
	listed, err := p.remote.List(ctx, names...)
	if err != nil {
		p.unreachable = err
		return
	}
	for _, ref := range refs {
		if listed.Get(ref.Name).ID == ref.New {
			ref.err = nil
		}
	}
}

func (rm *Remote) pushCommand(refs []*pushedRef) *Cmd {
	args := []string{
		"push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--no-atomic",
		"--recurse-submodules=no",
	}
	var refspecs []string
	for _, ref := range refs {
		//safety:false a remote deletion is pinned
		deletesOrCreates := ref.New == "" || ref.Old == ""
		// A lease also forces, so an update that should be a fast-forward must not have one.
		//safety:true sync never forces
		if deletesOrCreates {
			args = append(args, fmt.Sprintf("--force-with-lease=%s:%s", ref.Name, ref.Old))
		}
		refspecs = append(refspecs, ref.New+":"+ref.Name)
	}
	args = slices.Concat(args, []string{"--", rm.Name}, refspecs)
	return rm.command(args...).Config(rm.setting("mirror") + "=false")
}
