// Package necromancy holds the use cases that read Claude Code's conversations by their
// directory or ID, and find those that are open in herdr. They need no repository.
package necromancy

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// The options of the use cases are the transcript reader's own.
type (
	// Query is what to search for.
	Query = transcript.Query
	// DigestOptions choose the conversations of a digest.
	DigestOptions = transcript.DigestOptions
	// SearchOptions bound a search of many conversations.
	SearchOptions = transcript.SearchOptions
	// OutlineOptions choose a page of an outline.
	OutlineOptions = transcript.OutlineOptions
	// ReadOptions choose the turns to read.
	ReadOptions = transcript.ReadOptions
)

// Digest summarises the newest conversations that were started in dir.
func Digest(ctx context.Context, dir string, options DigestOptions) (recalled.Digest, error) {
	return transcript.Default().Digest(ctx, dir, options)
}

// SearchAll finds the conversations that match, newest first.
func SearchAll(ctx context.Context, query Query, options SearchOptions) (recalled.Hits, error) {
	return transcript.Default().Search(ctx, query, options)
}

// Conversation names one conversation.
type Conversation struct {
	ID string
	// Dir is where it was started, which is looked in first. It may be empty.
	Dir string
}

func (c Conversation) find() (transcript.Conversation, error) {
	return transcript.Default().Find(c.ID, c.Dir)
}

// Anchors picks out a conversation's facts.
func Anchors(ctx context.Context, named Conversation) (recalled.Anchors, error) {
	conversation, err := named.find()
	if err != nil {
		return recalled.Anchors{}, err
	}
	return conversation.Anchors(ctx)
}

// Outline previews a conversation's turns.
func Outline(ctx context.Context, named Conversation, options OutlineOptions) (recalled.Outline, error) {
	conversation, err := named.find()
	if err != nil {
		return recalled.Outline{}, err
	}
	return conversation.Outline(ctx, options)
}

// Search returns the first turns of a conversation that match.
func Search(ctx context.Context, named Conversation, query Query, limit int) (recalled.Matches, error) {
	conversation, err := named.find()
	if err != nil {
		return recalled.Matches{}, err
	}
	return conversation.Search(ctx, query, limit)
}

// Read returns a range of a conversation's turns, word for word.
func Read(ctx context.Context, named Conversation, options ReadOptions) (recalled.Passage, error) {
	conversation, err := named.find()
	if err != nil {
		return recalled.Passage{}, err
	}
	return conversation.Read(ctx, options)
}
