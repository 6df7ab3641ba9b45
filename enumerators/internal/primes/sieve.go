package primes

// segmentWords is a piece of the sieve that stays in the first-level cache.
const segmentWords = 2048

// A Sieve answers from a table below a limit that can be raised, and by Is above it.
// The zero Sieve has no table.
type Sieve struct {
	composite []uint64 // bit i stands for 2i+1
}

func (s *Sieve) limit() uint64 { return 128 * uint64(len(s.composite)) }

// Extend raises the limit above n.
func (s *Sieve) Extend(n uint64) {
	for s.limit() <= n {
		from := len(s.composite)
		s.composite = append(s.composite, make([]uint64, min(segmentWords, max(from/2, 64)))...)
		segment, first := s.composite[from:], 64*uint64(from)
		if from == 0 {
			segment[0] = 1 // 1 is not prime
		}
		size := 64 * uint64(len(segment))
		for p := uint64(3); p*p < s.limit(); p += 2 {
			if !s.Is(p) {
				continue
			}
			if p < 64 && from > 0 {
				strikeWords(segment, first, p)
				continue
			}
			i := p * p / 2
			if i < first {
				i += (first - i + p - 1) / p * p
			}
			for i -= first; i < size; i += p {
				segment[i/64] |= 1 << (i % 64)
			}
		}
	}
}

// strikeWords marks the multiples of a prime below 64, a word at a time. The segment begins at bit first.
func strikeWords(segment []uint64, first, p uint64) {
	var pattern uint64
	for i := uint64(0); i < 64; i += p {
		pattern |= 1 << i
	}
	offset, slip := (p/2+p-first%p)%p, p-64%p
	for i := range segment {
		segment[i] |= pattern << (offset % 64)
		offset = min(offset+slip, offset+slip-p)
	}
}

// Is reports whether n is prime.
func (s *Sieve) Is(n uint64) bool {
	if n >= s.limit() || n%2 == 0 {
		return Is(n)
	}
	return s.composite[n/128]>>(n/2%64)&1 == 0
}

// Window returns a word with bit i set if first+i is prime, for i below n, which is at most 64.
func (s *Sieve) Window(first uint64, n int) (window uint64) {
	if first < 3 || first+256 >= s.limit() {
		for i := range n {
			if s.Is(first + uint64(i)) {
				window |= 1 << i
			}
		}
		return window
	}
	word, shift := first/128, first/2%64
	odd := ^(s.composite[word]>>shift | s.composite[word+1]<<(64-shift))
	return spread(uint32(odd)) << (^first & 1) & (1<<n - 1)
}

// spread moves bit i to bit 2i.
func spread(half uint32) uint64 {
	word := uint64(half)
	word = (word | word<<16) & 0x0000ffff0000ffff
	word = (word | word<<8) & 0x00ff00ff00ff00ff
	word = (word | word<<4) & 0x0f0f0f0f0f0f0f0f
	word = (word | word<<2) & 0x3333333333333333
	return (word | word<<1) & 0x5555555555555555
}
