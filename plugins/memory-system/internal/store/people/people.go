// Package people keeps who has spoken to the agent, where, and by what name.
// The file is made again as they speak, so one that cannot be read counts as empty.
package people

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	version       = 1
	maxSeats      = 2000
	maxNameLength = 40
	// A channel does not say when someone leaves a group, so they count as in it for this long after they spoke.
	staysFor = 90 * 24 * time.Hour
	// renewAfter spares most turns a write.
	renewAfter = 7 * 24 * time.Hour
)

// Seat is one person in one chat. In their direct chat, Home is Person.
type Seat struct {
	Person   string    `json:"person"`
	Name     string    `json:"name,omitempty"`
	Home     string    `json:"home"`
	HomeName string    `json:"home_name,omitempty"`
	Seen     time.Time `json:"seen"`
}

// InGroup reports whether the chat is a group.
func (s Seat) InGroup() bool { return s.Home != s.Person }

// Seats are in the order seen, the latest first.
type Seats []Seat

// NameOf is what a person or a group last showed as, or "".
func (all Seats) NameOf(key string) string {
	for _, seat := range all {
		if seat.Person == key && seat.Name != "" {
			return seat.Name
		}
		if seat.Home == key && seat.HomeName != "" {
			return seat.HomeName
		}
	}
	return ""
}

// GroupsOf gives the homes of the groups that a person is in.
func (all Seats) GroupsOf(person string, now time.Time) (homes []string) {
	for _, seat := range all {
		if seat.Person == person && seat.InGroup() && now.Sub(seat.Seen) < staysFor {
			homes = append(homes, seat.Home)
		}
	}
	return homes
}

type file struct {
	Version int   `json:"version"`
	Seats   Seats `json:"seats"`
}

// Book is one agent's file.
type Book struct {
	path string

	mu    sync.Mutex
	read  os.FileInfo // Of the file that seats came from.
	seats Seats
}

// Open touches no file.
func Open(path string) *Book { return &Book{path: path} }

// Seats must not be changed.
func (b *Book) Seats() Seats {
	info, err := os.Stat(b.path)
	if err != nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.read == nil || !os.SameFile(b.read, info) || !b.read.ModTime().Equal(info.ModTime()) || b.read.Size() != info.Size() {
		var f file
		if _, err := durable.ReadDocument(b.path, version, &f); err != nil {
			return nil
		}
		b.read, b.seats = info, f.Seats
	}
	return b.seats
}

// Meet notes that a caller has spoken in a chat.
func (b *Book) Meet(ctx context.Context, caller sdk.Caller, now time.Time) error {
	met := Seat{Person: caller.Person(), Name: tidy(caller.Name), Home: caller.Home(), Seen: now}
	if caller.InGroup() {
		met.HomeName = tidy(caller.ChatName)
	}
	if caller.Via != sdk.ViaChat || caller.Sender == "" || caller.Incognito || met.Home == "" {
		return nil
	}
	isHere := func(seat Seat) bool { return seat.Person == met.Person && seat.Home == met.Home }
	known := b.Seats()
	if at := slices.IndexFunc(known, isHere); at >= 0 {
		met.Name, met.HomeName = cmp.Or(met.Name, known[at].Name), cmp.Or(met.HomeName, known[at].HomeName)
		// The owner's direct chats are one seat, and may each show another name.
		isSame := met.HomeName == known[at].HomeName && (met.Name == known[at].Name || met.Home == sdk.OwnerKey && known[at].Name != "")
		if isSame && now.Sub(known[at].Seen).Abs() < renewAfter {
			return nil
		}
	}
	return durable.WithLock(ctx, b.path+durable.LockName, func() error {
		// A seat from before identityLinks joined them would be a second person of their name.
		isOld := func(seat Seat) bool {
			return isHere(seat) || seat.Person != met.Person && slices.Contains(caller.Persons(), seat.Person)
		}
		seats := append(Seats{met}, slices.DeleteFunc(slices.Clone(b.Seats()), isOld)...)
		return durable.WriteDocument(b.path, file{Version: version, Seats: seats[:min(len(seats), maxSeats)]})
	})
}

func tidy(name string) string { return lang.Clip(lang.OneLine(name), maxNameLength) }
