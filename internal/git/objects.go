package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// Object describes a stored object. The zero Object is a missing one.
type Object struct {
	ID   string
	Type string
	Size int64
	Data []byte // set by Read, unless the object is over the limit
}

// Missing reports that git does not have the object, or cannot read it.
func (o Object) Missing() bool { return o.ID == "" }

// ObjectReader reads many objects through one git process. It is not safe for
// concurrent use.
type ObjectReader struct {
	repo   *Repo
	ctx    context.Context
	spec   *Cmd
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
	deaths int
}

// maxDeaths bounds the restarts of a git that dies on an object it cannot read.
const maxDeaths = 100

// Objects returns a reader, which starts git on first use. Close it.
func (r *Repo) Objects(ctx context.Context) *ObjectReader {
	return &ObjectReader{repo: r, ctx: ctx}
}

// Info returns the ID, type and size of each name, in order.
func (o *ObjectReader) Info(names ...string) ([]Object, error) { return o.ask("info", names) }

// Contents returns objects with their data. The caller knows that they are small.
func (o *ObjectReader) Contents(names ...string) ([]Object, error) { return o.ask("contents", names) }

// Read is Contents for objects of unknown size: one over limit is never loaded.
func (o *ObjectReader) Read(limit int64, names ...string) ([]Object, error) {
	objects, err := o.Info(names...)
	if err != nil {
		return nil, err
	}
	var ids []string
	var places []int
	for i, object := range objects {
		if !object.Missing() && object.Size <= limit {
			ids = append(ids, object.ID)
			places = append(places, i)
		}
	}
	loaded, err := o.Contents(ids...)
	for i, object := range loaded {
		objects[places[i]] = object
	}
	return objects, err
}

func (o *ObjectReader) ask(verb string, names []string) ([]Object, error) {
	objects := make([]Object, 0, len(names))
	for len(objects) < len(names) {
		if err := o.start(); err != nil {
			return nil, err
		}
		var err error
		objects, err = o.exchange(verb, names, objects)
		if err == nil {
			break
		}
		// Git 2.39 exits on an object that a partial clone lacks; later ones say "missing".
		if failure := o.stop(); failure != nil {
			err = failure
		}
		o.deaths++
		if !errors.Is(err, errNotFetched) || o.deaths > maxDeaths {
			return nil, err
		}
		objects = append(objects, Object{})
	}
	return objects, nil
}

// exchange asks for the names that have no answer yet, and appends the answers.
func (o *ObjectReader) exchange(verb string, names []string, objects []Object) ([]Object, error) {
	var request bytes.Buffer
	for _, name := range names[len(objects):] {
		request.WriteString(verb + " " + name + "\x00")
	}
	request.WriteString("flush\x00")
	// With --buffer git answers nothing before the flush, so this write cannot deadlock.
	if _, err := o.in.Write(request.Bytes()); err != nil {
		return objects, err
	}
	for _, name := range names[len(objects):] {
		object, err := readObject(o.out, name, verb == "contents")
		if err != nil {
			return objects, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func readObject(out *bufio.Reader, name string, withData bool) (Object, error) {
	header, err := out.ReadString('\n')
	// Git echoes a missing name as it is, line breaks and all.
	missing := name + " missing\n"
	for err == nil && header != missing && strings.HasPrefix(missing, header) {
		var more string
		more, err = out.ReadString('\n')
		header += more
	}
	if err != nil || header == missing {
		return Object{}, err
	}
	id, rest, _ := strings.Cut(header[:len(header)-1], " ")
	kind, digits, _ := strings.Cut(rest, " ")
	if kind == "submodule" {
		return Object{}, nil
	}
	size, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || size < 0 || !IsID(id) {
		return Object{}, fmt.Errorf("git cat-file: unexpected answer %q", header)
	}
	object := Object{ID: id, Type: kind, Size: size}
	if !withData {
		return object, nil
	}
	if size > 1<<30 {
		return Object{}, fmt.Errorf("object %s is too large to load", id)
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(out, data)
	object.Data = data[:size]
	return object, err
}

func (o *ObjectReader) start() error {
	if o.cmd != nil {
		return nil
	}
	if o.deaths > maxDeaths {
		return errors.New("git cat-file: too many objects are missing or unreadable")
	}
	o.stderr.Reset()
	o.spec = o.repo.Git("cat-file", "--batch-command", "--buffer", "-z")
	cmd := o.spec.build(o.ctx, &o.stderr)
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return o.spec.failure(o.ctx, err, &o.stderr)
	}
	o.cmd = cmd
	o.in = in
	o.out = bufio.NewReaderSize(out, 1<<16)
	return nil
}

func (o *ObjectReader) stop() error {
	if o.cmd == nil {
		return nil
	}
	o.in.Close()
	_, _ = io.Copy(io.Discard, o.out) // lets git finish a write that we gave up on
	err := o.cmd.Wait()
	o.cmd = nil
	return o.spec.failure(o.ctx, err, &o.stderr)
}

// Close ends the git process.
func (o *ObjectReader) Close() { _ = o.stop() }
