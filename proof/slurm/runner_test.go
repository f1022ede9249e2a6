//go:build linux

// Package slurm_test tries the runner and the loop on the real scheduler that scripts/with-slurm starts.
// The tests take its one node down and fill it, so they run one at a time.
package slurm_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ganglion/kit/run"
	"ganglion/kit/run/runtest"
	"ganglion/kit/run/slurm"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// needSlurm never takes a cluster that merely happens to be there.
func needSlurm(t *testing.T) {
	t.Helper()
	if os.Getenv("GANGLION_TEST_SLURM") != "" {
		return
	}
	if os.Getenv("GANGLION_NO_SKIPS") != "" {
		t.Fatal("scripts/with-slurm started no Slurm")
	}
	t.Skip("there is no Slurm; see scripts/with-slurm")
}

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func lines(path string) int {
	content, _ := os.ReadFile(path)
	return strings.Count(string(content), "\n")
}

func TestConformance(t *testing.T) {
	needSlurm(t)
	runtest.Conform(t, slurm.Runner{Dir: t.TempDir()})
}

func TestTheQueueIsInNeitherTheDurationNorTheTimeout(t *testing.T) {
	needSlurm(t)
	sh(t, "", "sbatch --exclusive --output=/dev/null --wrap='sleep 3'")
	runner := slurm.Runner{Dir: t.TempDir()}
	began := time.Now()
	receipt, err := runner.Run(t.Context(), run.Command{Shell: "true", Timeout: 2 * time.Second})
	sdktest.NoError(t, err)
	sdktest.Equal(t, receipt.Passed(), true)
	sdktest.Equal(t, time.Since(began)-receipt.Duration > 2*time.Second, true)
}

func TestAJobThatTheClusterEndsIsSubmittedAgain(t *testing.T) {
	needSlurm(t)
	for name, mishap := range map[string]string{
		"pre-empted": "sbatch --wait --partition=urgent --exclusive --output=/dev/null --wrap=true",
		"suspended":  "id=$(squeue --noheader --states=running --format=%i); scontrol suspend $id; sleep 3; scontrol resume $id",
		// The node may come back by itself first, and then refuses to be resumed.
		"node lost": "scontrol update nodename=$(hostname -s) state=down reason=test && { scontrol update nodename=$(hostname -s) state=resume || true; }",
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			// The first try ends well when it is told to go, as a trainer that saves a checkpoint does.
			const line = `trap "echo half; exit 0" TERM; echo >> tries; if [ $(wc -l < tries) = 1 ]; then sleep 60 & wait; fi; echo whole`
			receipts := make(chan sdk.Receipt)
			go func() {
				receipt, _ := slurm.Runner{Dir: dir}.Run(t.Context(), run.Command{Shell: line, Dir: dir})
				receipts <- receipt
			}()
			sdktest.Eventually(t, "the first try", func() bool { return lines(filepath.Join(dir, "tries")) == 1 })
			sh(t, dir, mishap)
			sdktest.Equal(t, (<-receipts).Output, "whole\n")
			sdktest.Equal(t, sh(t, dir, "wc -l < tries"), "2")
		})
	}
}

func TestAJobIsPickedUpAndNotSubmittedTwice(t *testing.T) {
	needSlurm(t)
	dir := t.TempDir()
	command := run.Command{Shell: "echo >> tries; until [ -e go ]; do sleep 0.05; done; echo done", Dir: dir}
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := slurm.Job{Dir: filepath.Join(dir, "job"), OnStart: interrupt}.Run(ctx, command)
	sdktest.Equal(t, errors.Is(err, context.Canceled), true)
	sh(t, dir, "touch go")
	for range 2 {
		receipt, err := slurm.Job{Dir: filepath.Join(dir, "job")}.Run(t.Context(), command)
		sdktest.NoError(t, err)
		sdktest.Equal(t, receipt.Output, "done\n")
	}
	sdktest.Equal(t, lines(filepath.Join(dir, "tries")), 1)
}

func TestABusyControllerCostsNoJobAndMakesNoSecond(t *testing.T) {
	needSlurm(t)
	dir := t.TempDir()
	// This sbatch submits the job, and then says that it could not.
	sh(t, dir, `printf '#!/bin/sh\n%s "$@"; echo Socket timed out >&2; exit 1\n' $(command -v sbatch) > sbatch; chmod +x sbatch`)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	receipt, err := slurm.Runner{Dir: dir}.Run(t.Context(), run.Command{Shell: "echo >> tries; wc -l < tries", Dir: dir})
	sdktest.NoError(t, err)
	sdktest.Equal(t, receipt.Output, "1\n")
}

func TestWhatCannotRunIsRefusedWithItsCause(t *testing.T) {
	needSlurm(t)
	for want, c := range map[string]struct {
		options slurm.Options
		dir     string
	}{
		"nvalid partition": {options: slurm.Options{Partition: "nowhere"}},
		"never start":      {options: slurm.Options{Partition: "brief", Time: "2:00:00"}},
		"sbatch failed":    {options: slurm.Options{GPUs: 1}},
		"does not share":   {dir: "/only/on/the/login/node"},
	} {
		_, err := slurm.Runner{Dir: t.TempDir(), Options: c.options}.Run(t.Context(), run.Command{Shell: "true", Dir: c.dir})
		sdktest.Holds(t, err.Error(), want)
	}
	sdktest.Equal(t, sh(t, "", "squeue --noheader --states=pending"), "")
}
