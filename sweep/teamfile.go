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

// teamFileFaults finds what a sweep need not repeat each time: the keys that the base's
// team file has in vain, and the patterns that only the main checkout's copy has so far.
func (s *Sweeper) teamFileFaults(ctx context.Context, base git.Base, inForce []string) ([]error, error) {
	committed, err := s.repo.CommittedConfig(ctx, base.ID, teamConfig)
	if err != nil {
		return nil, err
	}
	var faults []error
	for _, fault := range settings.CheckTeamFile(committed) {
		if !meansProtect(fault.Key) { // each sweep names those
			faults = append(faults, fmt.Errorf("%s:%s: %s", base.Name(), teamConfig, fault.Detail))
		}
	}

	path := filepath.Join(s.repo.Root, teamConfig)
	text, err := files.ReadText(path)
	if err != nil {
		return faults, files.IgnoreMissing(err)
	}
	onDisk, err := s.repo.ConfigIn(ctx, text)
	if err != nil {
		return append(faults, fmt.Errorf("%s cannot be read: %w", path, err)), nil
	}
	for _, pattern := range settings.SplitPatterns(onDisk.All(settings.Protect.Key)) {
		if !slices.Contains(inForce, strings.TrimPrefix(pattern, git.Heads)) {
			faults = append(faults, fmt.Errorf("%s: %s is not protected until that line is in %s; commit and push it",
				path, pattern, base.Name()))
		}
	}
	return faults, nil
}
