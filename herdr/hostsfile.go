package herdr

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxHostsFile = 1 << 20

// hostsDocument is a hosts file as it was written.
type hostsDocument struct {
	file  HostsFile
	text  []byte
	top   object
	hosts object
}

func (f HostsFile) read() (hostsDocument, error) {
	doc := hostsDocument{file: f}
	var err error
	doc.text, err = readText(string(f))
	if err != nil {
		return doc, errorf(ErrHostsFile, "%s: %v", f, err)
	}
	if len(bytes.TrimSpace(doc.text)) == 0 {
		return doc, nil
	}
	if !utf8.Valid(doc.text) {
		return doc, doc.errorAt(bytes.IndexRune(doc.text, utf8.RuneError), "not UTF-8")
	}
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(doc.text, new(json.RawMessage))); ok {
		return doc, doc.errorAt(int(bad.Offset)-1, "%v", bad)
	}
	doc.top, err = parseObject(doc.text)
	if err != nil {
		return doc, doc.errorAt(0, `%v; the file must be {"hosts": {…}}`, err)
	}
	i := doc.top.index("hosts")
	if i < 0 || string(doc.top[i].value) == "null" {
		return doc, nil
	}
	doc.hosts, err = parseObject(doc.top[i].value)
	if err != nil {
		return doc, doc.errorAt(doc.top[i].offset, `"hosts": %v`, err)
	}
	for j := range doc.hosts {
		doc.hosts[j].offset += doc.top[i].offset
	}
	return doc, nil
}

// readText takes a byte order mark for what it says: Windows saves UTF-16 too.
func readText(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeDir) != 0 {
		return nil, errors.New("not a file") // opening a pipe would block
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxHostsFile+1))
	if len(text) > maxHostsFile {
		return nil, fmt.Errorf("larger than %d MiB, so not a hosts file", maxHostsFile>>20)
	}
	return text, err
}

func (d hostsDocument) errorAt(offset int, format string, args ...any) error {
	before := d.text[:max(offset, 0)]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return errorf(ErrHostsFile, "%s:%d:%d: %s; correct the file there",
		d.file, line, column, fmt.Sprintf(format, args...))
}

// edit changes the hosts under a lock, so that two edits at once both count.
func (f HostsFile) edit(ctx context.Context, change func(hosts object) (object, error)) error {
	path := string(f)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link into someone's dotfiles stays a link
	} else if target, err := os.Readlink(path); err == nil {
		return errorf(ErrHostsFile, "%s is a link to %s, which is missing; make that file, or remove the link",
			f, target)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return errorf(ErrHostsFile, "make the folder of %s: %v", f, err)
	}
	ctx, cancel := context.WithTimeout(ctx, defaultTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return errorf(ErrHostsFile, "lock %s: %v", f, err)
	}
	defer lock.Close()

	doc, err := f.read()
	if err != nil {
		return err
	}
	hosts, err := change(doc.hosts)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	err = json.Indent(&text, doc.top.with("hosts", hosts.encode()).encode(), "", "  ")
	if text.Len() >= maxHostsFile {
		err = fmt.Errorf("it would be larger than %d MiB; shorten it by hand", maxHostsFile>>20)
	}
	if err == nil {
		err = replaceFile(path, append(text.Bytes(), '\n'))
	}
	if err != nil {
		return errorf(ErrHostsFile, "write %s: %v", f, err)
	}
	return nil
}

func replaceFile(path string, content []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if old, statErr := os.Stat(path); statErr == nil {
		err = temp.Chmod(old.Mode().Perm())
	}
	_, writeErr := temp.Write(content)
	if err := errors.Join(err, writeErr, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
