package mcp

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/app/necromancy"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// These tools find conversations. Those in necromancy_read.go read one.

type inSpace struct {
	Dir string `json:"cwd" jsonschema:"the absolute directory that the conversations were started in"`
}

type caller struct {
	CurrentSessionID string `json:"currentSessionId,omitempty" jsonschema:"your own conversation's ID"`
}

type searching struct {
	Query string `json:"query"`
	Regex bool   `json:"regex,omitempty" jsonschema:"query is a regular expression in Go's syntax, without lookaround"`
	Limit int    `json:"limit,omitempty"`
}

func (s searching) query() necromancy.Query { return necromancy.Query{Text: s.Query, Regex: s.Regex} }

type digestArgs struct {
	inSpace
	caller
	N               int  `json:"n,omitempty" jsonschema:"5 unless given"`
	IncludeHeadless bool `json:"includeHeadless,omitempty"`
}

func digestTool() tool[digestArgs] {
	return tool[digestArgs]{
		name:  "necromancy_digest",
		title: "Catch up on a directory",
		description: "Start here to learn what happened lately in a directory: its newest Claude Code conversations, " +
			"each with its ask, last state and newest anchors. " +
			"Leaves out currentSessionId, and runs started by a program (headlessSkipped). " +
			"catchUp marks a conversation that only read others. truncated means that older files were not opened.",
		ranges: map[string]span{"n": {least: 1, most: recalled.MaxDigest}},
		run: func(ctx context.Context, in digestArgs) (any, error) {
			return necromancy.Digest(ctx, in.Dir, necromancy.DigestOptions{
				N:               in.N,
				Except:          in.CurrentSessionID,
				IncludeHeadless: in.IncludeHeadless,
			})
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
		name:  "necromancy_search_all",
		title: "Search all conversations",
		description: "Find conversations by what was said or done in them, ignoring case. " +
			"One entry a conversation, newest first, with its first match. " +
			"truncated means more matched than limit; scanTruncated, that older ones were not read.",
		ranges: map[string]span{
			"limit":       {least: 1, most: recalled.MaxHits},
			"maxSessions": {least: 1, most: recalled.MaxScanned},
		},
		run: func(ctx context.Context, in searchAllArgs) (any, error) {
			options := necromancy.SearchOptions{Dir: in.Dir, Limit: in.Limit, MaxScan: in.MaxSessions}
			return necromancy.SearchAll(ctx, in.query(), options)
		},
	}
}

type findSpacesArgs struct {
	Query string `json:"query,omitempty" jsonschema:"part of a directory, a workspace's label or its ID"`
	Limit int    `json:"limit,omitempty"`
}

func findSpacesTool() tool[findSpacesArgs] {
	return tool[findSpacesArgs]{
		name:  "necromancy_find_spaces",
		title: "Find projects with conversations",
		description: "The directories that have Claude Code conversations, last active first, " +
			"with the herdr workspace open on each. Pass a cwd (or, failing that, its folder) to the other tools. " +
			"truncated: narrow with query. degraded: herdr did not answer.",
		ranges: map[string]span{"limit": {least: 1, most: recalled.MaxSpaces}},
		run: func(ctx context.Context, in findSpacesArgs) (any, error) {
			return necromancy.FindSpaces(ctx, in.Query, in.Limit)
		},
	}
}

type listSessionsArgs struct {
	inSpace
	caller
	Offset int `json:"offset,omitempty"`
	Limit  int `json:"limit,omitempty"`
}

func listSessionsTool() tool[listSessionsArgs] {
	return tool[listSessionsArgs]{
		name:  "necromancy_list_sessions",
		title: "List a directory's conversations",
		description: "Every Claude Code conversation started in a directory, newest first, with a preview. " +
			"One that is live in herdr has its handle. truncated: pass nextOffset as offset for more. " +
			"degraded: herdr did not answer, so none is marked live.",
		ranges: map[string]span{"offset": {}, "limit": {least: 1, most: recalled.MaxListed}},
		run: func(ctx context.Context, in listSessionsArgs) (any, error) {
			return necromancy.List(ctx, necromancy.ListRequest{
				Dir:     in.Dir,
				Current: in.CurrentSessionID,
				Offset:  in.Offset,
				Limit:   in.Limit,
			})
		},
	}
}

type resolveArgs struct {
	caller
	Handle      string `json:"handle" jsonschema:"workspace:tab, a bare workspace, or :2 or 2 for a tab of your own"`
	WorkspaceID string `json:"workspaceId,omitempty" jsonschema:"your own workspace: $HERDR_WORKSPACE_ID"`
}

func resolveTool() tool[resolveArgs] {
	return tool[resolveArgs]{
		name:  "necromancy_resolve",
		title: "Find the conversation in a herdr tab",
		description: "Turn a herdr handle into the live Claude Code conversation there. status is resolved, " +
			"ambiguous_workspace or ambiguous_pane (with candidates: ask, don't guess), or not_found (with a reason).",
		run: func(ctx context.Context, in resolveArgs) (any, error) {
			return necromancy.Resolve(ctx, necromancy.ResolveRequest{
				Handle:      in.Handle,
				WorkspaceID: in.WorkspaceID,
				Current:     in.CurrentSessionID,
			})
		},
	}
}
