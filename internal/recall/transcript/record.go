package transcript

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// record is the part of a line that we use. Its strings share the line's
// memory, so clone whichever is to outlive it.
type record struct {
	kind       string
	dir        string
	branch     string
	entrypoint string
	timestamp  string
	title      string
	sidechain  bool
	injected   bool // written by Claude Code in the user's name
	apiError   bool
	errorKind  string
	resetsAt   int64
	message    gjson.Result
}

func (r *record) isMessage() bool { return r.kind == "user" || r.kind == "assistant" }

// parseRecord decodes one line, or counts why it could not. A field of an
// unexpected type reads as absent, so a change of format loses only that field.
func parseRecord(line []byte, skipped *recalled.Skipped) (r record, ok bool) {
	line = bytes.TrimSpace(files.TrimBOM(line))
	if len(line) == 0 {
		return r, false
	}
	if line[0] != '{' || !validJSON(line) {
		skipped.MalformedLines++
		return r, false
	}
	text := string(line)
	if !utf8.Valid(line) {
		skipped.InvalidUTF8++
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	gjson.Parse(text).ForEach(r.set)
	if !knownKind(r.kind) {
		skipped.UnknownRecords++
	}
	return r, true
}

func (r *record) set(key, value gjson.Result) bool {
	switch key.Str {
	case "type":
		r.kind = value.Str
	case "message":
		r.message = value
	case "cwd":
		if len(value.Str) <= maxPathBytes {
			r.dir = value.Str
		}
	case "gitBranch":
		r.branch = value.Str
	case "entrypoint":
		r.entrypoint = value.Str
	case "timestamp":
		r.timestamp = value.Str
	case "summary", "aiTitle", "customTitle":
		r.title = value.Str
	case "isSidechain":
		r.sidechain = value.Type == gjson.True
	case "isMeta", "isCompactSummary":
		r.injected = r.injected || value.Type == gjson.True
	case "origin":
		kind := value.Get("kind")
		r.injected = r.injected || (kind.Exists() && kind.Str != "human")
	case "isApiErrorMessage":
		r.apiError = value.Type == gjson.True
	case "error":
		r.errorKind = value.Str
	case "quotaLimits":
		r.resetsAt = value.Get("resetsAt").Int()
	}
	return true
}

// validJSON keeps deep nesting away from gjson, whose check is the
// faster one but recurses without a limit.
func validJSON(line []byte) bool {
	const safeDepth = 10_000
	if len(line) > safeDepth && bytes.Count(line, []byte("["))+bytes.Count(line, []byte("{")) > safeDepth {
		return json.Valid(line)
	}
	return gjson.ValidBytes(line)
}

func knownKind(kind string) bool {
	switch kind {
	case "user", "assistant", "system", "summary", "ai-title", "custom-title",
		"attachment", "progress", "queue-operation", "file-history-snapshot",
		"permission-mode", "last-prompt", "mode", "cost-state":
		return true
	}
	return strings.HasPrefix(kind, "api-request")
}
