package record

import (
	"path/filepath"
	"slices"
	"strconv"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/judge"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
)

// A Flight is an attempt that is under way. It has a lane, which is a pair of worktrees, to itself.
// It holds all that its measurement depends on, so that after a crash the same jobs are asked for, and found.
type Flight struct {
	Lane   int    `json:"lane"`
	Number int    `json:"number"` // In its brief. The history counts in the order of the verdicts.
	Idea   string `json:"idea,omitempty"`
	// Base is the best so far as it was when the edit began, or when it was last moved onto a newer one.
	Base     string `json:"base"`
	BaseTree string `json:"base_tree"`

	// Tree is the edit, once the agent has made it.
	Tree    string `json:"tree,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Change is from BaseTree to Tree, once that has been examined.
	Change worktree.Change `json:"-"`
	// Runs were spent on it against earlier bases.
	Runs int `json:"runs,omitempty"`
	// Trial is set while it is being measured.
	Trial *Trial `json:"trial,omitempty"`
}

// A Trial is one measurement of a flight against its base.
type Trial struct {
	Commit string `json:"commit"`
	// WithoutTests is Commit with the tests as they were.
	WithoutTests string      `json:"without_tests"`
	Seed         int         `json:"seed"`
	Best         *float64    `json:"best"`
	Readings     judge.Noise `json:"readings"`
}

// Lanes counts the attempts that may be in flight.
func (r *Record) Lanes() int { return max(1, r.Settings.Parallel) }

// InLane gives the run as it is now, with a lane's worktrees as its own. Another goroutine may read that while this one changes.
func (r *Record) InLane(lane int) *Record {
	view := *r
	view.lane = lane
	view.Flights = slices.Clone(r.Flights)
	return &view
}

// AllLanes is InLane for each.
func (r *Record) AllLanes() (views []*Record) {
	for lane := range r.Lanes() {
		views = append(views, r.InLane(lane))
	}
	return views
}

// AsOf is InLane for a flight that is being measured, with its base as the best so far.
func (r *Record) AsOf(f Flight) *Record {
	view := r.InLane(f.Lane)
	view.Head = f.Base
	view.HeadTree = f.BaseTree
	view.Best = f.Trial.Best
	view.Readings = f.Trial.Readings
	return view
}

// Flight gives the one in a lane, or nil. The pointer holds until one is added or removed.
func (r *Record) Flight(lane int) *Flight {
	if at := slices.IndexFunc(r.Flights, func(f Flight) bool { return f.Lane == lane }); at >= 0 {
		return &r.Flights[at]
	}
	return nil
}

// OwnFlight is the flight in this view's lane, or nil.
func (r *Record) OwnFlight() *Flight { return r.Flight(r.lane) }

// Launch puts a new attempt in a lane, and hands it the next idea.
func (r *Record) Launch(lane int) {
	number := r.Iteration + len(r.Flights) + 1
	r.Flights = append(r.Flights, Flight{Lane: lane, Number: number, Idea: r.TakeIdea(), Base: r.Head, BaseTree: r.HeadTree})
}

// Vacate frees a lane.
func (r *Record) Vacate(lane int) {
	r.Flights = slices.DeleteFunc(r.Flights, func(f Flight) bool { return f.Lane == lane })
}

func (r *Record) laneDir() string {
	if r.lane == 0 {
		return filepath.Join(r.dir, r.ID)
	}
	return filepath.Join(r.dir, r.ID+"-"+strconv.Itoa(r.lane+1))
}

// candidates gives the flights as a watcher sees them.
func (r *Record) candidates() (all []api.Candidate) {
	for _, flight := range r.Flights {
		stage := api.BeingWritten
		if flight.Trial != nil {
			stage = api.BeingMeasured
		} else if flight.Tree != "" {
			stage = api.AwaitsTrial
		}
		all = append(all, api.Candidate{Number: flight.Number, Stage: stage, Idea: flight.Idea, Summary: flight.Summary})
	}
	return all
}
