// Package primes tests and sieves 64-bit primes.
package primes

import "math/bits"

var small = [...]uint64{3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97}

// Jim Sinclair's bases make the Miller-Rabin test exact below 2^64.
var witnesses = [...]uint64{2, 325, 9375, 28178, 450775, 9780504, 1795265022}

// Is reports whether n is prime.
func Is(n uint64) bool {
	if n < 3 || n%2 == 0 {
		return n == 2
	}
	for _, p := range small {
		if n%p == 0 {
			return n == p
		}
	}
	if n < 101*101 {
		return true
	}
	twos := bits.TrailingZeros64(n - 1)
	for _, witness := range witnesses {
		if witness%n == 0 {
			continue
		}
		x := Pow(witness%n, (n-1)>>twos, n)
		if x == 1 {
			continue
		}
		for range twos - 1 {
			if x == n-1 {
				break
			}
			x = Mul(x, x, n)
		}
		if x != n-1 {
			return false
		}
	}
	return true
}

// Before returns the largest prime below n, which must exceed 2.
func Before(n uint64) uint64 {
	for !Is(n - 1) {
		n--
	}
	return n - 1
}

// Mul returns a·b mod m, for a and b below m.
func Mul(a, b, m uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, rem := bits.Div64(hi, lo, m)
	return rem
}

// Pow returns a^e mod m, for a below m.
func Pow(a, e, m uint64) uint64 {
	result := uint64(1)
	for ; e > 0; e >>= 1 {
		if e&1 == 1 {
			result = Mul(result, a, m)
		}
		a = Mul(a, a, m)
	}
	return result
}

// Inverse returns 1/a modulo the prime p.
func Inverse(a, p uint64) uint64 { return Pow(a, p-2, p) }
