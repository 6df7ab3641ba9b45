package transfer

import (
	"unsafe"

	"github.com/tourbench/tourbench/internal/memory"
)

// A buffer is a slice outside the heap. The garbage of growing ones inside would take four times their own room.
type buffer[T uint32 | state] struct {
	items []T
	words []uint64
}

// reserve makes room for more items, at least doubling it.
func (b *buffer[T]) reserve(more int) error {
	if len(b.items)+more <= cap(b.items) {
		return nil
	}
	room := len(b.items) + max(more, len(b.items))
	itemBytes := int(unsafe.Sizeof(*new(T)))
	words, err := memory.Words((room*itemBytes + 7) / 8)
	if err != nil {
		return err
	}
	items := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), room)
	items = append(items[:0], b.items...)
	b.free()
	b.items, b.words = items, words
	return nil
}

func (b *buffer[T]) free() {
	memory.Free(b.words)
	*b = buffer[T]{}
}
