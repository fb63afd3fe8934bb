package transcript

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
)

// A chunk is small enough to be searched while the read has it in the processor's cache.
const chunkBytes = 128 << 10

var chunks = sync.Pool{New: func() any { return new([chunkBytes]byte) }}

// Decoding a line takes several times its size, so one reader at a time may hold a long one.
const longLineBytes = 2 << 20

var longLineSlot = make(chan struct{}, 1)

// readBlocks calls visit with runs of whole lines until it returns false. A block is
// valid only during the call. Lines above maxLineBytes are dropped and counted.
func readBlocks(ctx context.Context, r io.Reader, visit func(block []byte) bool) (oversized int, err error) {
	chunk := chunks.Get().(*[chunkBytes]byte)
	defer chunks.Put(chunk)
	buf := chunk[:]
	held := 0         // bytes of an unfinished line at the start of buf
	dropping := false // inside an oversized line
	for ctx.Err() == nil {
		n, err := r.Read(buf[held:min(len(buf), held+chunkBytes)])
		data := buf[:held+n]
		if dropping {
			var ended bool
			_, data, ended = bytes.Cut(data, newline)
			dropping = !ended
		}
		if errors.Is(err, io.EOF) {
			visit(data)
			return oversized, nil
		}
		if err != nil {
			return oversized, err
		}
		if last := lastNewline(data[held:]); last >= 0 {
			end := held + last + 1
			if !visit(data[:end]) {
				return oversized, nil
			}
			data = data[end:]
		}
		held = len(data)
		switch {
		case held > maxLineBytes:
			held = 0
			dropping = true
			oversized++
		case held == len(buf):
			if held == longLineBytes {
				select {
				case longLineSlot <- struct{}{}:
					defer func() { <-longLineSlot }() // the buffer passes this size once
				case <-ctx.Done():
				}
			}
			buf = make([]byte, min(4*len(buf), maxLineBytes+1))
			copy(buf, data)
		case held > 0 && &data[0] != &buf[0]:
			copy(buf, data)
		}
	}
	return oversized, ctx.Err()
}

var newline = []byte{'\n'}

// lastNewline first asks IndexByte, which is many times faster than
// LastIndexByte at crossing a chunk from the middle of a long line.
func lastNewline(data []byte) int {
	if bytes.IndexByte(data, '\n') < 0 {
		return -1
	}
	return bytes.LastIndexByte(data, '\n')
}
