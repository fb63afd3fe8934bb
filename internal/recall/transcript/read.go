package transcript

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// ReadOptions choose the turns to read. From and To are both included.
type ReadOptions struct {
	From, To int
	MaxBytes int // of text, at most MaxReadBytes
	// ResultChars clips each tool result to so many characters; nil leaves them whole.
	ResultChars *int
}

// Passage is a run of turns, word for word.
type Passage struct {
	Turns []Turn `json:"entries"`
	// Truncated says that MaxBytes or MaxReadTurns cut the range short.
	Truncated bool    `json:"truncated"`
	Skipped   Skipped `json:"skipped,omitzero"`
}

// Read returns a range of turns. It stops at the end of the range.
func (c Conversation) Read(ctx context.Context, opts ReadOptions) (Passage, error) {
	passage := Passage{Turns: []Turn{}}
	room, err := limit("maxBytes", opts.MaxBytes, MaxReadBytes)
	if opts.ResultChars != nil {
		err = errors.Join(err, within("toolResultChars", *opts.ResultChars, 0, MaxResultChars))
	}
	err = errors.Join(err, notNegative("from", opts.From), notNegative("to", opts.To))
	if err != nil || opts.To < opts.From {
		return passage, err
	}
	info, err := c.Turns(ctx, func(turn Turn) bool {
		if turn.Index < opts.From {
			return true
		}
		if room == 0 || len(passage.Turns) == MaxReadTurns {
			passage.Truncated = true
			return false
		}
		whole := turn.Text
		if turn.Role == RoleToolResult && opts.ResultChars != nil {
			whole = clipResult(whole, *opts.ResultChars)
		}
		text := strings.Clone(firstBytes(whole, room))
		room -= len(text)
		passage.Turns = append(passage.Turns, Turn{Place: turn.Place, Text: text})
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
