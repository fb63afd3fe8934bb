package app

import (
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// PlanOptions is the part of a request that shapes a sweep's plan. Its zero value
// leaves everything to the repository's settings.
type PlanOptions struct {
	// Bases are the refs that work lands on, or patterns of them, in place of shepherd.base.
	Bases []string
	// Fetch first fetches the bases' remotes and prunes, and gets the pull requests that a proof needs.
	Fetch bool
	// Grace is a length of time such as "90m", in place of shepherd.grace.
	Grace string
	// History stands in place of shepherd.history, unless it is nil.
	History *bool
	// IncludePushed is as in sweep.Policy.
	IncludePushed bool
	// IncludeUnpushed stands in place of shepherd.includeUnpushed, unless it is nil.
	IncludeUnpushed *bool
	// Protect holds more branches, by pattern.
	Protect []string

	skipRequests bool
}

// base returns the base that new work starts from, or "" to leave that to the settings.
func (o PlanOptions) base() string { return git.StartingBase(o.Bases) }

// withoutRequests returns the options for a use case whose fetch needs only fresh bases.
func (o PlanOptions) withoutRequests() PlanOptions {
	o.skipRequests = true
	return o
}

// over returns the repository's own policy with these options laid over it.
func (o PlanOptions) over(policy sweep.Policy) (sweep.Policy, error) {
	policy.Base = o.base()
	policy.Bases = o.Bases
	policy.IncludePushed = policy.IncludePushed || o.IncludePushed
	policy.Protect = slices.Concat(policy.Protect, o.Protect)
	if o.IncludeUnpushed != nil {
		policy.IncludeUnpushed = *o.IncludeUnpushed
	}
	if o.History != nil {
		policy.History = *o.History
	}
	if o.Grace != "" {
		grace, err := sweep.ParseDuration(o.Grace)
		if err != nil {
			return sweep.Policy{}, invalidf("%s: %w", display.Option("grace"), err)
		}
		policy.Grace = grace
	}
	return policy, nil
}
