// Package transcripttest writes Claude Code transcripts for tests.
package transcripttest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
)

// ID returns the nth conversation ID.
func ID(n int) string { return fmt.Sprintf("abcdef00-0000-4000-8000-%012d", n) }

// Time returns when [Write] says that the nth conversation was last written.
func Time(n int) time.Time {
	return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(n) * time.Minute)
}

// Write saves the nth conversation, started in dir, under root. A higher n is newer.
func Write(t testing.TB, root, dir string, n int, lines ...string) (path string) {
	t.Helper()
	var text strings.Builder
	for _, line := range lines {
		if strings.HasPrefix(line, `{"`) {
			line = With(line, `"cwd":`+Quote(dir))
		}
		text.WriteString(line + "\n")
	}
	return WriteRaw(t, root, dir, n, text.String())
}

// WriteRaw is [Write] for a file's exact content.
func WriteRaw(t testing.TB, root, dir string, n int, content string) (path string) {
	t.Helper()
	path = filepath.Join(root, transcript.Slug(dir), ID(n)+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, Time(n), Time(n)); err != nil {
		t.Fatal(err)
	}
	return path
}

// User is a record of something typed.
func User(text string) string { return Message("user", Quote(text)) }

// Assistant is a record of the assistant's prose.
func Assistant(text string) string {
	return Message("assistant", `[{"type":"text","text":`+Quote(text)+`}]`)
}

// ToolUse is a record of a tool call, whose input is JSON.
func ToolUse(id, name, input string) string {
	return Message("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, name, input))
}

// ToolResult is a record of a tool's output.
func ToolResult(id, text string) string {
	return Message("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%s}]`, id, Quote(text)))
}

// RateLimited is the record that a usage limit leaves.
func RateLimited(text string) string {
	return With(Assistant(text), `"isApiErrorMessage":true,"error":"rate_limit","apiErrorStatus":429`)
}

// Message is a record of the given type, whose content is JSON.
func Message(kind, content string) string {
	return fmt.Sprintf(`{"type":%q,"message":{"role":%[1]q,"content":%s}}`, kind, content)
}

// With adds top-level fields, given as JSON without the braces, to a record.
func With(record, fields string) string { return "{" + fields + "," + record[1:] }

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
