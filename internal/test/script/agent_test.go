package script

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func (s *script) conversationID(number string) (n int, id string) {
	n, err := strconv.Atoi(number)
	s.Check(err)
	return n, tt.ID(n)
}

// conversation saves a transcript where Claude Code would. The flags describe the records that follow them.
func (s *script) conversation(args []string) {
	s.need(args, 3, "conversation NUMBER DIR [-branch=NAME] [-headless] RECORD...")
	n, id := s.conversationID(args[0])
	s.Setenv("conversation"+args[0], id)

	var fields, records []string
	for _, arg := range args[2:] {
		if branch, found := strings.CutPrefix(arg, "-branch="); found {
			fields = append(fields, `"gitBranch":`+tt.Quote(branch))
			continue
		}
		if arg == "-headless" {
			fields = append(fields, `"entrypoint":"sdk-cli"`)
			continue
		}
		record := transcriptRecord(arg)
		for _, field := range fields {
			record = tt.With(record, field)
		}
		records = append(records, record)
	}
	tt.Write(s.t, filepath.Join(s.Getenv("HOME"), ".claude", "projects"), s.MkAbs(args[1]), n, records...)
}

// transcriptRecord expands "KIND: TEXT", where TEXT is the inside of a JSON string. Any other line stays as it is.
func transcriptRecord(line string) string {
	kind, content, _ := strings.Cut(line, ": ")
	switch kind {
	case "user":
		return tt.Message("user", `"`+content+`"`)
	case "assistant":
		return tt.Message("assistant", `[{"type":"text","text":"`+content+`"}]`)
	case "bash":
		return tt.ToolUse("t", "Bash", `{"command":"`+content+`"}`)
	case "result":
		return tt.ToolResult("t", content)
	}
	return line
}

// claudeHook runs the plugin's own command for an event, as Claude Code does. It must succeed without a complaint.
func (s *script) claudeHook(args []string) {
	s.need(args, 2, "claude-hook EVENT NUMBER [REASON]")
	event := args[0]
	_, id := s.conversationID(args[1])
	input := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%s,"reason":%q}`,
		event, id, tt.Quote(s.MkAbs(".")), strings.Join(args[2:], " "))

	hooks := s.ReadFile(filepath.Join(testrepo.ModuleRoot(), ".claude-plugin/shepherd/hooks/hooks.json"))
	command := s.jq(".hooks."+event+"[0].hooks[0].command", hooks)[0]
	result := s.run("sh", `printf %s "$0" | `+command, input)
	if result.Code != 0 || result.Stderr != "" {
		s.Fatalf("the hook exited with %d, or complained", result.Code)
	}
}
