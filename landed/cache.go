package landed

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// Bounds on the cache.
const (
	maxFactsSize    = 64 << 20
	maxVerdictsSize = 16 << 20
	// maxVerdictFiles is how many values of the bases keep their verdicts.
	maxVerdictFiles = 12
	// cachePeriod is how often the cache starts again, which drops the facts about deleted branches.
	cachePeriod = 30 * 24 * time.Hour
)

const factsFile = "facts"

// cache is a folder with two kinds of file. One for each value of a base holds
// its verdicts. The other holds the facts that were read from git, so that a
// base that has moved costs only the reading of its new commits.
//
// When a base moves, a verdict either stands as it is (outlast.go), or the ordinary
// judge runs again on the facts. None is ever adjusted.
//
// Each file is replaced in one step and starts with a checksum. A file that
// cannot be read, verified or written costs only time.
type cache struct {
	dir string
	// seal is where each checksum starts, so that a file written under another seal fails it.
	seal uint32
}

// openCache returns nil if it cannot tell whether the files are still valid.
func openCache(repo *git.Repo) *cache {
	// Another program may judge differently, and a clone that was deepened has other verdicts.
	path, err := os.Executable()
	if err != nil {
		return nil
	}
	program, err := os.Stat(path)
	if err != nil {
		return nil
	}
	shallow, err := repo.Shallow()
	if err != nil {
		return nil
	}
	period := time.Now().Truncate(cachePeriod).Unix()
	stamp := fmt.Appendln(nil, program.Size(), program.ModTime().UnixNano(), repo.CommonDir, shallow, period)
	return &cache{dir: repo.StateDir("cache", "landed"), seal: crc32.ChecksumIEEE(stamp)}
}

func (c *cache) loadFacts() *history.Facts {
	facts, err := history.Decode(bytes.NewReader(c.read(factsFile, maxFactsSize)))
	if err != nil {
		return history.NewFacts()
	}
	return facts
}

func (c *cache) saveFacts(facts *history.Facts) {
	var data bytes.Buffer
	if facts.Encode(&data) == nil {
		c.write(factsFile, data.Bytes(), maxFactsSize)
	}
}

func (c *cache) loadVerdicts(base string) records {
	var stored []*record
	if gob.NewDecoder(bytes.NewReader(c.read(base, maxVerdictsSize))).Decode(&stored) != nil {
		return records{}
	}
	judged := make(records, len(stored))
	for _, r := range stored {
		judged[r.Result.Tip] = r
	}
	return judged
}

func (c *cache) saveVerdicts(base string, judged records) {
	var stored []*record
	for _, r := range judged {
		//safety:true a provisional verdict is not cached
		if !r.provisional {
			stored = append(stored, r)
		}
	}
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(stored) == nil {
		c.write(base, data.Bytes(), maxVerdictsSize)
	}
	c.removeOldVerdicts()
}

func (c *cache) hasVerdicts(base string) bool { return files.Exists(filepath.Join(c.dir, base)) }

// verdictFiles also lists what an interrupted write left behind, so that it is removed in time.
func (c *cache) verdictFiles() []os.FileInfo {
	entries, _ := os.ReadDir(c.dir)
	var found []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != factsFile {
			found = append(found, info)
		}
	}
	return found
}

func (c *cache) removeOldVerdicts() {
	found := c.verdictFiles()
	slices.SortFunc(found, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range found[min(len(found), maxVerdictFiles):] {
		_ = os.Remove(filepath.Join(c.dir, old.Name()))
	}
}

// read returns nil unless the file is intact, and was written under this seal and name.
func (c *cache) read(name string, maxSize int) []byte {
	path := filepath.Join(c.dir, name)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > int64(crc32.Size+maxSize) {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil || len(content) < crc32.Size {
		return nil
	}
	data := content[crc32.Size:]
	//safety:false a damaged or foreign cache is ignored
	if !bytes.Equal(content[:crc32.Size], c.checksum(name, data)) {
		return nil
	}
	return data
}

// write removes a file that has outgrown its bound, so that it starts again.
func (c *cache) write(name string, data []byte, maxSize int) {
	path := filepath.Join(c.dir, name)
	if len(data) > maxSize {
		_ = os.Remove(path)
		return
	}
	_ = files.Write(path, append(c.checksum(name, data), data...), 0o644)
}

func (c *cache) checksum(name string, data []byte) []byte {
	sum := crc32.Update(c.seal, crc32.IEEETable, []byte(name))
	return binary.BigEndian.AppendUint32(nil, crc32.Update(sum, crc32.IEEETable, data))
}
