package transcript

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// OutlineOptions choose a page of an outline.
type OutlineOptions struct {
	Offset int // among the turns that Role and Spine leave
	Limit  int // at most MaxOutline
	Role   recalled.Role
	Spine  bool // only what people asked and the assistant answered
}

// Outline previews the turns of c.
func (c Conversation) Outline(ctx context.Context, opts OutlineOptions) (recalled.Outline, error) {
	outline := recalled.Outline{Entries: []recalled.Entry{}}
	most, err := limit("limit", opts.Limit, recalled.MaxOutline)
	if err := errors.Join(err, notNegative("offset", opts.Offset), checkRole(opts.Role)); err != nil {
		return outline, err
	}
	info, err := c.Turns(ctx, func(turn recalled.Turn) bool {
		text, ok := opts.show(turn)
		if !ok {
			return true
		}
		if outline.Total >= opts.Offset && len(outline.Entries) < most {
			outline.Entries = append(
				outline.Entries, recalled.Entry{Place: turn.Place, Preview: Clip(text, outlineChars)},
			)
		}
		outline.Total++
		return true
	})
	if next := opts.Offset + len(outline.Entries); next < outline.Total {
		outline.NextOffset = &next
	}
	outline.Skipped = info.Skipped
	return outline, err
}

func (o OutlineOptions) show(turn recalled.Turn) (text string, ok bool) {
	switch {
	case o.Role != "" && turn.Role != o.Role:
		return "", false
	case !o.Spine || turn.Role == recalled.RoleText:
		return turn.Text, true
	}
	return turn.Ask, turn.Ask != ""
}

func checkRole(role recalled.Role) error {
	if role != "" && !slices.Contains(recalled.Roles(), role) {
		return errorf(CodeInvalidInput, "%q is no role: use one of %v",
			Clip(string(role), nameChars), recalled.Roles())
	}
	return nil
}
