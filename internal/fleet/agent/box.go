package agent

import (
	"regexp"
	"slices"
	"strings"
)

// layout is a screen cut at its input box.
type layout struct {
	title                string
	all, history, footer []string
	box                  []row // without its marker; nil when there is no box
}

func newLayout(rows []row, rules ScreenRules, title string) layout {
	l := layout{title: title, all: lines(rows)}
	if rules.Box == "" {
		return l
	}
	above, box, below := cutAtRules(rows)
	if rules.Shaded && !marked(box, rules.Box) {
		above, box, below = cutAtShade(rows, rules.Box)
	}
	footer := slices.DeleteFunc(lines(below), isLowerEdge)
	// A row under the box that is not indented is another program's: the box is stale.
	if !marked(box, rules.Box) || slices.ContainsFunc(footer, func(line string) bool { return !indented(line) }) {
		return l
	}
	l.history = lines(above)
	l.footer = footer
	l.box = append([]row{box[0][min(len(box[0]), len([]rune(rules.Box))):]}, box[1:]...)
	return l
}

// marked allows for a row whose trailing blanks were trimmed, the marker's among them.
func marked(box []row, marker string) bool {
	return len(box) > 0 && (strings.HasPrefix(box[0].String(), marker) || box[0].String() == strings.TrimSpace(marker))
}

var ruleAcross = regexp.MustCompile(`^─{8,}(.*─)?$`)

func cutAtRules(rows []row) (above, box, below []row) {
	top := -1
	bottom := -1
	for i, r := range rows {
		if ruleAcross.MatchString(r.String()) {
			top = bottom
			bottom = i
		}
	}
	if top < 0 {
		return nil, nil, nil
	}
	return rows[:top], rows[top+1 : bottom], rows[bottom+1:]
}

// cutAtShade finds Gemini's box, and the one that Codex draws once a terminal has told it its
// colours. Past messages and menus can be shaded too.
func cutAtShade(rows []row, marker string) (above, box, below []row) {
	shaded := func(r row) bool { return len(r) > 0 && r[0].shaded }
	end := len(rows)
	for end > 0 && !shaded(rows[end-1]) {
		end--
	}
	// A marker further down is a menu's, and what is shaded is a past message.
	if below := strings.Join(lines(rows[end:]), "\n"); below == "" || strings.Contains(below, marker) {
		return nil, nil, nil
	}
	for top := end - 1; top >= 0 && (shaded(rows[top]) || len(rows[top]) == 0); top-- {
		box = slices.Insert(box, 0, withoutSparkles(rows[top]))
		if marked(box, marker) {
			for top > 0 && shaded(rows[top-1]) && withoutSparkles(rows[top-1]).String() == "" {
				top--
			}
			return rows[:top], box, rows[end:]
		}
	}
	return nil, nil, nil
}

// withoutSparkles blanks the coloured braille dots that drift over an empty box.
func withoutSparkles(r row) row {
	r = slices.Clone(r)
	for i, c := range r {
		if c.coloured && c.text >= "\u2800" && c.text <= "\u28ff" {
			r[i].text = " "
		}
	}
	return r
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

// isLowerEdge reports the row of half blocks with which Gemini ends its box in a terminal that has true colour.
func isLowerEdge(line string) bool { return strings.Trim(line, "▀") == "" }

func indented(line string) bool { return strings.HasPrefix(line, " ") }

func tail(lines []string, n int) []string { return lines[max(0, len(lines)-n):] }
