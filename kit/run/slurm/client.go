package slurm

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	clientTimeout = 2 * time.Minute
	// spareMinutes let the command's own timeout come before Slurm's.
	spareMinutes = 2
)

const (
	endStates = "COMPLETED FAILED CANCELLED TIMEOUT OUT_OF_MEMORY NODE_FAIL BOOT_FAIL PREEMPTED DEADLINE REVOKED SPECIAL_EXIT"
	// queueStates are those of a job that is yet to start, or to start again.
	queueStates = "PENDING REQUEUED REQUEUE_HOLD REQUEUE_FED"
)

// beyondALimit is a reason for waiting that is about the job's own size, and so never clears.
var beyondALimit = words.NewPattern(`^(?:Partition(?:TimeLimit|Config)|BadConstraints|Invalid(?:Account|QOS)|(?:QOS|Assoc)M(?:ax\w*PerJob\w*|in\w+))$`)

// passing is a refusal that is about the moment, and not the job.
var passing = words.NewPattern(`(?i)timed out|unable to contact|temporarily|try again|connect failure|zero bytes`)

var checkOptions = lang.T("Check the partition, GPUs and time under slurm in the config.", "请检查配置中 slurm 下的 partition、gpus 和 time。")

// Find fails if this machine cannot submit jobs.
func Find() error {
	for _, program := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := exec.LookPath(program); err != nil {
			return sdk.Fail(sdk.Unavailable, lang.T("Slurm's %s is not on the PATH", "PATH 中没有 Slurm 的 %s", program),
				lang.T("Run this on a login node of the cluster.", "请在集群的登录节点上运行。"))
		}
	}
	return nil
}

func (o Options) arguments(name string, timeout time.Duration) []string {
	// The script itself goes to its folders, so that it can tell a node that lacks them.
	args := []string{"--job-name=" + name, "--chdir=/", "--output=/dev/null", "--export=ALL", "--nodes=1"}
	if o.Partition != "" {
		args = append(args, "--partition="+o.Partition)
	}
	if o.GPUs > 0 {
		args = append(args, "--gres=gpu:"+strconv.Itoa(o.GPUs))
	}
	if o.Time != "" {
		args = append(args, "--time="+o.Time)
	} else if timeout > 0 && !o.UsualTime {
		args = append(args, fmt.Sprintf("--time=%.0f", math.Ceil(timeout.Minutes())+spareMinutes))
	}
	if o.Exclusive {
		args = append(args, "--exclusive")
	}
	return slices.Concat(o.Args, args)
}

// sbatch hands the job its environment as its own, so that no variable is written to a file.
func sbatch(ctx context.Context, args []string, script string, env []string) error {
	if conf, set := os.LookupEnv("SLURM_CONF"); set && env != nil {
		env = append(slices.Clone(env), "SLURM_CONF="+conf)
	}
	_, err := call(ctx, run.Command{Args: append([]string{"sbatch"}, args...), Stdin: script, Env: env})
	return err
}

// status is a job as squeue shows it. Its state is "" if Slurm does not know it.
type status struct{ state, reason string }

func (s status) isOver() bool   { return s.state == "" || words.Among(endStates, s.state) }
func (s status) isQueued() bool { return words.Among(queueStates, s.state) }
func (s status) failedToLaunch() bool {
	return strings.Contains(strings.ReplaceAll(s.reason, "_", " "), "requeued held")
}
func (s status) neverStarts() bool { return s.isQueued() && beyondALimit.In(s.reason) }

func squeue(ctx context.Context, name string) (status, error) {
	// SQUEUE_PARTITION and its like would hide the job.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "SQUEUE_") })
	args := []string{"squeue", "--noheader", "--all", "--states=all", "--name=" + name, "--format=%T|%r"}
	output, err := call(ctx, run.Command{Args: args, Env: env})
	state, reason, _ := strings.Cut(run.LastLine(output), "|")
	return status{state: state, reason: reason}, err
}

func scancel(ctx context.Context, name string) error {
	_, err := call(ctx, run.Command{Args: []string{"scancel", "--quiet", "--name=" + name}})
	return err
}

// call gives a client's standard output.
func call(ctx context.Context, command run.Command) (string, error) {
	var stdout strings.Builder
	command.Stdout = &stdout
	command.Timeout = clientTimeout
	receipt, err := local.Run(ctx, command)
	if err == nil && !receipt.Passed() {
		err = sdk.Fail(sdk.Unavailable, lang.T("%s failed: %s", "%s 失败：%s", command.Args[0], run.Last(receipt.Output, 400)), checkOptions)
	}
	return stdout.String(), err
}
