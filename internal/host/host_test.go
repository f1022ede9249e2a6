//go:build unix

package host_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

var (
	owner  = sdktest.Owner
	echo   = order{Do: "echo"}
	listOp = sdk.Op[sdk.None, struct {
		Plugins []struct {
			ID      string
			Enabled bool
			PID     int
			Error   *sdk.Error
		}
	}]{Name: "plugins.list"}
	doctorOp = sdk.Op[sdk.None, struct {
		OK       bool
		Findings []sdk.Finding
	}]{Name: "doctor"}
)

func TestEachPluginIsOneProcessStartedOnFirstUse(t *testing.T) {
	r := sdktest.New(t, "")
	var pids sync.Map
	var calls sync.WaitGroup
	for range 10 {
		calls.Go(func() {
			out, err := alpha.Call(t.Context(), r, owner, echo)
			pids.Store(out.PID, err)
		})
	}
	calls.Wait()
	plugins := sdktest.Must(r, listOp, owner, sdk.None{}).Plugins
	for pid, err := range pids.Range {
		if pid != plugins[0].PID || pid == os.Getpid() || err != nil {
			t.Errorf("a call ran in %v (%v), and the plugin is %d", pid, err, plugins[0].PID)
		}
	}
	if plugins[1].PID != 0 {
		t.Error("beta was started, though nothing used it")
	}
	r.Close()
	if sdktest.Alive(plugins[0].PID) {
		t.Error("the plugin outlived Close")
	}
}

func TestConfig(t *testing.T) {
	if got := sdktest.Must(sdktest.New(t, ""), alpha, owner, order{Do: "level"}).Text; got != "3" {
		t.Errorf("the default level is %s", got)
	}
	r := sdktest.New(t, `{"alpha": {"level": 7.0}, "beta": {"enabled": false}}`)
	if got := sdktest.Must(r, alpha, owner, order{Do: "level"}).Text; got != "7" {
		t.Errorf("the level is %s", got)
	}
	sdktest.Refused(r, sdk.Disabled, alpha, owner, order{Do: "ask beta"})
	if said := r.Say(owner, "anything"); said.Context != "alpha3600" {
		t.Errorf("with beta off, the context is %q", said.Context)
	}

	for section, want := range map[string]string{
		`{"alpha": {"level": 70}}`:             "config.alpha.level cannot be 70",
		`{"alpha": {"depth": 1}}`:              "config.alpha.depth (set to 1)",
		`{"host": {"time_zone": "Mars/Base"}}`: `config.host.time_zone cannot be "Mars/Base"`,
	} {
		bad := sdktest.New(t, section)
		sdktest.Holds(t, sdktest.Refused(bad, sdk.InvalidConfig, alpha, owner, echo).Message, want)
		found := sdktest.Must(bad, doctorOp, owner, sdk.None{})
		if found.OK || !strings.Contains(found.Findings[0].Message, want) || found.Findings[0].Hint == "" {
			t.Errorf("doctor on %s: %+v", section, found)
		}
	}
}

func TestAPanicIsAnErrorAndKeepsTheProcess(t *testing.T) {
	r := sdktest.New(t, "")
	before := sdktest.Must(r, alpha, owner, echo).PID
	sdktest.Refused(r, sdk.Internal, alpha, owner, order{Do: "panic"})
	if after := sdktest.Must(r, alpha, owner, echo).PID; after != before {
		t.Errorf("the process changed from %d to %d", before, after)
	}
}

func TestRestartsUntilTheCrashBudgetIsSpent(t *testing.T) {
	r := sdktest.New(t, "")
	pids := map[int]bool{}
	for range 5 {
		pids[sdktest.Must(r, alpha, owner, echo).PID] = true
		sdktest.Holds(t, sdktest.Refused(r, sdk.Unavailable, alpha, owner, order{Do: "exit"}).Message, "stopped answering")
	}
	if len(pids) != 5 {
		t.Errorf("five lives had the pids %v", pids)
	}
	sdktest.Holds(t, sdktest.Refused(r, sdk.Unavailable, alpha, owner, echo).Message, "crashed 5 times")
	chinese := owner
	chinese.Lang = lang.Chinese
	sdktest.Holds(t, sdktest.Refused(r, sdk.Unavailable, alpha, chinese, echo).Message, "alpha 在 10 分钟内崩溃了 5 次")
	sdktest.Holds(t, r.Say(owner, "anything").Context, "alpha failed on this person's message", "\nbeta")
	later := sdktest.Open(t, r.Root, "")
	sdktest.Holds(t, sdktest.Must(later, doctorOp, owner, sdk.None{}), "Faults in the last day: 5", "alpha died or froze during alpha.obey")
}

func TestOnlyAReadIsRepeatedAfterACrash(t *testing.T) {
	r := sdktest.New(t, "")
	sdktest.Must(r, alphaRead, owner, order{Do: "exit once", Text: filepath.Join(r.Root, "read")})
	sdktest.Refused(r, sdk.Unavailable, alpha, owner, order{Do: "exit once", Text: filepath.Join(r.Root, "write")})
}

func TestAFrozenPluginIsReplaced(t *testing.T) {
	r := sdktest.New(t, "")
	frozen := sdktest.Must(r, alpha, owner, echo).PID
	if err := syscall.Kill(frozen, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	// On a busy machine it could answer one more call first.
	sdktest.Eventually(t, "the signal to land", func() bool {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", fmt.Sprint(frozen)).Output()
		return strings.Contains(string(state), "T")
	})
	if said := r.Say(owner, "anything"); !regexp.MustCompile(`alpha failed(?s:.*)\nbeta\d+\nalpha\d+$`).MatchString(said.Context) {
		t.Errorf("the turn got %+v", said)
	}
	if sdktest.Alive(frozen) {
		t.Error("the frozen process is still there")
	}
}

func TestCancellationAndDeadlinesReachThePlugin(t *testing.T) {
	r := sdktest.New(t, "")
	pid := sdktest.Must(r, alpha, owner, echo).PID
	exists := func(path string) func() bool {
		return func() bool {
			content, err := os.ReadFile(path)
			return err == nil && (len(content) > 0 || filepath.Ext(path) != "")
		}
	}
	for code, timeout := range map[sdk.Code]time.Duration{sdk.Canceled: time.Hour, sdk.Timeout: time.Second} {
		mark := filepath.Join(r.Root, string(code))
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		result := make(chan error)
		go func() {
			_, err := alpha.Call(ctx, r, owner, order{Do: "wait", Text: mark})
			result <- err
		}()
		sdktest.Eventually(t, "the call to start", exists(mark+".started"))
		if code == sdk.Canceled {
			cancel()
		}
		// At a deadline the plugin's own answer can just beat ours.
		if err := <-result; !sdk.HasCode(err, code) && (err != nil || code == sdk.Canceled) {
			t.Errorf("got %v, want %s", err, code)
		}
		sdktest.Eventually(t, "the plugin to notice", exists(mark))
		sdktest.Holds(t, r.Stored(string(code)), "with a deadline: true")
		cancel()
	}
	if sdktest.Must(r, alpha, owner, echo).PID != pid {
		t.Error("a slow plugin was restarted")
	}
}

func TestCallsBetweenPlugins(t *testing.T) {
	r := sdktest.New(t, "")
	own := sdktest.Must(r, alpha, owner, echo).PID
	if got := sdktest.Must(r, alpha, sdktest.Stranger, order{Do: "ask beta"}); got.PID == own || got.Text != "222" {
		t.Errorf("beta answered %+v", got)
	}
	sdktest.Holds(t, sdktest.Refused(r, sdk.Denied, beta, owner, order{Do: "ask alpha"}).Message, "has not declared")
	sdktest.Holds(t, sdktest.Refused(r, sdk.Denied, alpha, owner, order{Do: "ask alpha"}).Message, "nested more than 8")
}

func TestAdmission(t *testing.T) {
	r := sdktest.New(t, "")
	sdktest.Must(r, alphaOwners, owner, echo)
	for _, caller := range []sdk.Caller{sdktest.Stranger, sdktest.OwnerInGroup, {Owner: true}, {}} {
		sdktest.Refused(r, sdk.Denied, alphaOwners, caller, echo)
		sdktest.Refused(r, sdk.Denied, alpha, caller, order{Do: "run agent", Text: r.Root})
	}
	sdktest.Refused(r, sdk.InvalidInput, alpha, sdk.Caller{Agent: "../other"}, echo)
	if got := sdktest.Must(r, alpha, owner, order{Do: "echo", Text: strings.Repeat("x", 6<<20)}); len(got.Text) != 6<<20 {
		t.Errorf("6 MB came back as %d bytes", len(got.Text))
	}
	sdktest.Refused(r, sdk.InvalidInput, alpha, owner, order{Do: "echo", Text: strings.Repeat("x", 9<<20)})
}

func TestHooks(t *testing.T) {
	r := sdktest.New(t, "")
	if said := r.Say(owner, "beta"); !said.Handled || said.Reply != "beta" {
		t.Errorf("after alpha's hook panicked: %+v", said)
	}
	sdktest.Holds(t, r.Stored("ganglion"), "on.message was skipped")
	said := r.Say(owner, "greedy")
	if !strings.HasSuffix(said.Context, "</ganglion-notice>\n"+strings.Repeat("b", 2500)) || said.Intent != "none" {
		t.Errorf("two attachments of 2,500 gave %d characters", len(said.Context))
	}
}

func TestTheModelOutsideOpenClaw(t *testing.T) {
	sdktest.Refused(sdktest.New(t, ""), sdk.Unavailable, alpha, owner, order{Do: "complete", Text: "hi"})

	r := sdktest.New(t, `{"host": {"agent_cmd": "tr a-z A-Z; touch was-here"}}`)
	if got := sdktest.Must(r, alpha, owner, order{Do: "run agent", Text: r.Root}).Text; got != "BRIEF" {
		t.Errorf("the agent command said %q", got)
	}
	if _, err := os.Stat(filepath.Join(r.Root, "was-here")); err != nil {
		t.Error(err)
	}
	r.UseAgentCmd("echo no credit >&2; exit 7")
	sdktest.Holds(t, sdktest.Refused(r, sdk.Failed, alpha, owner, order{Do: "complete", Text: "hi"}).Message, "exited with 7: no credit")

	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.Header.Get("Authorization") != "Bearer test-key" || request.URL.Path != "/v1/chat/completions":
			http.Error(w, "who are you", http.StatusUnauthorized)
		case requests.Add(1) == 1:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			_, _ = fmt.Fprint(w, `{"choices": [{"message": {"content": "hello"}}]}`)
		}
	}))
	defer server.Close()
	r = sdktest.New(t, fmt.Sprintf(`{"host": {"endpoint": {"base_url": "%s/v1/", "api_key_env": "PROBE_KEY"}}}`, server.URL))
	sdktest.Holds(t, sdktest.Refused(r, sdk.Failed, alpha, owner, order{Do: "complete", Text: "hi"}).Message, "HTTP 401 who are you")
	t.Setenv("PROBE_KEY", "test-key")
	if got := sdktest.Must(r, alpha, owner, order{Do: "complete", Text: "hi"}).Text; got != "hello" || requests.Load() != 2 {
		t.Errorf("got %q after %d requests", got, requests.Load())
	}
}

func TestNothingOutlivesAKilledParent(t *testing.T) {
	for _, victim := range []string{"host", "host of a frozen plugin"} {
		t.Run(victim, func(t *testing.T) {
			dir := t.TempDir()
			parent := exec.Command(os.Args[0], "doomed-host", dir)
			stdout, err := parent.StdoutPipe()
			sdktest.NoError(t, err)
			sdktest.NoError(t, parent.Start())
			var plugin, child, command int
			if _, err := fmt.Fscan(stdout, &plugin, &child); err != nil {
				t.Fatal(err)
			}
			sdktest.Eventually(t, "the command to start", func() bool {
				content, _ := os.ReadFile(filepath.Join(dir, "pid"))
				_, err := fmt.Sscan(string(content), &command)
				return err == nil
			})
			if victim != "host" {
				_ = syscall.Kill(plugin, syscall.SIGSTOP)
			}
			_ = parent.Process.Kill()
			_ = parent.Wait()
			for _, pid := range []int{plugin, child, command} {
				sdktest.Eventually(t, fmt.Sprint("the end of ", pid), func() bool { return !sdktest.Alive(pid) })
			}
		})
	}
}

func TestALongTempFolderDoesNotBreakTheSocket(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("d", 120))
	r := sdktest.New(t, "")
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", long)
	sdktest.Must(r, alpha, owner, order{Do: "ask beta"})
}
