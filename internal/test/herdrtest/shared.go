package herdrtest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/vt"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest/standin"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// SchemaFile is herdr's own description of its answers, within ../shared.
const SchemaFile = "reference/herdr-api.schema.json"

type schemas struct{ success, failure *jsonschema.Schema }

var loadSchemas = sync.OnceValues(func() (s *schemas, err error) {
	path := filepath.Join(testrepo.ModuleRoot(), "..", "shared", SchemaFile)
	if !files.Exists(path) {
		return nil, nil // TestSchema reports the skip, once
	}
	s = &schemas{}
	compiler := jsonschema.NewCompiler()
	s.success, err = compiler.Compile(path + "#/schemas/success_response")
	if err == nil {
		s.failure, err = compiler.Compile(path + "#/schemas/error_response")
	}
	return s, err
})

// validated holds the answers that passed, since polling repeats them.
var validated sync.Map

// Validate checks an enveloped answer against herdr's schema, if that is at hand.
func Validate(call standin.Call) error {
	s, err := loadSchemas()
	if s == nil || err != nil || !enveloped(call) {
		return err
	}
	schema := s.success
	answer := call.Stdout
	if call.Code != 0 {
		schema = s.failure
		answer = call.Stderr
	}
	if _, seen := validated.Load(answer); seen {
		return nil
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(answer))
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", answer, err)
	}
	validated.Store(answer, true)
	return nil
}

func enveloped(call standin.Call) bool {
	if len(call.Args) < 2 || slices.Contains([]string{"session", "status", "integration"}, call.Args[0]) {
		return false
	}
	if call.Code != 0 {
		return strings.HasPrefix(call.Stderr, "{")
	}
	return call.Stdout != "" && call.Args[1] != "read" && call.Args[1] != "explain"
}

// Redraw returns a captured screen as herdr would read it from a pane.
func Redraw(captured string, width, height int) string {
	screen := vt.NewEmulator(width, height)
	_, _ = screen.WriteString(strings.ReplaceAll(strings.TrimSuffix(captured, "\n"), "\n", "\r\n"))
	return standin.Render(screen, 0, true)
}
