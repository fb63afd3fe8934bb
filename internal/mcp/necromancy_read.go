package mcp

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/app/necromancy"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// inConversation is the arguments that name one conversation.
type inConversation struct {
	ID  string `json:"sessionId" jsonschema:"the conversation's UUID"`
	Dir string `json:"cwd,omitempty" jsonschema:"the directory that it was started in, if known"`
}

func (in inConversation) conversation() necromancy.Conversation {
	return necromancy.Conversation{ID: in.ID, Dir: in.Dir}
}

func anchorsTool() tool[inConversation] {
	return tool[inConversation]{
		name:  "necromancy_anchors",
		title: "Pick out a conversation's facts",
		description: "One conversation's ask, last state, commits, PRs, versions, files, errors, test results and " +
			"decisions, found by pattern, each with the index of its turn. " +
			"A list keeps its newest 12; omitted counts the rest.",
		run: func(ctx context.Context, in inConversation) (any, error) {
			return necromancy.Anchors(ctx, in.conversation())
		},
	}
}

type outlineArgs struct {
	inConversation
	Offset int           `json:"offset,omitempty"`
	Limit  int           `json:"limit,omitempty"`
	Filter recalled.Role `json:"filter,omitempty" enum:"user text thinking tool_use tool_result"`
	View   string        `json:"view,omitempty" enum:"all spine" jsonschema:"spine keeps only the asks and the answers"`
}

func outlineTool() tool[outlineArgs] {
	return tool[outlineArgs]{
		name:  "necromancy_outline",
		title: "Outline a conversation",
		description: "A line for each turn of one conversation, with the index that necromancy_read takes. " +
			"If nextOffset is not null, pass it as offset for more.",
		ranges: map[string]span{"offset": {}, "limit": {least: 1, most: recalled.MaxOutline}},
		run: func(ctx context.Context, in outlineArgs) (any, error) {
			return necromancy.Outline(ctx, in.conversation(), necromancy.OutlineOptions{
				Offset: in.Offset,
				Limit:  in.Limit,
				Role:   in.Filter,
				Spine:  in.View == "spine",
			})
		},
	}
}

type searchArgs struct {
	inConversation
	searching
}

func searchTool() tool[searchArgs] {
	return tool[searchArgs]{
		name:  "necromancy_search",
		title: "Search a conversation",
		description: "The turns of one conversation that match, ignoring case, each with a snippet. " +
			"truncated means more matched than limit.",
		ranges: map[string]span{"limit": {least: 1, most: recalled.MaxMatches}},
		run: func(ctx context.Context, in searchArgs) (any, error) {
			return necromancy.Search(ctx, in.conversation(), in.query(), in.Limit)
		},
	}
}

type readArgs struct {
	inConversation
	From            int  `json:"from" jsonschema:"the index of the first turn"`
	To              *int `json:"to,omitempty" jsonschema:"the index of the last turn; from unless given"`
	MaxBytes        int  `json:"maxBytes,omitempty"`
	ToolResultChars *int `json:"toolResultChars,omitempty" jsonschema:"characters kept of each tool result; try 500"`
}

func readTool() tool[readArgs] {
	return tool[readArgs]{
		name:  "necromancy_read",
		title: "Read a conversation",
		description: "A range of one conversation's turns, word for word: at most 200 turns and maxBytes of text. " +
			"truncated means that either cap cut it short.",
		ranges: map[string]span{
			"from":            {},
			"to":              {},
			"maxBytes":        {least: 1, most: recalled.MaxReadBytes},
			"toolResultChars": {most: recalled.MaxResultChars},
		},
		run: readTurns,
	}
}

func readTurns(ctx context.Context, in readArgs) (any, error) {
	options := necromancy.ReadOptions{
		From:        in.From,
		To:          in.From,
		MaxBytes:    in.MaxBytes,
		ResultChars: in.ToolResultChars,
	}
	if in.To != nil {
		options.To = *in.To
	}
	return necromancy.Read(ctx, in.conversation(), options)
}
