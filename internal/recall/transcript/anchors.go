package transcript

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

const (
	anchorsKept       = 12
	digestAnchorsKept = 5
)

// Anchors picks out c's anchors by pattern; no model is asked.
func (c Conversation) Anchors(ctx context.Context) (recalled.Anchors, error) {
	var found collector
	info, err := c.Turns(ctx, found.visit)
	return recalled.Anchors{Ends: found.ends(), AnchorLists: found.lists(anchorsKept), Skipped: info.Skipped}, err
}

// collector gathers anchors turn by turn.
type collector struct {
	ask, lastText, lastAny *recalled.Anchor

	commits, prs, versions, files, errors, tests, decisions anchorSet
}

func (c *collector) visit(turn recalled.Turn) bool {
	if turn.Ask != "" && c.ask == nil {
		c.ask = &recalled.Anchor{Text: Clip(turn.Ask, anchorChars), Index: turn.Index}
	}
	if text := Clip(turn.Text, anchorChars); text != "" {
		c.lastAny = &recalled.Anchor{Text: text, Index: turn.Index}
		if turn.Role == recalled.RoleText {
			c.lastText = c.lastAny
		}
	}
	c.extract(turn)
	return true
}

func (c *collector) ends() recalled.Ends {
	return recalled.Ends{Ask: c.ask, LastState: cmp.Or(c.lastText, c.lastAny)}
}

func (c *collector) lists(keep int) recalled.AnchorLists {
	omitted := map[string]int{}
	newest := func(name string, set anchorSet) []recalled.Anchor {
		all := set.inOrder()
		if extra := len(all) - keep; extra > 0 {
			omitted[name] = extra
			return slices.Clone(all[extra:])
		}
		return all
	}
	return recalled.AnchorLists{
		Commits:   newest("commits", c.commits),
		PRs:       newest("prs", c.prs),
		Versions:  newest("versions", c.versions),
		Files:     newest("files", c.files),
		Errors:    newest("errors", c.errors),
		Tests:     newest("tests", c.tests),
		Decisions: newest("decisions", c.decisions),
		Omitted:   omitted,
	}
}

// anchorSet keeps the latest occurrence of each text, whatever its case.
type anchorSet struct {
	byText map[string]seenAnchor
	added  int
}

type seenAnchor struct {
	recalled.Anchor
	order int
}

func (s *anchorSet) add(text string, index int) {
	text = Clip(text, anchorChars)
	if text == "" {
		return
	}
	if s.byText == nil {
		s.byText = map[string]seenAnchor{}
	}
	s.added++
	s.byText[strings.ToLower(text)] = seenAnchor{Anchor: recalled.Anchor{Text: text, Index: index}, order: s.added}
}

func (s *anchorSet) inOrder() []recalled.Anchor {
	all := make([]recalled.Anchor, 0, len(s.byText))
	byOrder := func(a, b seenAnchor) int { return a.order - b.order }
	for _, seen := range slices.SortedFunc(maps.Values(s.byText), byOrder) {
		all = append(all, seen.Anchor)
	}
	return all
}
