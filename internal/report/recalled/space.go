package recalled

// Space is the conversations started in one directory.
type Space struct {
	// Dir is the directory, or Folder where no transcript names one.
	Dir string `json:"cwd"`
	// Folder is the space's name in the store. It is accepted wherever a directory is.
	Folder        string `json:"folder"`
	Conversations int    `json:"sessionCount"`
	// LastActivity is in epoch milliseconds, and nil for an empty space.
	LastActivity *int64 `json:"lastActivity"`
}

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

// HerdrFault says that a result lacks what herdr would have added.
type HerdrFault struct {
	Degraded bool   `json:"degraded"`
	Reason   string `json:"degradedReason,omitempty"`
}

// Spaces is the result of necromancy_find_spaces.
type Spaces struct {
	Spaces    []LabelledSpace `json:"spaces"`
	Total     int             `json:"total"`
	Truncated bool            `json:"truncated"`
	HerdrFault
	Skipped Skipped `json:"skipped,omitzero"`
}

// LabelledSpace is a space with the herdr workspace that is open on it, if there is one.
type LabelledSpace struct {
	Space
	Label       *string `json:"label"`
	WorkspaceID *string `json:"workspaceId"`
}

// Listing is the result of necromancy_list_sessions.
type Listing struct {
	Conversations []LiveListed `json:"sessions"`
	Page
	HerdrFault
}

// LiveListed is a listed conversation, with where it is open in herdr.
type LiveListed struct {
	Listed
	Live    bool   `json:"live"`
	Handle  string `json:"handle,omitempty"`
	Current bool   `json:"current,omitempty"`
}
