package app

import (
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// ErrNoConversation means that the subject of a request has no conversation. The caller has had a hint that says so.
var ErrNoConversation = errors.New("no conversation found")

// Recalling is the part of a request that says whose conversations are meant.
type Recalling struct {
	Caller
	// Subject is a session or a branch, which may have been reaped, a folder, or a
	// conversation's ID or its start. Empty means this session, or this checkout.
	Subject string
}

// RecallRequest asks what happened lately.
type RecallRequest struct {
	Recalling
	// Limit is how many conversations to summarise. Zero means a few.
	Limit int
	// Headless includes the conversations that a program started.
	Headless bool
	// Except is the ID of the caller's own conversation.
	Except string
}

// Recall summarises the newest conversations of a subject.
func Recall(ctx context.Context, request RecallRequest) (*recalled.SubjectDigest, error) {
	subject, err := request.find(ctx)
	if err != nil {
		return nil, err
	}
	options := transcript.DigestOptions{N: request.Limit, IncludeHeadless: request.Headless, Except: request.Except}
	digest, err := subject.Digest(ctx, options)
	if err != nil {
		return nil, err
	}
	return &recalled.SubjectDigest{Schema: report.Schema("recall"), Subject: subject.Subject, Digest: digest}, nil
}

// RecallOutlineRequest chooses a page of an outline.
type RecallOutlineRequest struct {
	Recalling
	Offset int
	Limit  int
	// Full adds the tool calls and the rest to what was asked and answered.
	Full bool
}

// RecallOutline lists the turns of a subject's newest conversation.
func RecallOutline(ctx context.Context, request RecallOutlineRequest) (*recalled.ConversationOutline, error) {
	conversation, err := request.newest(ctx)
	if err != nil {
		return nil, err
	}
	options := transcript.OutlineOptions{Offset: request.Offset, Limit: request.Limit, Spine: !request.Full}
	outline, err := conversation.Outline(ctx, options)
	if err != nil {
		return nil, err
	}
	return &recalled.ConversationOutline{Header: headerOf("recall-outline", conversation), Outline: outline}, nil
}

// RecallReadRequest chooses the turns From to To, both included.
type RecallReadRequest struct {
	Recalling
	From, To int
	// Full leaves tools' output whole.
	Full bool
}

// RecallRead returns turns of a subject's newest conversation, word for word.
func RecallRead(ctx context.Context, request RecallReadRequest) (*recalled.ConversationPassage, error) {
	const clippedResultChars = 500
	conversation, err := request.newest(ctx)
	if err != nil {
		return nil, err
	}
	options := transcript.ReadOptions{From: request.From, To: request.To}
	if !request.Full {
		options.ResultChars = new(clippedResultChars)
	}
	passage, err := conversation.Read(ctx, options)
	if err != nil {
		return nil, err
	}
	return &recalled.ConversationPassage{Header: headerOf("recall-read", conversation), Passage: passage}, nil
}

// RecallSearchRequest says what to search for. With no subject, every project is searched.
type RecallSearchRequest struct {
	Recalling
	Text string
	// Regex takes Text for a regular expression, in Go's syntax.
	Regex bool
	Limit int
}

// RecallSearch finds the conversations that mention something or, if the subject is one conversation, its turns.
func RecallSearch(ctx context.Context, request RecallSearchRequest) (recalled.Found, error) {
	query := transcript.Query{Text: request.Text, Regex: request.Regex}
	options := transcript.SearchOptions{Limit: request.Limit}
	if request.Subject == "" {
		request.progress("reading transcripts")
		hits, err := transcript.Default().Search(ctx, query, options)
		return foundAmongMany(hits), err
	}
	subject, err := request.find(ctx)
	if err != nil {
		return recalled.Found{}, err
	}
	if subject.Conversation == "" {
		hits, err := transcript.SearchIn(ctx, subject.Conversations, query, options)
		return foundAmongMany(hits), err
	}
	conversation := subject.Conversations[0]
	matches, err := conversation.Search(ctx, query, request.Limit)
	header := headerOf("recall-matches", conversation)
	return recalled.Found{InOne: &recalled.ConversationMatches{Header: header, Matches: matches}}, err
}

func foundAmongMany(hits recalled.Hits) recalled.Found {
	return recalled.Found{AmongMany: &recalled.ConversationHits{Schema: report.Schema("recall-hits"), Hits: hits}}
}

func (r Recalling) find(ctx context.Context) (recall.Subject, error) {
	r.progress("reading transcripts")
	return recall.Find(ctx, r.Dir, r.Subject, func() (recall.Finder, error) {
		manager, err := r.open(ctx)
		return finderOf(manager), err
	})
}

func (r Recalling) newest(ctx context.Context) (transcript.Conversation, error) {
	subject, err := r.find(ctx)
	if err != nil {
		return transcript.Conversation{}, err
	}
	all := subject.Conversations
	if len(all) == 0 {
		r.hint("No conversation found for %s.", subject)
		return transcript.Conversation{}, ErrNoConversation
	}
	if len(all) > 1 {
		r.hint("This is %s, the newest of %d for %s.", all[0].ID, len(all), subject)
	}
	return all[0], nil
}

func headerOf(schema string, conversation transcript.Conversation) recalled.Header {
	return recalled.Header{Schema: report.Schema(schema), ID: conversation.ID, Path: conversation.Path()}
}

// finderOf lets recall find the conversations of agents in panes too.
func finderOf(manager *session.Manager) recall.Finder {
	return recall.Finder{Manager: manager, Launched: func(localDir string) string {
		agent, _ := record.Read(localDir) // a record that can't be read names no conversation
		if agent == nil {
			return ""
		}
		return agent.Conversation
	}}
}
