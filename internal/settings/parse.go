package settings

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day         = 24 * time.Hour
	longestTime = 100 * 365 * day
)

var timeUnits = map[string]time.Duration{
	"ms": time.Millisecond,
	"s":  time.Second,
	"m":  time.Minute,
	"h":  time.Hour,
	"d":  day,
	"w":  7 * day,
}

var timePart = regexp.MustCompile(`^(\d+(?:\.\d+)?)(ms|s|m|h|d|w)`)

// ParseDuration reads a length of time such as "0", "90m", "24h", "30d" or "1w2d".
func ParseDuration(text string) (time.Duration, error) {
	rest := strings.TrimSpace(text)
	if rest == "0" {
		return 0, nil
	}
	var total float64
	for {
		part := timePart.FindStringSubmatch(rest)
		if part == nil {
			return 0, fmt.Errorf("%q is not a length of time; use one such as 0, 90m, 24h or 30d", text)
		}
		count, _ := strconv.ParseFloat(part[1], 64) // The pattern admits only numbers.
		total += count * float64(timeUnits[part[2]])
		if total > float64(longestTime) {
			return 0, fmt.Errorf("%q is over the limit of 100 years; use a shorter time", text)
		}
		rest = rest[len(part[0]):]
		if rest == "" {
			return time.Duration(total), nil
		}
	}
}

// ParseBool reads a boolean as git does.
func ParseBool(text string) (value, valid bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off", "":
		return false, true
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		return false, false
	}
	return number != 0, true
}

// SplitPatterns accepts several patterns in one value. A comma is legal in a
// branch's name, so a value with commas counts both whole and in parts.
func SplitPatterns(values []string) []string {
	var patterns []string
	for word := range strings.FieldsSeq(strings.Join(values, " ")) {
		patterns = append(patterns, word)
		if strings.Contains(word, ",") {
			patterns = append(patterns, strings.FieldsFunc(word, func(c rune) bool { return c == ',' })...)
		}
	}
	return patterns
}

// CheckPatterns refuses a pattern that could match nothing because it is malformed.
func CheckPatterns(patterns []string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q is not a valid pattern; close its bracket, or remove it", pattern)
		}
	}
	return nil
}
