package transcript

import (
	"encoding/binary"
	"math/bits"
)

// needle is a byte string in which some bits do not matter. That is enough to
// cover every case of a word in one pass, at the price of a few false matches.
type needle struct {
	want []byte // with the ignored bits set
	free []byte // the ignored bits
}

// add appends one position that matches any of spellings, which have one length.
func (n *needle) add(spellings ...string) {
	for i := range len(spellings[0]) {
		var free byte
		for _, s := range spellings[1:] {
			free |= s[i] ^ spellings[0][i]
		}
		n.want, n.free = append(n.want, spellings[0][i]|free), append(n.free, free)
	}
}

// index returns the first place in data where n matches, or -1. It is the inner loop
// of a search: it tries 16 places at a time on three of n's bytes, in plain integers.
func (n needle) index(data []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	mid, last := len(n.want)/2, len(n.want)-1
	want0, free0 := ones*uint64(n.want[0]), ones*uint64(n.free[0])
	want1, free1 := ones*uint64(n.want[mid]), ones*uint64(n.free[mid])
	want2, free2 := ones*uint64(n.want[last]), ones*uint64(n.free[last])
	load := binary.LittleEndian.Uint64
	i := 0
	for ; i+last+16 <= len(data); i += 16 {
		a, b, c := data[i:i+16:i+16], data[i+mid:i+mid+16:i+mid+16], data[i+last:i+last+16:i+last+16]
		// A zero byte marks a place where all three agree.
		low := (load(a) | free0 ^ want0) | (load(b) | free1 ^ want1) | (load(c) | free2 ^ want2)
		high := (load(a[8:]) | free0 ^ want0) | (load(b[8:]) | free1 ^ want1) | (load(c[8:]) | free2 ^ want2)
		low, high = (low-ones)&^low&highs, (high-ones)&^high&highs
		if low|high == 0 {
			continue
		}
		for marks := low>>7 | high>>6; marks != 0; marks &= marks - 1 {
			if n.at(data[i+markedPlace(marks):]) {
				return i + n.slowIndex(data[i:])
			}
		}
	}
	if found := n.slowIndex(data[i:]); found >= 0 {
		return i + found
	}
	return -1
}

// markedPlace decodes the lowest mark: bit 0 of byte k is place k, and bit 1 is place k+8.
func markedPlace(marks uint64) int {
	bit := bits.TrailingZeros64(marks)
	return bit/8 + bit%8*8
}

func (n needle) slowIndex(data []byte) int {
	for i := 0; i+len(n.want) <= len(data); i++ {
		if n.at(data[i:]) {
			return i
		}
	}
	return -1
}

func (n needle) at(data []byte) bool {
	for i, want := range n.want {
		if data[i]|n.free[i] != want {
			return false
		}
	}
	return true
}
