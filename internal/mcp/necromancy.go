package mcp

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
)

type inSpace struct {
	Dir string `json:"cwd" jsonschema:"the absolute directory that the conversations were started in"`
}

type caller struct {
	CurrentSessionID string `json:"currentSessionId,omitempty" jsonschema:"your own conversation's ID"`
}

type searching struct {
	Query string `json:"query"`
	Regex bool   `json:"regex,omitempty" jsonschema:"query is a regular expression in Go's syntax: no lookaround or backreferences"`
	Limit int    `json:"limit,omitempty"`
}

func (s searching) query() transcript.Query { return transcript.Query{Text: s.Query, Regex: s.Regex} }

type digestArgs struct {
	inSpace
	caller
	N               int  `json:"n,omitempty" jsonschema:"5 unless given"`
	IncludeHeadless bool `json:"includeHeadless,omitempty"`
}

func digestTool() tool[digestArgs] {
	return tool[digestArgs]{
		name: "necromancy_digest", title: "Catch up on a directory",
		description: "Start here to learn what happened lately in a directory: its newest Claude Code conversations, each with " +
			"its ask, last state and newest anchors. Leaves out currentSessionId, and runs started by a program (headlessSkipped). " +
			"catchUp marks a conversation that only read others. truncated means that older files were not opened.",
		ranges: map[string]span{"n": {1, transcript.MaxDigest}},
		run: func(ctx context.Context, in digestArgs) (any, error) {
			return transcript.Default().Digest(ctx, in.Dir,
				transcript.DigestOptions{N: in.N, Except: in.CurrentSessionID, IncludeHeadless: in.IncludeHeadless})
		},
	}
}

type searchAllArgs struct {
	searching
	Dir         string `json:"cwd,omitempty" jsonschema:"search only the conversations started in this directory"`
	MaxSessions int    `json:"maxSessions,omitempty" jsonschema:"how many of the newest conversations to read"`
}

func searchAllTool() tool[searchAllArgs] {
	return tool[searchAllArgs]{
		name: "necromancy_search_all", title: "Search all conversations",
		description: "Find conversations by what was said or done in them, ignoring case. One entry a conversation, newest first, " +
			"with its first match. truncated means more matched than limit; scanTruncated, that older ones were not read.",
		ranges: map[string]span{"limit": {1, transcript.MaxHits}, "maxSessions": {1, transcript.MaxScanned}},
		run: func(ctx context.Context, in searchAllArgs) (any, error) {
			return transcript.Default().Search(ctx, in.query(), transcript.SearchOptions{Dir: in.Dir, Limit: in.Limit, MaxScan: in.MaxSessions})
		},
	}
}

// inConversation is the arguments that name one conversation.
type inConversation struct {
	ID  string `json:"sessionId" jsonschema:"the conversation's UUID"`
	Dir string `json:"cwd,omitempty" jsonschema:"the directory that it was started in, if known"`
}

func (in inConversation) find() (transcript.Conversation, error) {
	return transcript.Default().Find(in.ID, in.Dir)
}

// reading finds the conversation for a tool that reads one.
func reading[In interface {
	find() (transcript.Conversation, error)
}](
	read func(context.Context, transcript.Conversation, In) (any, error),
) func(context.Context, In) (any, error) {
	return func(ctx context.Context, in In) (any, error) {
		c, err := in.find()
		if err != nil {
			return nil, err
		}
		return read(ctx, c, in)
	}
}

func anchorsTool() tool[inConversation] {
	return tool[inConversation]{
		name: "necromancy_anchors", title: "Pick out a conversation's facts",
		description: "One conversation's ask, last state, commits, PRs, versions, files, errors, test results and decisions, " +
			"found by pattern, each with the index of its turn. A list keeps its newest 12; omitted counts the rest.",
		run: reading(func(ctx context.Context, c transcript.Conversation, _ inConversation) (any, error) {
			return c.Anchors(ctx)
		}),
	}
}

type outlineArgs struct {
	inConversation
	Offset int             `json:"offset,omitempty"`
	Limit  int             `json:"limit,omitempty"`
	Filter transcript.Role `json:"filter,omitempty" enum:"user text thinking tool_use tool_result"`
	View   string          `json:"view,omitempty" enum:"all spine" jsonschema:"spine keeps only what people asked and the assistant answered"`
}

func outlineTool() tool[outlineArgs] {
	return tool[outlineArgs]{
		name: "necromancy_outline", title: "Outline a conversation",
		description: "A line for each turn of one conversation, with the index that necromancy_read takes. " +
			"If nextOffset is not null, pass it as offset for more.",
		ranges: map[string]span{"offset": {}, "limit": {1, transcript.MaxOutline}},
		run: reading(func(ctx context.Context, c transcript.Conversation, in outlineArgs) (any, error) {
			return c.Outline(ctx, transcript.OutlineOptions{Offset: in.Offset, Limit: in.Limit, Role: in.Filter, Spine: in.View == "spine"})
		}),
	}
}

type searchArgs struct {
	inConversation
	searching
}

func searchTool() tool[searchArgs] {
	return tool[searchArgs]{
		name: "necromancy_search", title: "Search a conversation",
		description: "The turns of one conversation that match, ignoring case, each with a snippet. truncated means more matched than limit.",
		ranges:      map[string]span{"limit": {1, transcript.MaxMatches}},
		run: reading(func(ctx context.Context, c transcript.Conversation, in searchArgs) (any, error) {
			return c.Search(ctx, in.query(), in.Limit)
		}),
	}
}

type readArgs struct {
	inConversation
	From            int  `json:"from" jsonschema:"the index of the first turn"`
	To              *int `json:"to,omitempty" jsonschema:"the index of the last turn; from unless given"`
	MaxBytes        int  `json:"maxBytes,omitempty"`
	ToolResultChars *int `json:"toolResultChars,omitempty" jsonschema:"clip each tool result to so many characters; 500 suits most reading"`
}

func readTool() tool[readArgs] {
	return tool[readArgs]{
		name: "necromancy_read", title: "Read a conversation",
		description: "A range of one conversation's turns, word for word: at most 200 turns and maxBytes of text. " +
			"truncated means that either cap cut it short.",
		ranges: map[string]span{
			"from": {}, "to": {}, "maxBytes": {1, transcript.MaxReadBytes}, "toolResultChars": {0, transcript.MaxResultChars},
		},
		run: reading(func(ctx context.Context, c transcript.Conversation, in readArgs) (any, error) {
			opts := transcript.ReadOptions{From: in.From, To: in.From, MaxBytes: in.MaxBytes, ResultChars: in.ToolResultChars}
			if in.To != nil {
				opts.To = *in.To
			}
			return c.Read(ctx, opts)
		}),
	}
}
