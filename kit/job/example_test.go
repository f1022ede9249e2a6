package job_test

import (
	"context"
	"fmt"
	"os"

	"ganglion/kit/job"
)

// A run that meets its budget keeps its place, and the next driver goes on from there.
func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()

	type reading struct{ Pages int }
	store := job.Store[reading]{Dir: dir}

	for range 2 {
		run, err := store.TakeOrNew(context.Background(), "book", job.Patience)
		if err != nil {
			fmt.Println(err)
			return
		}
		budget := job.Budget{MaxCalls: 3}
		ending := run.Drive(context.Background(), func(ctx context.Context) error {
			for run.Record.Pages < 5 && ctx.Err() == nil {
				if err := budget.Call(); err != nil {
					return err
				}
				run.Record.Pages++ // Here a model would read the page.
				if err := run.Save(); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
		switch ending.Cause {
		case job.Done:
			fmt.Println("done at page", run.Record.Pages)
		case job.OverBudget:
			fmt.Println("paused at page", run.Record.Pages)
		default:
			fmt.Println(ending.Err)
		}
		run.Release()
	}
	// Output:
	// paused at page 3
	// done at page 5
}
