package transcript

import (
	"cmp"
	"context"
	"errors"
)

// Listed is a conversation in one line.
type Listed struct {
	ID  string `json:"sessionId"`
	Dir string `json:"cwd"`
	Written
	Preview    string `json:"preview"`
	Messages   int    `json:"messageCount"`
	Entrypoint string `json:"entrypoint,omitempty"`
}

// Page says which part of a space a listing covers.
type Page struct {
	// Total counts files, with those on other pages that would be left out as unreadable.
	Total     int  `json:"total"`
	Truncated bool `json:"truncated"`
	// NextOffset is nil on the last page.
	NextOffset *int    `json:"nextOffset"`
	Skipped    Skipped `json:"skipped,omitzero"`
}

// List previews the conversations started in dir, newest first, at most [MaxListed] a call.
func (s *Store) List(ctx context.Context, dir string, offset, most int) ([]Listed, Page, error) {
	most, err := limit("limit", most, MaxListed)
	if err := errors.Join(err, notNegative("offset", offset)); err != nil {
		return nil, Page{}, err
	}
	all, skipped, err := s.In(dir)
	if err != nil {
		return nil, Page{}, err
	}
	page := Page{Total: len(all), Skipped: skipped}
	all = all[min(offset, len(all)):]
	if len(all) > most {
		all, page.Truncated, page.NextOffset = all[:most], true, new(offset+most)
	}
	infos, err := readEach(ctx, all, func(c Conversation) Info { return c.preview(ctx) })
	listed := make([]Listed, 0, len(all))
	for i, info := range infos {
		page.Skipped.add(info.Skipped)
		if info.Records == 0 {
			page.Total--
			continue
		}
		listed = append(listed, Listed{
			ID: all[i].ID, Dir: cmp.Or(info.Dir, dir), Written: all[i].written(),
			Preview: info.Title, Messages: info.Messages, Entrypoint: info.shownEntrypoint(),
		})
	}
	return listed, page, err
}

// preview reads c, and gives it the first words of its user for a title if it has none.
func (c Conversation) preview(ctx context.Context) Info {
	var ask, userText string
	info, _ := c.Turns(ctx, func(turn Turn) bool { // an error is counted in info
		if turn.Role == RoleUser && ask == "" {
			ask, userText = Clip(turn.Ask, previewChars), cmp.Or(userText, Clip(turn.Text, previewChars))
		}
		return true
	})
	info.Title = cmp.Or(info.Title, ask, userText)
	return info
}
