//go:build unix

package standin

import (
	"fmt"
	"slices"
	"strings"
)

// request is a parsed command. Positional arguments come before options.
type request struct {
	args  []string
	flags map[string][]string
	rest  []string // after "--"
}

func (r request) flag(name string) string {
	if values := r.flags[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (r request) has(name string) bool { return r.flags[name] != nil }

// words joins the arguments after the first, as labels and text are.
func (r request) words() string { return strings.Join(r.args[1:], " ") }

// A command answers with a result, a Call to print as it is, or an *apiError.
type command struct {
	// positional is how many arguments it takes; -2 means two or more.
	positional int
	// flags lists its options. A final = marks one that takes a value.
	flags string
	run   func(*server, request) any
}

const (
	focusFlags  = "--focus --no-focus "
	createFlags = focusFlags + "--cwd= --label= --env= "
	readFlags   = "--source= --lines= --format= --ansi"
	scopeFlags  = "--workspace= --cwd= --json "
)

func commands() map[string]command {
	return map[string]command{
		"agent list":        {0, "", (*server).agentList},
		"agent get":         {1, "", onAgent((*server).agentGet)},
		"agent focus":       {1, "", onAgent((*server).agentFocus)},
		"agent rename":      {2, "", onAgent((*server).agentRename)},
		"agent read":        {1, readFlags, onAgent((*server).paneRead)},
		"agent prompt":      {2, "--wait --until= --timeout=", onAgent((*server).agentPrompt)},
		"agent send-keys":   {-2, "", onAgent((*server).agentSendKeys)},
		"agent wait":        {1, "--until= --timeout=", onAgent((*server).agentWait)},
		"agent explain":     {1, "--json", onAgent((*server).agentExplain)},
		"agent start":       {1, "--kind= --pane= --timeout= --", (*server).agentStart},
		"pane list":         {0, "--workspace=", (*server).paneList},
		"pane get":          {1, "", onPane((*server).paneGet)},
		"pane read":         {1, readFlags, onPane((*server).paneRead)},
		"pane run":          {-2, "", onPane((*server).paneRun)},
		"pane send-text":    {-2, "", onPane((*server).paneSendText)},
		"pane send-keys":    {-2, "", onPane((*server).paneSendKeys)},
		"pane close":        {1, "", onPane((*server).paneClose)},
		"pane rename":       {-2, "", onPane((*server).paneRename)},
		"pane process-info": {0, "--pane=", onPane((*server).paneProcessInfo)},
		"pane split":        {1, focusFlags + "--direction= --ratio= --cwd= --env=", onPane((*server).paneSplit)},
		"pane focus":        {0, "--direction= --pane=", onPane((*server).paneFocus)},
		"pane swap":         {0, "--direction= --pane= --source-pane= --target-pane=", (*server).paneSwap},
		"pane move": {1, focusFlags + "--tab= --split= --target-pane= --ratio= --new-tab --workspace= --label= " +
			"--new-workspace --tab-label=", onPane((*server).paneMove)},
		"pane report-agent-session": {
			1, "--source= --agent= --agent-session-id=", onPane((*server).paneReportConversation),
		},
		"workspace report-metadata": {
			1, "--source= --token= --clear-token=", onWorkspace((*server).workspaceReportMetadata),
		},
		"server live-handoff": {0, "", (*server).handOff},
		"tab list":            {0, "--workspace=", (*server).tabList},
		"tab create":          {0, createFlags + "--workspace=", (*server).tabCreate},
		"tab get":             {1, "", onTab((*server).tabGet)},
		"tab focus":           {1, "", onTab((*server).tabFocus)},
		"tab rename":          {-2, "", onTab((*server).tabRename)},
		"tab close":           {1, "", onTab((*server).tabClose)},
		"workspace list":      {0, "", (*server).workspaceList},
		"workspace create":    {0, createFlags, (*server).workspaceCreate},
		"workspace get":       {1, "", onWorkspace((*server).workspaceGet)},
		"workspace focus":     {1, "", onWorkspace((*server).workspaceFocus)},
		"workspace rename":    {-2, "", onWorkspace((*server).workspaceRename)},
		"workspace close":     {1, "", onWorkspace((*server).workspaceClose)},
		"worktree list":       {0, scopeFlags, onRepo((*server).worktreeList)},
		"worktree create": {
			0,
			scopeFlags + focusFlags + "--branch= --base= --path= --label=",
			onRepo((*server).worktreeCreate),
		},
		"worktree open": {
			0,
			scopeFlags + focusFlags + "--branch= --path= --label=",
			onRepo((*server).worktreeOpen),
		},
		"worktree remove": {0, "--workspace= --force --json", onWorkspace((*server).worktreeRemove)},
	}
}

func (s *server) run(args []string) Call {
	cmd, known := commands()[args[0]+" "+args[1]]
	if !known {
		return usage("unknown command: %s %s", args[0], args[1])
	}
	r, err := cmd.parse(args[2:])
	if err != nil {
		return usage("%v", err)
	}
	switch answer := cmd.run(s, r).(type) {
	case Call:
		return answer
	case *apiError:
		return answer.call(requestID(args))
	default:
		return Call{Stdout: jsonLine(struct {
			ID     string `json:"id"`
			Result any    `json:"result"`
		}{requestID(args), answer})}
	}
}

func requestID(args []string) string {
	return "cli:" + args[0] + ":" + strings.Replace(args[1], "process-info", "process_info", 1)
}

func (c command) parse(args []string) (request, error) {
	if len(args) < max(c.positional, -c.positional) {
		return request{}, fmt.Errorf("usage: too few arguments")
	}
	if c.positional < 0 {
		return request{args: args}, nil
	}
	r := request{args: args[:c.positional], flags: map[string][]string{}}
	flags := strings.Fields(c.flags)
	for i := c.positional; i < len(args); i++ {
		switch flag := args[i]; {
		case flag == "--" && slices.Contains(flags, flag):
			r.rest = args[i+1:]
			return r, nil
		case slices.Contains(flags, flag):
			r.flags[flag] = []string{}
		case !slices.Contains(flags, flag+"="):
			return r, fmt.Errorf("unknown option: %s", flag)
		case i+1 == len(args):
			return r, fmt.Errorf("missing value for %s", flag)
		default:
			i++
			r.flags[flag] = append(r.flags[flag], args[i])
		}
	}
	return r, nil
}

// target is the first argument, else the option that names the same thing.
func (r request) target(flag string) string {
	if len(r.args) > 0 {
		return r.args[0]
	}
	return r.flag(flag)
}

// on looks up a command's target before it runs.
func on[T any](
	kind string,
	find func(*server, string) *T,
	run func(*server, *T, request) any,
) func(*server, request) any {
	return func(s *server, r request) any {
		id := r.target("--" + kind)
		if found := find(s, id); found != nil {
			return run(s, found, r)
		}
		return notFound(kind, id)
	}
}

func notFound(kind, id string) *apiError { return fail(kind+"_not_found", "%s %s not found", kind, id) }

func onAgent(run func(*server, *pane, request) any) func(*server, request) any {
	return on("agent", (*server).agent, run)
}

func onPane(run func(*server, *pane, request) any) func(*server, request) any {
	return on("pane", (*server).pane, run)
}

func onTab(run func(*server, *tab, request) any) func(*server, request) any {
	return on("tab", (*server).tab, run)
}

func onWorkspace(run func(*server, *workspace, request) any) func(*server, request) any {
	return on("workspace", (*server).workspace, run)
}
