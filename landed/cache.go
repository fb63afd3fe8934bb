package landed

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"os"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// cache is what Screen remembers. One that is damaged or absent costs only time.
type cache struct {
	Base       string
	Shortfalls []shortfall
}

func cachePath(repo *git.Repo) string { return repo.StateDir("cache", "shortfalls") }

// seal ties data to this very program, since another may judge differently.
func seal(data []byte) []byte {
	var stamp []byte
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			stamp = fmt.Append(nil, info.Size(), info.ModTime().UnixNano())
		}
	}
	return binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE(stamp), crc32.IEEETable, data))
}

func loadCache(repo *git.Repo) cache {
	var c cache
	data, _ := os.ReadFile(cachePath(repo))
	if len(data) < crc32.Size || !bytes.Equal(data[:crc32.Size], seal(data[crc32.Size:])) ||
		gob.NewDecoder(bytes.NewReader(data[crc32.Size:])).Decode(&c) != nil {
		return cache{}
	}
	return c
}

func (c cache) save(repo *git.Repo, earlier cache) {
	sameTips := slices.EqualFunc(c.Shortfalls, earlier.Shortfalls, func(a, b shortfall) bool { return a.Tip == b.Tip })
	if sameTips && (c.Base == earlier.Base || len(c.Shortfalls) == 0) {
		return
	}
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(c) == nil {
		_ = files.Write(cachePath(repo), append(seal(data.Bytes()), data.Bytes()...), 0o644) // the next call is then slower
	}
}
