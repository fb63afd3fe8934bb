package recalled

// Match is a turn that holds what was searched for.
type Match struct {
	Place
	Snippet string `json:"snippet"`
}

// Matches is the result of searching one conversation.
type Matches struct {
	Matches   []Match `json:"matches"`
	Total     int     `json:"total"`
	Truncated bool    `json:"truncated"`
	Skipped   Skipped `json:"skipped,omitzero"`
}

// Hit is a matching conversation, with its first match.
type Hit struct {
	Dir        string `json:"cwd"`
	ID         string `json:"sessionId"`
	MatchCount int    `json:"matchCount"`
	Match
	Written
	Messages int `json:"messageCount"`
}

// Hits is the result of searching many conversations.
type Hits struct {
	Hits          []Hit   `json:"sessions"`
	Total         int     `json:"total"`
	Truncated     bool    `json:"truncated"`
	Scanned       int     `json:"scanned"`
	ScanTruncated bool    `json:"scanTruncated"`
	Skipped       Skipped `json:"skipped,omitzero"`
}
