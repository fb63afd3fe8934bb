package transcript

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// Anchor is a fact picked from a conversation, with the turn it came from.
type Anchor struct {
	Text  string `json:"text"`
	Index int    `json:"index"`
}

// Ends is how a conversation began and where it stopped. Either may be nil.
type Ends struct {
	Ask       *Anchor `json:"ask"`
	LastState *Anchor `json:"lastState"`
}

// AnchorLists holds the newest anchors of each kind, oldest first.
type AnchorLists struct {
	Commits   []Anchor `json:"commits"`
	PRs       []Anchor `json:"prs"`
	Versions  []Anchor `json:"versions"`
	Files     []Anchor `json:"files"`
	Errors    []Anchor `json:"errors"`
	Tests     []Anchor `json:"tests"`
	Decisions []Anchor `json:"decisions"`
	// Omitted counts the older anchors left out, by the JSON name of their list.
	Omitted map[string]int `json:"omitted"`
}

// Anchors is what a reader wants first from a conversation.
type Anchors struct {
	Ends
	AnchorLists
	Skipped Skipped `json:"skipped,omitzero"`
}

const (
	anchorsKept       = 12
	digestAnchorsKept = 5
)

// Anchors picks out c's anchors by pattern; no model is asked.
func (c Conversation) Anchors(ctx context.Context) (Anchors, error) {
	var found collector
	info, err := c.Turns(ctx, found.visit)
	return Anchors{Ends: found.ends(), AnchorLists: found.lists(anchorsKept), Skipped: info.Skipped}, err
}

// collector gathers anchors turn by turn.
type collector struct {
	ask, lastText, lastAny *Anchor

	commits, prs, versions, files, errors, tests, decisions anchorSet
}

func (c *collector) visit(turn Turn) bool {
	if turn.Ask != "" && c.ask == nil {
		c.ask = &Anchor{Clip(turn.Ask, anchorChars), turn.Index}
	}
	if text := Clip(turn.Text, anchorChars); text != "" {
		c.lastAny = &Anchor{text, turn.Index}
		if turn.Role == RoleText {
			c.lastText = c.lastAny
		}
	}
	c.extract(turn)
	return true
}

func (c *collector) ends() Ends { return Ends{Ask: c.ask, LastState: cmp.Or(c.lastText, c.lastAny)} }

func (c *collector) lists(keep int) AnchorLists {
	omitted := map[string]int{}
	newest := func(name string, set anchorSet) []Anchor {
		all := set.inOrder()
		if extra := len(all) - keep; extra > 0 {
			omitted[name] = extra
			return slices.Clone(all[extra:])
		}
		return all
	}
	return AnchorLists{
		Commits: newest("commits", c.commits), PRs: newest("prs", c.prs),
		Versions: newest("versions", c.versions), Files: newest("files", c.files),
		Errors: newest("errors", c.errors), Tests: newest("tests", c.tests),
		Decisions: newest("decisions", c.decisions), Omitted: omitted,
	}
}

// anchorSet keeps the latest occurrence of each text, whatever its case.
type anchorSet struct {
	byText map[string]seenAnchor
	added  int
}

type seenAnchor struct {
	Anchor
	order int
}

func (s *anchorSet) add(text string, index int) {
	if text = Clip(text, anchorChars); text == "" {
		return
	}
	if s.byText == nil {
		s.byText = map[string]seenAnchor{}
	}
	s.added++
	s.byText[strings.ToLower(text)] = seenAnchor{Anchor{text, index}, s.added}
}

func (s *anchorSet) inOrder() []Anchor {
	all := make([]Anchor, 0, len(s.byText))
	for _, seen := range slices.SortedFunc(maps.Values(s.byText), func(a, b seenAnchor) int { return a.order - b.order }) {
		all = append(all, seen.Anchor)
	}
	return all
}
