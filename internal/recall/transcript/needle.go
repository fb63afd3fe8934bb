package transcript

import "encoding/binary"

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
		n.want = append(n.want, spellings[0][i]|free)
		n.free = append(n.free, free)
	}
}

// stride is how many places skip rules out at a time.
const stride = 32

// index returns the first place in data where n matches, or -1.
func (n needle) index(data []byte) int {
	places := len(data) - len(n.want) + 1
	for i := 0; i < places; {
		i += n.skip(data[i:])
		for end := min(i+stride, places); i < end; i++ {
			if n.at(data[i:]) {
				return i
			}
		}
	}
	return -1
}

// skip returns how many places at the start of data fail on n's first, middle or
// last byte. It is the inner loop of a search, so it tries eight places in each
// integer, and calls nothing: a call would push its constants out of the registers.
func (n needle) skip(data []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	mid := len(n.want) / 2
	last := len(n.want) - 1
	free := ones * uint64(n.free[0]|n.free[mid]|n.free[last])
	wantFirst := ones * uint64(n.want[0])
	wantMid := ones * uint64(n.want[mid])
	wantLast := ones * uint64(n.want[last])
	// zeros has a high bit set if all three bytes agree at one of eight places.
	zeros := func(a, b, c []byte) uint64 {
		differ := (binary.LittleEndian.Uint64(a) ^ wantFirst) |
			(binary.LittleEndian.Uint64(b) ^ wantMid) |
			(binary.LittleEndian.Uint64(c) ^ wantLast)
		differ &^= free
		return (differ - ones) &^ differ
	}
	i := 0
	for ; i+last+stride <= len(data); i += stride {
		a := (*[stride]byte)(data[i : i+stride])
		b := (*[stride]byte)(data[i+mid : i+mid+stride])
		c := (*[stride]byte)(data[i+last : i+last+stride])
		found := zeros(a[:], b[:], c[:]) | zeros(a[8:], b[8:], c[8:]) |
			zeros(a[16:], b[16:], c[16:]) | zeros(a[24:], b[24:], c[24:])
		if found&highs != 0 {
			break
		}
	}
	return i
}

func (n needle) at(data []byte) bool {
	for i, want := range n.want {
		if data[i]|n.free[i] != want {
			return false
		}
	}
	return true
}
