package sweep

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// addTeamFile reads a committed .shepherdconfig. A line that has no effect there
// may have been meant to protect, so it is named, and what it names is kept.
func (p *protectSettings) addTeamFile(source string, config *git.Config) error {
	for _, fault := range settings.CheckTeamFile(config) {
		switch {
		case meansProtect(fault.Key): // addKeys names those
		case settings.IsKey(fault.Key):
			// A real setting is only misplaced, unless it names a branch, as "keep = stable" does.
			p.misplaced = append(p.misplaced, fmt.Errorf("%s: %s", source, fault.Detail))
			p.guessNames(source, fault.Key+" protects nothing", settings.SplitPatterns(config.All(fault.Key)))
		default:
			p.warn(source, "%s", fault.Detail)
			p.patterns = append(p.patterns, namesIn(config, fault.Key)...)
		}
	}
	for line := range strings.Lines(config.Text()) {
		setting, comment, _ := strings.Cut(line, ";")
		key, _, hasValue := strings.Cut(setting, "=")
		if hasValue && !strings.Contains(setting, "#") && meansProtect(strings.ToLower(strings.TrimSpace(key))) {
			p.guessNames(source, "a semicolon starts a comment", strings.Fields(strings.ReplaceAll(comment, ";", " ")))
		}
	}
	return p.addKeys(source, config, config.Keys())
}

// uncommittedPatterns names the patterns that only the main checkout's copy of the team's file has so far.
func (s *Sweeper) uncommittedPatterns(ctx context.Context, base git.Base, inForce []string) ([]error, error) {
	path := filepath.Join(s.repo.Root, teamConfig)
	text, err := files.ReadText(path)
	if err != nil {
		return nil, files.IgnoreMissing(err)
	}
	onDisk, err := s.repo.ConfigIn(ctx, text)
	if err != nil {
		return []error{fmt.Errorf("%s cannot be read: %w", path, err)}, nil
	}
	var faults []error
	for _, pattern := range settings.SplitPatterns(onDisk.All(settings.Protect.Key)) {
		if !slices.Contains(inForce, strings.TrimPrefix(pattern, git.Heads)) {
			faults = append(faults, fmt.Errorf("%s: %s is not protected until that line is in %s; commit and push it",
				path, pattern, base.Name()))
		}
	}
	return faults, nil
}
