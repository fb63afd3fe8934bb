package transcript

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// ReadOptions choose the turns to read. From and To are both included.
type ReadOptions struct {
	From, To int
	MaxBytes int // of text, at most MaxReadBytes
	// ResultChars clips each tool result to so many characters; nil leaves them whole.
	ResultChars *int
}

// Read returns a range of turns. It stops at the end of the range.
func (c Conversation) Read(ctx context.Context, opts ReadOptions) (recalled.Passage, error) {
	passage := recalled.Passage{Turns: []recalled.Turn{}}
	room, err := limit("maxBytes", opts.MaxBytes, recalled.MaxReadBytes)
	if opts.ResultChars != nil {
		err = errors.Join(err, within("toolResultChars", *opts.ResultChars, 0, recalled.MaxResultChars))
	}
	err = errors.Join(err, notNegative("from", opts.From), notNegative("to", opts.To))
	if err != nil || opts.To < opts.From {
		return passage, err
	}
	info, err := c.Turns(ctx, func(turn recalled.Turn) bool {
		if turn.Index < opts.From {
			return true
		}
		if room == 0 || len(passage.Turns) == recalled.MaxReadTurns {
			passage.Truncated = true
			return false
		}
		whole := turn.Text
		if turn.Role == recalled.RoleToolResult && opts.ResultChars != nil {
			whole = clipResult(whole, *opts.ResultChars)
		}
		text := strings.Clone(firstBytes(whole, room))
		room -= len(text)
		passage.Turns = append(passage.Turns, recalled.Turn{Place: turn.Place, Text: text})
		passage.Truncated = len(text) < len(whole)
		return !passage.Truncated && turn.Index < opts.To
	})
	passage.Skipped = info.Skipped
	return passage, err
}

func clipResult(text string, chars int) string {
	kept := firstChars(text, chars)
	if len(kept) == len(text) {
		return text
	}
	return fmt.Sprintf("%s… [clipped: %d of %d chars]", kept, chars, utf8.RuneCountInString(text))
}
