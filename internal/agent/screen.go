package agent

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Class is what an agent's screen shows.
type Class string

// The classes, in the order in which they are tested.
const (
	ExitQuestion Class = "exit-question"
	Dialog       Class = "dialog"
	Working      Class = "working"
	// Unrecognised has no input box, and is no known dialog.
	Unrecognised Class = "unrecognised"
	Unsent       Class = "unsent"
	UsageLimit   Class = "usage-limit"
	Idle         Class = "idle"
)

// Screen is one reading of an agent's terminal.
type Screen struct {
	Class  Class
	HasBox bool
	// Typed is the text in the input box, whatever the class.
	Typed string
}

// TakesText reports whether a paste and Enter would send just that paste. A
// working agent queues it.
func (s Screen) TakesText() bool {
	return s.HasBox && s.Typed == "" && s.Class != Dialog && s.Class != ExitQuestion
}

// ScreenRules says how to read an agent's screen. One match decides a class.
type ScreenRules struct {
	// Box starts the first row between the last two rules across the screen.
	Box          string `json:"box"`
	ExitQuestion []Rule `json:"exitQuestion"`
	Dialog       []Rule `json:"dialog"`
	Working      []Rule `json:"working"`
	UsageLimit   []Rule `json:"usageLimit"`
}

// Rule is a pattern, and the region of the screen that it looks at. Past
// messages can quote anything, so regions are small.
type Rule struct {
	region  string
	pattern *regexp.Regexp
}

// aboveRows is how many rows over the box count as next to it.
const aboveRows = 6

// regions holds the text of each region, without blank rows.
var regions = map[string]func(layout) []string{
	"title":  func(l layout) []string { return []string{l.title} },
	"last":   func(l layout) []string { return tail(l.all, 1) },
	"footer": func(l layout) []string { return l.footer },
	"above":  func(l layout) []string { return tail(l.history, aboveRows) },
	// The newest entry: the last row over the box that is not indented, and the rest.
	"entry": func(l layout) []string {
		for i, line := range slices.Backward(l.history) {
			if !indented(line) {
				return l.history[i:]
			}
		}
		return nil
	},
	"boxless": func(l layout) []string {
		if l.box != nil {
			return nil
		}
		return l.all
	},
}

// UnmarshalJSON reads {"in": REGION, "match": REGEXP}.
func (r *Rule) UnmarshalJSON(data []byte) error {
	var rule struct{ In, Match string }
	if err := json.Unmarshal(data, &rule); err != nil {
		return err
	}
	if regions[rule.In] == nil || rule.Match == "" {
		return fmt.Errorf(`the rule %s needs a "match", and an "in" of title, last, footer, above, entry or boxless`, data)
	}
	pattern, err := regexp.Compile(rule.Match)
	*r = Rule{rule.In, pattern}
	return err
}

// Read classifies a screen, given with its styles, and the terminal's title.
func (p *Profile) Read(styled, title string) Screen {
	l := newLayout(parseRows(styled), p.Screen.Box, title)
	screen := Screen{HasBox: l.box != nil, Typed: typedText(l.box)}
	switch {
	case l.matches(p.Screen.ExitQuestion):
		screen.Class = ExitQuestion
	case l.matches(p.Screen.Dialog):
		screen.Class = Dialog
	case l.matches(p.Screen.Working):
		screen.Class = Working
	case !screen.HasBox:
		screen.Class = Unrecognised
	case screen.Typed != "":
		screen.Class = Unsent
	case l.matches(p.Screen.UsageLimit):
		screen.Class = UsageLimit
	default:
		screen.Class = Idle
	}
	return screen
}

// layout is a screen cut at its input box.
type layout struct {
	title                string
	all, history, footer []string
	box                  []row // without its marker; nil when there is no box
}

var ruleAcross = regexp.MustCompile(`^─{8,}(.*─)?$`)

func newLayout(rows []row, marker, title string) layout {
	l := layout{title: title, all: lines(rows)}
	var rules []int
	for i, r := range rows {
		if ruleAcross.MatchString(r.String()) {
			rules = append(rules, i)
		}
	}
	if marker == "" || len(rules) < 2 {
		return l
	}
	top, bottom := rules[len(rules)-2], rules[len(rules)-1]
	first, footer := rows[top+1], lines(rows[bottom+1:])
	// A row's trailing blanks may have been trimmed, the marker's among them.
	marked := strings.HasPrefix(first.String(), marker) || first.String() == strings.TrimSpace(marker)
	// A row under the box that is not indented is another program's: the box is stale.
	if !marked || slices.ContainsFunc(footer, func(line string) bool { return !indented(line) }) {
		return l
	}
	l.history, l.footer = lines(rows[:top]), footer
	l.box = append([]row{first[min(len(first), len([]rune(marker))):]}, rows[top+2:bottom]...)
	return l
}

func (l layout) matches(rules []Rule) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool {
		return r.pattern.MatchString(strings.Join(regions[r.region](l), "\n"))
	})
}

// typedText leaves out suggestions, which are faint but for the one letter
// that lies under the cursor.
func typedText(box []row) string {
	var typed []row
	for _, r := range box {
		var kept row
		for i, c := range r {
			underCursor := c.reversed && i+1 < len(r) && r[i+1].faint
			if !c.faint && !underCursor {
				kept = append(kept, c)
			}
		}
		typed = append(typed, kept)
	}
	return strings.TrimSpace(strings.Join(lines(typed), "\n"))
}

func indented(line string) bool { return strings.HasPrefix(line, " ") }

func tail(lines []string, n int) []string { return lines[max(0, len(lines)-n):] }
