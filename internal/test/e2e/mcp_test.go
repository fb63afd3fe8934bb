package e2e

import (
	"sync/atomic"
	"testing"
)

// TestMCP talks to `git shepherd mcp` over stdio. When all of it runs, it
// also checks that each tool and action on offer was called, and worked.
func TestMCP(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){
		"WorkspacesAndTabs":                     mcpWorkspacesAndTabs,
		"Panes":                                 mcpPanes,
		"Agents":                                mcpAgents,
		"Hosts":                                 mcpHosts,
		"ReadingConversations":                  mcpReadingConversations,
		"RealConversations":                     mcpRealConversations,
		"Resolve":                               mcpResolve,
		"SpacesAndConversationsJoinTheLiveHerd": mcpSpacesAndConversationsJoinTheLiveHerd,
		"ToolsAndTheirAnnotations":              mcpToolsAndTheirAnnotations,
		"SaysWhatIsMissingOnlyWhenNeeded":       mcpSaysWhatIsMissingOnlyWhenNeeded,
		"BadArgumentsAreRejectedByName":         mcpBadArgumentsAreRejectedByName,
		"CallsOverlapAndCanBeCancelled":         mcpCallsOverlapAndCanBeCancelled,
		"OutlivesALineThatIsNoJSON":             mcpOutlivesALineThatIsNoJSON,
		"SessionFromStartToReap":                mcpSessionFromStartToReap,
		"CleanIsADryRunUnlessTold":              mcpCleanIsADryRunUnlessTold,
		"SeesAndMergesWork":                     mcpSeesAndMergesWork,
		"SessionsWithAgents":                    mcpSessionsWithAgents,
		"RepositoryIsNamedOrFound":              mcpRepositoryIsNamedOrFound,
		"SetupStaysOffTheProtocol":              mcpSetupStaysOffTheProtocol,
		"Worktrees":                             mcpWorktrees,
		"LeasedWorktreeGoesByTheSweepsRules":    mcpLeasedWorktreeGoesByTheSweepsRules,
		"RemoteWorktreeThatMayBeLeasedIsKept":   mcpRemoteWorktreeThatMayBeLeasedIsKept,
	}
	var finished atomic.Int64
	t.Cleanup(func() {
		for name := range mcpOffered.Range {
			if _, ok := mcpWorked.Load(name); !ok && int(finished.Load()) == len(tests) {
				t.Errorf("no test called %s successfully", name)
			}
		}
	})
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
			finished.Add(1)
		})
	}
}
