package policy

import "hash/maphash"

// A table is a map that keeps its first entry beside it, and the others in one array. Most have
// no others, and in a large policy the cost of a decision is the memory that it has to fetch.
type table[V any] struct {
	entry[V]
	more *hashed[V]
}

type entry[V any] struct {
	key   string
	value *V
}

// hashed has open addressing. Its length is a power of two, and it is at most half full.
type hashed[V any] struct {
	entries []entry[V]
	count   int
}

var seed = maphash.MakeSeed()

// place finds the entry that has a key, or the empty one that would.
func place[V any, K string | []byte](h *hashed[V], key K) *entry[V] {
	for i := maphash.Bytes(seed, []byte(key)); ; i++ {
		if e := &h.entries[i&uint64(len(h.entries)-1)]; e.value == nil || e.key == string(key) {
			return e
		}
	}
}

func get[V any, K string | []byte](t *table[V], key K) *V {
	switch {
	case string(key) == t.key && t.value != nil:
		return t.value
	case t.more == nil:
		return nil
	}
	return place(t.more, key).value
}

// add files a value under a key that has none, and returns what the key then has.
func (t *table[V]) add(key string, value *V) *V {
	switch old := get(t, key); {
	case old != nil:
		return old
	case t.value == nil:
		t.entry = entry[V]{key, value}
		return value
	case t.more == nil:
		t.more = &hashed[V]{entries: make([]entry[V], 2)}
	}
	if t.more.count++; 2*t.more.count > len(t.more.entries) {
		old := t.more.entries
		t.more.entries = make([]entry[V], 2*len(old))
		for _, e := range old {
			if e.value != nil {
				*place(t.more, e.key) = e
			}
		}
	}
	*place(t.more, key) = entry[V]{key, value}
	return value
}
