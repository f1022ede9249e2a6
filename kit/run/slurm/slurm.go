// Package slurm runs commands as batch jobs on a Slurm cluster.
//
// The nodes must run Linux, and see the command's folder and the job's at the same paths as this machine does.
// A command's timeout and duration count from its start on the node, so time in the queue is in neither.
// Output reaches the command's writers when the job has ended.
package slurm

import (
	"context"
	"errors"
	"os"

	"ganglion/kit/run"
	"ganglion/sdk"
)

// MaxTries is how often a command is submitted before its losses are taken for a fault of the cluster.
const MaxTries = 5

// ErrLost means that the cluster ended a job, as when its node failed or it was pre-empted. It says nothing of the command.
var ErrLost = errors.New("the cluster ended the job before its command had finished")

// Options say what a job asks for. Those that are empty are left to the cluster.
type Options struct {
	Partition string
	GPUs      int
	Time      string   // As sbatch takes it. By default a little over the command's timeout.
	Args      []string // Any other options of sbatch.
	// Exclusive keeps other jobs off the node, for a command that is timed.
	Exclusive bool
	// UsualTime asks for no time, for a command whose timeout may be more than the partition allows.
	UsualTime bool
}

// Runner is a run.Runner that makes a job of each command, and submits it again if the cluster loses it.
// If this process dies, the job runs to its end. Use a Job to pick it up again.
type Runner struct {
	Options
	// Dir is a shared folder for the jobs' files.
	Dir string
}

// Run implements run.Runner.
func (r Runner) Run(ctx context.Context, command run.Command) (receipt sdk.Receipt, err error) {
	dir, err := os.MkdirTemp(r.Dir, "job")
	if err != nil {
		return sdk.Receipt{Command: command.Line(), ExitCode: -1}, err
	}
	job := Job{Options: r.Options, Dir: dir}
	for range MaxTries {
		if receipt, err = job.Run(ctx, command); !errors.Is(err, ErrLost) {
			break
		}
	}
	if removeErr := job.Remove(context.WithoutCancel(ctx)); removeErr != nil {
		return receipt, errors.Join(err, removeErr)
	}
	return receipt, err
}
