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
	return s.HasBox && s.Typed == "" && !s.Asks()
}

// Asks reports that the agent waits for an answer.
func (s Screen) Asks() bool { return s.Class == Dialog || s.Class == ExitQuestion }

// ScreenRules says how to read an agent's screen. One match decides a class.
type ScreenRules struct {
	// Box starts the first row between the last two rules across the screen.
	Box string `json:"box"`
	// Shaded says that the box may have a background in place of rules.
	Shaded bool `json:"shaded"`
	// Placeholder is what an empty box shows, if the agent does not draw that faint.
	Placeholder string `json:"placeholder"`
	// Loading matches a screen whose box is drawn before the agent is ready. It counts as having no box.
	Loading []Rule `json:"loading"`
	// Resumed matches once a resumed conversation shows, for an agent that takes messages before it has loaded it.
	Resumed      []Rule `json:"resumed"`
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
	"title":   func(l layout) []string { return []string{l.title} },
	"last":    func(l layout) []string { return tail(l.all, 1) },
	"footer":  func(l layout) []string { return l.footer },
	"history": func(l layout) []string { return l.history },
	"above":   func(l layout) []string { return tail(l.history, aboveRows) },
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
		return fmt.Errorf(
			`the rule %s needs a "match", and an "in" of title, last, footer, history, above, entry or boxless`,
			data)
	}
	pattern, err := regexp.Compile(rule.Match)
	*r = Rule{region: rule.In, pattern: pattern}
	return err
}

// Read classifies a screen, given with its styles, and the terminal's title.
func (p *Profile) Read(styled, title string) Screen {
	l := newLayout(parseRows(styled), p.Screen, title)
	if l.matches(p.Screen.Loading) {
		return Screen{Class: Unrecognised}
	}
	screen := Screen{HasBox: l.box != nil, Typed: typedText(l.box)}
	if screen.Typed == p.Screen.Placeholder {
		screen.Typed = ""
	}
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

// ShowsConversation reports whether the screen of an agent that was resumed shows that it has its conversation.
func (p *Profile) ShowsConversation(styled string) bool {
	return newLayout(parseRows(styled), p.Screen, "").matches(p.Screen.Resumed)
}

func (l layout) matches(rules []Rule) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool {
		return r.pattern.MatchString(strings.Join(regions[r.region](l), "\n"))
	})
}
