package recalled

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

// Passage is a run of turns, word for word.
type Passage struct {
	Turns []Turn `json:"entries"`
	// Truncated says that MaxBytes or MaxReadTurns cut the range short.
	Truncated bool    `json:"truncated"`
	Skipped   Skipped `json:"skipped,omitzero"`
}
