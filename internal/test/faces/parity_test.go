// Package faces checks that the command line and MCP are two faces of the same use cases.
package faces

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

// sameRequest is one request, as each face spells it.
type sameRequest struct {
	command   string
	tool      string
	arguments string
}

var sameRequests = []sameRequest{
	{command: "list", tool: "shepherd_session", arguments: `{"action":"list"}`},
	{
		command: "list --fetch --history --grace 0 --include-pushed --include-unpushed --protect lan*",
		tool:    "shepherd_session",
		arguments: `{"action":"list","fetch":true,"history":true,"grace":"0",
			"includePushed":true,"includeUnpushed":true,"protect":["lan*"]}`,
	},
	{command: "why landed", tool: "shepherd_session", arguments: `{"action":"why","session":"landed"}`},
	{command: "why open", tool: "shepherd_session", arguments: `{"action":"why","session":"open"}`},
	{command: "why task", tool: "shepherd_session", arguments: `{"action":"why","session":"task"}`},
	{command: "landed --all", tool: "shepherd_landed", arguments: `{"all":true}`},
	{command: "landed open --base open", tool: "shepherd_landed", arguments: `{"branches":["open"],"base":"open"}`},
	{command: "diff open", tool: "shepherd_diff", arguments: `{"session":"open"}`},
	{
		command:   "conflicts task -- README",
		tool:      "shepherd_conflicts",
		arguments: `{"sessions":["task"],"paths":["README"]}`,
	},
	{command: "merge task", tool: "shepherd_merge", arguments: `{"sessions":["task"]}`},
	{command: "clean --dry-run", tool: "shepherd_clean", arguments: `{}`},
	{command: "reap --dry-run", tool: "shepherd_reap", arguments: `{}`},
	{
		command:   "reap --dry-run --history edited open",
		tool:      "shepherd_reap",
		arguments: `{"history":true,"names":["edited","open"]}`,
	},
}

func TestTheCommandLineAndMCPReturnTheSameDocuments(t *testing.T) {
	repo := testrepo.New(t)
	repo.Branch("landed", "landed.txt", "one\n")
	repo.Squash("landed")
	repo.Branch("edited", "edited.txt", "one\n")
	repo.Squash("edited")
	repo.OnMain("Edit it again", "edited.txt", "two\n")
	repo.Branch("open", "open.txt", "one\n")
	repo.Shepherd("start", "task")
	server := connect(t, repo)

	for _, request := range sameRequests {
		t.Run(request.command, func(t *testing.T) {
			is := is.New(t)
			byCommand := fields(t, repo.Try(append([]string{"--json"}, strings.Fields(request.command)...)...).Stdout)
			byTool := fields(t, call(t, server, request))

			// A tool adds these two to every document.
			delete(byTool, "ok")
			delete(byTool, "hint")
			is.Equal(slices.Sorted(maps.Keys(byTool)), slices.Sorted(maps.Keys(byCommand)))
			for name, value := range byCommand {
				is.Equal(string(byTool[name]), string(value))
			}
		})
	}
}

func TestEachFaceNamesAnOptionInItsOwnTerms(t *testing.T) {
	is := is.New(t)
	repo := testrepo.New(t)
	const complaint = `: "soon" is not a length of time`

	byCommand := repo.Try("reap", "--grace", "soon").Stderr
	is.True(strings.HasPrefix(byCommand, "git shepherd: --grace"+complaint))

	byTool := call(t, connect(t, repo), sameRequest{tool: "shepherd_reap", arguments: `{"grace":"soon"}`})
	is.True(strings.HasPrefix(byTool, `[invalid_argument] "grace"`+complaint))
}

func connect(t *testing.T, repo *testrepo.Repo) *sdk.ClientSession {
	t.Helper()
	transport := &sdk.CommandTransport{Command: repo.Command(testrepo.Binary(t), "mcp")}
	server, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	is.New(t).NoErr(err)
	t.Cleanup(func() { is.New(t).NoErr(server.Close()) })
	return server
}

func call(t *testing.T, server *sdk.ClientSession, request sameRequest) string {
	t.Helper()
	params := &sdk.CallToolParams{Name: request.tool, Arguments: json.RawMessage(request.arguments)}
	result, err := server.CallTool(t.Context(), params)
	is.New(t).NoErr(err)
	return result.Content[0].(*sdk.TextContent).Text
}

// fields splits a document into its top-level fields.
func fields(t *testing.T, document string) map[string]json.RawMessage {
	t.Helper()
	var split map[string]json.RawMessage
	if err := json.Unmarshal([]byte(document), &split); err != nil {
		t.Fatalf("%v in %q", err, document)
	}
	return split
}
