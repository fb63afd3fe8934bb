package app

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/archive"
	"github.com/gitshepherd/git-shepherd/internal/fleet/images"
	"github.com/gitshepherd/git-shepherd/internal/fleet/launch"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// RelaunchRequest names a session whose task starts afresh. A field that is nil or empty carries the original's over.
type RelaunchRequest struct {
	SessionRequest
	// Repository is a folder of another repository to start in.
	Repository string
	// Bases are as in PlanOptions.
	Bases     []string
	Agent     *string
	Model     *string
	Prompt    string
	Issue     *string
	Role      *string
	Here      *bool
	Plan      *bool
	AutoMerge *bool
	// Images replace the carried images, and NoImages drops those.
	Images    []string
	NoImages  bool
	AgentArgs []string
}

// Relaunch starts a session's task in a new session, and then discards the original, with an undo.
func Relaunch(ctx context.Context, request RelaunchRequest) (*report.Relaunch, error) {
	old, err := request.find(ctx)
	if err != nil {
		return nil, err
	}
	target, err := request.target(ctx, old)
	if err != nil {
		return nil, err
	}
	here := old.InMainCheckout()
	override(&here, request.Here)
	start, err := launch.Again(ctx, old, target, here)
	if err != nil {
		return nil, err
	}
	request.applyTo(&start)

	request.progress("starting " + start.Kind)
	fresh, original, err := archive.Relaunch(ctx, old, target, start)
	if err != nil {
		return nil, err
	}
	return &report.Relaunch{Entered: *enteredByAgent(fresh, ""), Original: *archiveOf(original)}, nil
}

// target returns the fleet that the new session joins.
func (r RelaunchRequest) target(ctx context.Context, old *fleet.Session) (*fleet.Fleet, error) {
	if r.Repository == "" {
		return old.Fleet, nil
	}
	there := r.Caller
	there.Dir = r.Repository
	if !isFolder(there.Dir) {
		return nil, invalidf("%s is %q, which is not a folder", display.Option("repo"), there.Dir)
	}
	target, err := there.openFleet(ctx, PlanOptions{})
	if err != nil {
		return nil, display.Errorf("%s %s: %w", display.Option("repo"), r.Repository, err)
	}
	return target, nil
}

// applyTo puts the options that were given in place of the original's.
func (r RelaunchRequest) applyTo(start *launch.Request) {
	if r.Agent != nil && *r.Agent != start.Kind {
		// These were another agent's.
		start.Model = ""
		start.Args = nil
	}
	override(&start.Kind, r.Agent)
	override(&start.Model, r.Model)
	override(&start.Issue, r.Issue)
	override(&start.Role, r.Role)
	override(&start.Flags.AutoMerge, r.AutoMerge)
	if len(r.Bases) > 0 {
		start.Base = PlanOptions{Bases: r.Bases}.base()
	}
	if r.Plan != nil {
		start.Flags.Plan = ledger.PlanGate{}
		if *r.Plan {
			start.Flags.Plan.Phase = ledger.Planning
		}
	}
	if r.NoImages || len(r.Images) > 0 {
		start.Images = r.Images
	}
	if len(r.AgentArgs) > 0 {
		start.Args = r.AgentArgs
	}
	if r.Prompt != "" {
		start.Prompt = r.Prompt
		if start.DerivedName {
			// The new prompt gives a new name.
			start.Name = ""
		}
	}
}

func override[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// StageImages copies a session's images out, for editing before a relaunch.
func StageImages(ctx context.Context, request SessionRequest) (*report.Staged, error) {
	s, err := request.find(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.NeedAgent(); err != nil {
		return nil, err
	}
	paths, err := images.Stage(s.ID(), s.Images(), s.Fleet.Ledger.Now())
	if err != nil {
		return nil, fmt.Errorf("stage the images: %w", err)
	}
	return &report.Staged{Schema: report.Schema("staged"), Images: orEmpty(paths), Session: s.ID()}, nil
}
