package transcript

import (
	"cmp"
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// List previews the conversations started in dir, newest first, at most [recalled.MaxListed] a call.
func (s *Store) List(ctx context.Context, dir string, offset, most int) ([]recalled.Listed, recalled.Page, error) {
	most, err := limit("limit", most, recalled.MaxListed)
	if err := errors.Join(err, notNegative("offset", offset)); err != nil {
		return nil, recalled.Page{}, err
	}
	all, skipped, err := s.In(dir)
	if err != nil {
		return nil, recalled.Page{}, err
	}
	page := recalled.Page{Total: len(all), Skipped: skipped}
	all = all[min(offset, len(all)):]
	if len(all) > most {
		all = all[:most]
		page.Truncated = true
		page.NextOffset = new(offset + most)
	}
	infos, err := readEach(ctx, all, func(c Conversation) Info { return c.preview(ctx) })
	listed := make([]recalled.Listed, 0, len(all))
	for i, info := range infos {
		page.Skipped.Add(info.Skipped)
		if info.Records == 0 {
			page.Total--
			continue
		}
		listed = append(listed, recalled.Listed{
			ID: all[i].ID, Dir: cmp.Or(info.Dir, dir), Written: all[i].written(),
			Preview: info.Title, Messages: info.Messages, Entrypoint: info.shownEntrypoint(),
		})
	}
	return listed, page, err
}

// preview reads c, and gives it the first words of its user for a title if it has none.
func (c Conversation) preview(ctx context.Context) Info {
	var ask, userText string
	info, _ := c.Turns(ctx, func(turn recalled.Turn) bool { // an error is counted in info
		if turn.Role == recalled.RoleUser && ask == "" {
			ask = Clip(turn.Ask, previewChars)
			userText = cmp.Or(userText, Clip(turn.Text, previewChars))
		}
		return true
	})
	info.Title = cmp.Or(info.Title, ask, userText)
	return info
}
