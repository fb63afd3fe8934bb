package transcript

import (
	"context"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// UsageLimit is the refusal that halted a conversation.
type UsageLimit struct {
	Message  string
	At       time.Time // zero if the record does not say
	ResetsAt time.Time // likewise
}

// UsageLimit returns the refusal if the assistant's last word in c was a
// rate limit, and otherwise nil. A passing 429 looks the same as a spent plan.
func (c Conversation) UsageLimit(ctx context.Context) (*UsageLimit, error) {
	var halted *UsageLimit
	err := c.tail(ctx, func(r *record) bool {
		if r.kind != "assistant" || r.sidechain {
			return false
		}
		halted = nil
		if r.apiError && r.errorKind == "rate_limit" {
			halted = &UsageLimit{Message: answerIn(r)}
			halted.At, _ = time.Parse(time.RFC3339, r.timestamp)
			if r.resetsAt > 0 {
				halted.ResetsAt = time.Unix(r.resetsAt, 0)
			}
		}
		return true
	})
	return halted, err
}

// Gist returns the first thing that a person asked and the last that the assistant
// said, each clipped to one line and empty if there is none. It reads the two ends of c.
func (c Conversation) Gist(ctx context.Context) (ask, answer string, err error) {
	_, err = c.Turns(ctx, func(turn recalled.Turn) bool {
		ask = Clip(turn.Ask, gistChars)
		return ask == ""
	})
	if err != nil {
		return "", "", err
	}
	err = c.tail(ctx, func(r *record) bool {
		text := answerIn(r)
		if text != "" {
			answer = text
		}
		return text != ""
	})
	return ask, answer, err
}

const gistChars = 400

// answerIn returns the last of the assistant's prose in r.
func answerIn(r *record) (answer string) {
	new(splitter).split(r, func(turn recalled.Turn) bool {
		if turn.Role == recalled.RoleText && !isBlank(turn.Text) {
			answer = Clip(turn.Text, gistChars)
		}
		return true
	})
	return answer
}

// tail passes the records at the end of c to visit, in order. It starts again
// from further back until visit has returned true for one. The line that a start
// falls into is no whole JSON object, and so is passed over.
func (c Conversation) tail(ctx context.Context, visit func(*record) (found bool)) error {
	for window := int64(64 << 10); ; window *= 8 {
		found := false
		_, err := c.scan(ctx, max(c.size-window, 0), nil, func(r *record) bool {
			found = visit(r) || found
			return true
		})
		if err != nil || found || window >= c.size {
			return err
		}
	}
}
