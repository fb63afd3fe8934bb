package rules

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const markerPrefix = "//safety:"

// source is a file of the product that has markers.
type source struct {
	path    string
	pkg     string
	text    []byte
	markers []marker
}

// marker is a condition that a rule depends on.
type marker struct {
	rule string
	// breaking is the value of the condition that disables the rule.
	breaking bool
	// start and end are the condition's offsets in the file.
	start, end int
}

func findMarkers(root string) (sources []source, err error) {
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil || !bytes.Contains(text, []byte(markerPrefix)) {
			return err
		}
		source, err := parseSource(path, text)
		sources = append(sources, source)
		return err
	})
	return sources, err
}

func parseSource(path string, text []byte) (source, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, text, parser.ParseComments)
	if err != nil {
		return source{}, err
	}
	found := source{path: path, pkg: file.Name.Name, text: text}
	conditions := conditionsByLine(files, file)
	for _, group := range file.Comments {
		below := conditions[files.Position(group.End()).Line+1]
		for _, comment := range group.List {
			rest, isMarker := strings.CutPrefix(comment.Text, markerPrefix)
			if !isMarker {
				continue
			}
			value, rule, _ := strings.Cut(rest, " ")
			if len(below) == 0 || (value != "true" && value != "false") {
				return source{}, fmt.Errorf("%s: want true or false, a name, and a condition on the next line",
					files.Position(comment.Pos()))
			}
			for _, condition := range below {
				found.markers = append(found.markers, marker{
					rule:     rule,
					breaking: value == "true",
					start:    files.Position(condition.Pos()).Offset,
					end:      files.Position(condition.End()).Offset,
				})
			}
		}
	}
	return found, nil
}

// conditionsByLine finds the conditions of the outermost statement that starts on each line.
func conditionsByLine(files *token.FileSet, file *ast.File) map[int][]ast.Expr {
	byLine := map[int][]ast.Expr{}
	for node := range ast.Preorder(file) {
		line := files.Position(node.Pos()).Line
		if len(byLine[line]) == 0 {
			byLine[line] = conditionsOf(node)
		}
	}
	return byLine
}

func conditionsOf(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.IfStmt:
		return []ast.Expr{node.Cond}
	case *ast.ForStmt:
		if node.Cond != nil {
			return []ast.Expr{node.Cond}
		}
	case *ast.CaseClause:
		return node.List
	case *ast.AssignStmt:
		return node.Rhs[:1]
	case *ast.ReturnStmt:
		return node.Results[:min(1, len(node.Results))]
	}
	return nil
}
