package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// splitter numbers the turns of a file and pairs each tool result with its call.
type splitter struct {
	count int
	tools map[string]string // call ID to tool name
}

// split passes r's turns to visit, and reports whether visit wants more.
func (s *splitter) split(r *record, visit func(recalled.Turn) bool) bool {
	if !r.isMessage() || r.sidechain {
		return true
	}
	more := true
	emit := func(turn recalled.Turn) {
		turn.Index = s.count
		s.count++
		more = visit(turn)
	}
	content := r.message.Get("content")
	if content.Str != "" {
		emit(prose(r, content.Str))
	} else if content.IsArray() {
		content.ForEach(func(_, block gjson.Result) bool {
			if turn, ok := s.turnOf(r, block); ok {
				emit(turn)
			}
			return more
		})
	}
	return more
}

func (s *splitter) turnOf(r *record, block gjson.Result) (turn recalled.Turn, ok bool) {
	switch block.Get("type").Str {
	case "text":
		turn = prose(r, block.Get("text").Str)
	case "thinking":
		turn.Role = recalled.RoleThinking
		turn.Text = block.Get("thinking").Str
	case "tool_use":
		turn.Role = recalled.RoleToolUse
		turn.Text = cmp.Or(block.Get("input|@ugly").Raw, "{}")
		turn.Tool = cmp.Or(Clip(block.Get("name").Str, nameChars), unknownTool)
		if s.tools == nil {
			s.tools = map[string]string{}
		}
		s.tools[strings.Clone(block.Get("id").Str)] = turn.Tool
	case "tool_result":
		turn.Role = recalled.RoleToolResult
		turn.Text = resultText(block.Get("content"))
		turn.Tool = cmp.Or(s.tools[block.Get("tool_use_id").Str], unknownTool)
	default:
		return turn, false
	}
	return turn, true
}

const unknownTool = "unknown"

func prose(r *record, text string) recalled.Turn {
	if r.kind == "assistant" {
		return recalled.Turn{Place: recalled.Place{Role: recalled.RoleText}, Text: text}
	}
	turn := recalled.Turn{Place: recalled.Place{Role: recalled.RoleUser}, Text: text}
	if !r.injected {
		turn.Ask = askOf(text)
	}
	return turn
}

func resultText(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	content.ForEach(func(_, block gjson.Result) bool {
		if block.Get("type").Str == "text" {
			texts = append(texts, block.Get("text").Str)
		}
		return true
	})
	return strings.Join(texts, "\n")
}
