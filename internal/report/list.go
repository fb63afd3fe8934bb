package report

import (
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// List is the result of list.
type List struct {
	Schema          string          `json:"schema"`
	Base            string          `json:"base"`
	Sessions        []ListedSession `json:"sessions"`
	Branches        []ListedBranch  `json:"branches"`
	Unadopted       []Unadopted     `json:"unadopted"`
	MoreWithHistory int             `json:"more_with_history"`
}

// Standing is what sessions and branches have in common.
type Standing struct {
	Tip      string `json:"tip"`
	State    string `json:"state"`
	Unpushed int    `json:"unpushed"`
	Verdict  string `json:"verdict"`
	Active   string `json:"active,omitempty"`
	Holds    []Hold `json:"holds"`
}

// Hold is one reason to keep something.
type Hold struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy"`
	// Futile marks a remedy that would not free the item, because the item is protected too.
	Futile bool `json:"-"`
}

// ListedSession is a session's row.
type ListedSession struct {
	Named
	Standing
	Released bool   `json:"released"`
	Empty    bool   `json:"empty"`
	Host     string `json:"host"`
	Clone    string `json:"clone"`
	Foreign  bool   `json:"foreign"`
	Progress
	// Size is the worktree's disk use in bytes, if it was asked for.
	Size *int64 `json:"size,omitempty"`
}

// ListedBranch is the row of a branch that is no session's.
type ListedBranch struct {
	Branch string `json:"branch"`
	Standing
}

// Unadopted is a worktree with no lease.
type Unadopted struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Size   *int64 `json:"size,omitempty"`
}

// Shown returns an entry's verdict as people should see it.
func Shown(e sweep.Entry) landed.Result { return session.AsShown(e.Landed, e.Empty) }

func holds(list []sweep.Hold) []Hold {
	return each(list, func(h sweep.Hold) Hold { return Hold{Code: string(h.Code), Detail: h.Detail, Remedy: h.Remedy} })
}

func standing(e sweep.Entry) Standing {
	return Standing{Tip: e.Tip, State: string(e.State), Unpushed: e.Unpushed, Verdict: Shown(e).Verdict.String(), Active: stamp(e.Active), Holds: holds(e.Holds)}
}

// NewList reports a plan. Sizes maps worktrees to their disk use, and may be nil.
func NewList(plan sweep.Plan, sizes map[string]int64) List {
	size := func(path string) *int64 {
		if bytes, measured := sizes[path]; measured {
			return &bytes
		}
		return nil
	}
	list := List{
		Schema: schema("list"), Base: plan.Base, Sessions: []ListedSession{}, Branches: []ListedBranch{}, MoreWithHistory: plan.MoreWithHistory,
		Unadopted: each(plan.Unadopted, func(w sweep.Worktree) Unadopted { return Unadopted{w.Path, w.Branch, size(w.Path)} }),
	}
	for _, e := range plan.Entries {
		if e.Session == nil {
			list.Branches = append(list.Branches, ListedBranch{e.Branch, standing(e)})
			continue
		}
		list.Sessions = append(list.Sessions, ListedSession{
			Named: named(e), Standing: standing(e), Released: e.Session.Released != nil, Empty: e.Empty,
			Host: e.Session.Host, Clone: e.Session.Clone, Foreign: e.Session.Foreign, Size: size(e.Worktree), Progress: progress(e.Session.Flags),
		})
	}
	return list
}
