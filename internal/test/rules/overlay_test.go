package rules

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// switchFile is added to each marked package, so that one build serves for every rule.
const switchFile = `package %s

import "os"

func ruleIsDisabled(rule string) bool { return os.Getenv(%q) == rule }
`

// switched returns the file's text, with a switch around each marked condition.
func (s source) switched() string {
	before := map[int]string{}
	after := map[int]string{}
	for _, m := range s.markers {
		if m.breaking {
			before[m.start] += fmt.Sprintf("(ruleIsDisabled(%q) || (", m.rule)
		} else {
			before[m.start] += fmt.Sprintf("(!ruleIsDisabled(%q) && (", m.rule)
		}
		after[m.end] += "))"
	}
	var text strings.Builder
	for offset, char := range s.text {
		text.WriteString(after[offset] + before[offset])
		text.WriteByte(char)
	}
	return text.String()
}

// switchedProduct is the product, built with go's -overlay flag so that no file of the checkout changes.
type switchedProduct struct {
	dir    *testrepo.Repo
	binary string

	mu    sync.Mutex
	built map[string]string
}

func newSwitchedProduct(t *testing.T, sources []source) *switchedProduct {
	dir := &testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{}
	replace := func(path, text string) {
		dir.Write(path, text)
		overlay.Replace[path] = dir.Path(path)
	}
	for _, source := range sources {
		replace(source.path, source.switched())
		switchPath := filepath.Join(filepath.Dir(source.path), "rule_switch.go")
		replace(switchPath, fmt.Sprintf(switchFile, source.pkg, testrepo.DisabledRule))
	}
	index, err := json.Marshal(overlay)
	if err != nil {
		t.Fatal(err)
	}
	dir.Write("overlay.json", string(index))

	p := &switchedProduct{dir: dir, binary: dir.Path("git-shepherd"), built: map[string]string{}}
	p.build(t, "build", "-o", p.binary, ".")
	return p
}

func (p *switchedProduct) build(t *testing.T, verb string, args ...string) {
	module := &testrepo.Repo{T: t, Dir: testrepo.ModuleRoot()}
	flags := []string{verb, "-ldflags=-s -w", "-overlay", p.dir.Path("overlay.json")}
	cmd := module.Command("go", append(flags, args...)...)
	cmd.Env = testrepo.BuildEnv()
	if result := testrepo.Run(t, cmd); result.Code != 0 {
		t.Fatal(result)
	}
}

// testBinary builds a package's tests when they are first needed.
func (p *switchedProduct) testBinary(t *testing.T, pkg string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.built[pkg] == "" {
		path := p.dir.Path(strings.ReplaceAll(pkg, "/", "-") + ".test")
		p.build(t, "test", "-c", "-vet=off", "-o", path, "./"+pkg)
		p.built[pkg] = path
	}
	return p.built[pkg]
}
