package transcript

import (
	"context"
	"errors"
	"slices"
)

// OutlineOptions choose a page of an outline.
type OutlineOptions struct {
	Offset int // among the turns that Role and Spine leave
	Limit  int // at most MaxOutline
	Role   Role
	Spine  bool // only what people asked and the assistant answered
}

// Entry is a turn in brief.
type Entry struct {
	Place
	Preview string `json:"preview"`
}

// Outline is a page of a conversation's turns.
type Outline struct {
	Entries []Entry `json:"entries"`
	Total   int     `json:"total"`
	// NextOffset is nil on the last page.
	NextOffset *int    `json:"nextOffset"`
	Skipped    Skipped `json:"skipped,omitzero"`
}

// Outline previews the turns of c.
func (c Conversation) Outline(ctx context.Context, opts OutlineOptions) (Outline, error) {
	outline := Outline{Entries: []Entry{}}
	most, err := limit("limit", opts.Limit, MaxOutline)
	if err := errors.Join(err, notNegative("offset", opts.Offset), checkRole(opts.Role)); err != nil {
		return outline, err
	}
	info, err := c.Turns(ctx, func(turn Turn) bool {
		text, ok := opts.show(turn)
		if !ok {
			return true
		}
		if outline.Total >= opts.Offset && len(outline.Entries) < most {
			outline.Entries = append(outline.Entries, Entry{turn.Place, Clip(text, outlineChars)})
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

func (o OutlineOptions) show(turn Turn) (text string, ok bool) {
	switch {
	case o.Role != "" && turn.Role != o.Role:
		return "", false
	case !o.Spine || turn.Role == RoleText:
		return turn.Text, true
	}
	return turn.Ask, turn.Ask != ""
}

func checkRole(role Role) error {
	if role != "" && !slices.Contains(Roles(), role) {
		return errorf(CodeInvalidInput, "%q is no role: use one of %v", Clip(string(role), nameChars), Roles())
	}
	return nil
}
