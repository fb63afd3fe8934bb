package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Role says what kind of content a turn is.
type Role string

// The roles.
const (
	RoleUser       Role = "user"
	RoleText       Role = "text" // the assistant's prose
	RoleThinking   Role = "thinking"
	RoleToolUse    Role = "tool_use" // its text is the input, as compact JSON
	RoleToolResult Role = "tool_result"
)

// Roles lists every role.
func Roles() []Role {
	return []Role{RoleUser, RoleText, RoleThinking, RoleToolUse, RoleToolResult}
}

// Place says where a turn stands in its conversation, counting from 0, and what it is.
type Place struct {
	Index int    `json:"index"`
	Role  Role   `json:"role"`
	Tool  string `json:"tool,omitempty"`
}

// Turn is one content block of the main conversation. Sub-agents give none.
type Turn struct {
	Place
	Text string `json:"text"`
	// Ask is what a person typed here, and empty for any other turn.
	Ask string `json:"-"`
}

// splitter numbers the turns of a file and pairs each tool result with its call.
type splitter struct {
	count int
	tools map[string]string // call ID to tool name
}

// split passes r's turns to visit, and reports whether visit wants more.
func (s *splitter) split(r *record, visit func(Turn) bool) bool {
	if !r.isMessage() || r.sidechain {
		return true
	}
	more := true
	emit := func(turn Turn) {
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

func (s *splitter) turnOf(r *record, block gjson.Result) (turn Turn, ok bool) {
	switch block.Get("type").Str {
	case "text":
		turn = prose(r, block.Get("text").Str)
	case "thinking":
		turn.Role, turn.Text = RoleThinking, block.Get("thinking").Str
	case "tool_use":
		turn.Role, turn.Text = RoleToolUse, cmp.Or(block.Get("input|@ugly").Raw, "{}")
		turn.Tool = cmp.Or(Clip(block.Get("name").Str, nameChars), unknownTool)
		if s.tools == nil {
			s.tools = map[string]string{}
		}
		s.tools[strings.Clone(block.Get("id").Str)] = turn.Tool
	case "tool_result":
		turn.Role, turn.Text = RoleToolResult, resultText(block.Get("content"))
		turn.Tool = cmp.Or(s.tools[block.Get("tool_use_id").Str], unknownTool)
	default:
		return turn, false
	}
	return turn, true
}

const unknownTool = "unknown"

func prose(r *record, text string) Turn {
	if r.kind == "assistant" {
		return Turn{Place: Place{Role: RoleText}, Text: text}
	}
	turn := Turn{Place: Place{Role: RoleUser}, Text: text}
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
