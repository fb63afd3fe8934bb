// Package recalled holds the documents about past conversations: those of the
// recall command, and those of the necromancy tools, whose JSON names they use.
//
// A space is the conversations that were started in one directory.
package recalled

import (
	"fmt"
	"time"
)

// Subject is what a name stands for: a session, a branch, a folder or one conversation.
type Subject struct {
	Session string `json:"session,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	// Run and Reaped are set while the trash has it.
	Run    string    `json:"run,omitempty"`
	Reaped time.Time `json:"reaped,omitzero"`
	// Conversation is set if the name was that of a conversation itself.
	Conversation string `json:"-"`
}

// String names the subject for a person.
func (s Subject) String() string {
	switch {
	case s.Session != "" && s.Branch != "":
		return fmt.Sprintf("session %s (%s)", s.Session, s.Branch)
	case s.Session != "":
		return "session " + s.Session
	case s.Branch != "":
		return "branch " + s.Branch
	case s.Conversation != "":
		return "conversation " + s.Conversation
	}
	return s.Dir
}

// SubjectDigest is the result of recall.
type SubjectDigest struct {
	Schema  string  `json:"schema"`
	Subject Subject `json:"subject"`
	Digest
}

// Header starts a document that is about one conversation.
type Header struct {
	Schema string `json:"schema"`
	ID     string `json:"sessionId"`
	// Path is the transcript's file.
	Path string `json:"-"`
}

// ConversationOutline is the result of recall outline.
type ConversationOutline struct {
	Header
	Outline
}

// ConversationPassage is the result of recall read.
type ConversationPassage struct {
	Header
	Passage
}

// ConversationMatches is the result of recall search in one conversation.
type ConversationMatches struct {
	Header
	Matches
}

// ConversationHits is the result of recall search among many conversations.
type ConversationHits struct {
	Schema string `json:"schema"`
	Hits
}

// Found is the result of recall search. Exactly one of its fields is set.
type Found struct {
	InOne     *ConversationMatches
	AmongMany *ConversationHits
}
