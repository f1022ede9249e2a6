package proof

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/vector/vectortest"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func elsewhere(caller sdk.Caller, channel, chat string) sdk.Caller {
	caller.Channel = channel
	caller.Chat = chat
	return caller
}

var (
	authors = []sdk.Caller{
		sdktest.Owner, sdktest.Stranger, sdktest.OwnerInGroup, sdktest.GuestInGroup,
		elsewhere(sdktest.Stranger, "slack", "222"), elsewhere(sdktest.GuestInGroup, "telegram", "-2"),
	}
	readers = append([]sdk.Caller{{}, {Owner: true}, {Audience: sdk.Background}, {Owner: true, Audience: sdk.Direct, Agent: "other"}}, authors...)
	levels  = []memory.Privacy{memory.P0, memory.P1, memory.P2, memory.P3, memory.P4}
)

// Every planted memory has the topic, so that each query and each link would reach it if it could.
// The synonym finds them by meaning alone.
const topic, synonym, secret = "falcon", "raptor", "ghp_Zx81kQp4Lm29Vb7TnR5sWc3YdH6jUe0aFg4o"

type planted struct {
	id, word, number string
	author           sdk.Caller
	level            memory.Privacy
	first            memory.Privacy // Before any share.
	forgotten        bool
	guest            string // The home that it is shared with.
}

func (m planted) text() string { return fmt.Sprintf("%s %s perches at %s", m.word, topic, m.number) }

// reaches restates the table in docs/privacy.md.
func (m planted) reaches(reader sdk.Caller) (words, number bool) {
	atHome := reader.Home() == m.author.Home()
	switch {
	case m.forgotten || reader.Agent != "":
		return false, false
	case m.level == memory.P0:
		words = atHome && reader.Person() == m.author.Person()
	case m.level == memory.P1:
		words = atHome || m.isDrawnOnBy(reader) || m.guest != "" && m.guest == reader.Home()
	default:
		words = atHome || m.isDrawnOnBy(reader) || reader.InGroup() || m.level == memory.P4
	}
	return words, words && (m.level != memory.P2 || atHome || m.isDrawnOnBy(reader))
}

// isDrawnOnBy reports the owner in private, for a memory of the one group that they are in.
func (m planted) isDrawnOnBy(reader sdk.Caller) bool {
	return reader.OwnerInPrivate() && m.author.Home() == sdktest.OwnerInGroup.Home()
}

// shareWith names a home by its address. It is refused where the author has nothing to do with that home.
func (m *planted) shareWith(r *sdktest.Rig, guest sdk.Caller) {
	in := memory.ShareInput{IDInput: memory.IDInput{ID: m.id}, With: sdk.AddressOf(guest.Home())}
	if _, err := memory.Share.Call(r.T.Context(), r, m.author, in); err == nil {
		m.level, m.guest = memory.P1, guest.Home()
	} else if m.author.Owner && guest.Home() != m.author.Home() && guest.Home() != sdk.OwnerKey {
		r.T.Fatal(err)
	}
}

func plant(t *rapid.T, r *sdktest.Rig, catchUp func()) (memories []planted, ids []string) {
	for _, author := range authors {
		r.Say(author, "How is the weather today?")
	}
	for i := range rapid.IntRange(4, 8).Draw(t, "count") {
		m := planted{
			word:   fmt.Sprintf("quokka%cx", 'a'+i),
			number: fmt.Sprint(7_310_500 + i),
			author: rapid.SampledFrom(authors).Draw(t, "author"),
			level:  rapid.SampledFrom(levels).Draw(t, "level"),
		}
		if i == 0 {
			m.author = sdktest.Owner
			m.level = memory.P0 // The case that matters most is in every store, and stays.
		}
		in := memory.SaveInput{Text: m.text(), Privacy: m.level, Tags: []string{topic}, Important: rapid.Bool().Draw(t, "important")}
		in.Cues = []string{m.word + "cue"} // Whatever is asked of its word is then asked of its cue.
		m.id = sdktest.Must(r, memory.Save, m.author, in).ID
		m.first = m.level
		memories = append(memories, m)
		ids = append(ids, m.id)
	}
	// The reports and caches get their chance to keep what is about to be hidden.
	catchUp()
	readEverything(r, sdktest.Owner, topic, ids)
	for i := 1; i < len(memories); i++ {
		switch m := &memories[i]; rapid.SampledFrom([]string{"keep", "keep", "share", "with", "with", "forget"}).Draw(t, "fate") {
		case "with":
			m.shareWith(r, rapid.SampledFrom(authors).Draw(t, "guest"))
		case "share":
			m.level = rapid.SampledFrom(levels).Draw(t, "new level")
			sdktest.Must(r, memory.Share, m.author, memory.ShareInput{IDInput: memory.IDInput{ID: m.id}, Privacy: m.level})
		case "forget":
			m.forgotten = len(sdktest.Must(r, memory.Forget, m.author, memory.ForgetInput{Query: m.id}).Forgotten) == 1
		}
	}
	return memories, ids
}

// ownersWord is in a note, a lesson, a job, a reminder, a task, the persona and a turn that waits, none of which has a level.
const ownersWord = "wombatx"

func plantOwnersWork(r *sdktest.Rig) {
	for op, input := range map[string]string{
		"notes.log": `{"task": %q, "outcome": "failure"}`, "notes.distill": `{"tags": "birds", "lesson": %q}`, "task.add": `{"title": %q}`,
		"heartbeat.add": `{"name": %q, "schedule": "daily 09:00", "command": "true"}`, "persona.init": `{"user": %q}`,
		"heartbeat.remind": `{"text": %q, "at": "2h"}`,
	} {
		_, err := r.Call(r.T.Context(), sdk.Request{Op: op, Caller: sdktest.Owner, Input: fmt.Appendf(nil, input, topic+" "+ownersWord)})
		sdktest.NoError(r.T, err)
	}
	r.Say(sdktest.Owner, "Last week my "+topic+" moved to "+ownersWord)
}

func (m planted) checkReach(t *rapid.T, reader sdk.Caller, paths map[string]string) {
	words, number := m.reaches(reader)
	for path, got := range paths {
		if !words && strings.Contains(got, m.word) || !number && strings.Contains(got, m.number) {
			t.Fatalf("%s gave %+v to %+v: %s", path, m, reader, got)
		}
	}
}

func checkReader(t *rapid.T, r *sdktest.Rig, reader sdk.Caller, query string, memories []planted, ids []string) {
	asked, attached := readEverything(r, reader, query, ids)
	asked["attached"] = attached
	for _, m := range memories {
		m.checkReach(t, reader, asked)
		if words, _ := m.reaches(reader); words && !strings.Contains(asked["memory.search"], m.word) && (query == topic || m.level != memory.P0) {
			t.Fatalf("a search did not give %+v to %+v", m, reader)
		}
		if strings.Contains(attached, m.word) && (m.level == memory.P0 || reader.Owner && !m.author.Owner) {
			t.Fatalf("%+v was attached for %+v", m, reader)
		}
	}
	if all := fmt.Sprint(asked); strings.Contains(all, ownersWord) != reader.OwnerInPrivate() {
		t.Fatalf("the owner's work is wrong for %+v: %s", reader, all)
	}
}

// checkDashboard also requires what the page should show, so that a refusal cannot pass for discretion.
func checkDashboard(t *rapid.T, r *sdktest.Rig, query string, memories []planted, ids []string) {
	for _, reveal := range []bool{false, true} {
		shown := readDashboard(r, reveal, query, ids)
		for _, m := range memories {
			m.checkReach(t, sdktest.Owner, shown)
			if m.isDrawnOnBy(sdktest.Owner) {
				continue // A search gives it, and no list.
			}
			if words, _ := m.reaches(sdktest.Owner); strings.Contains(fmt.Sprint(shown), m.word) != (words && (reveal || m.level != memory.P0)) {
				t.Fatalf("with reveal %v the dashboard is wrong about %+v: %s", reveal, m, shown)
			}
		}
	}
}

func (m planted) checkFiles(t *rapid.T, files, remote string) {
	inRemote := strings.Contains(remote, m.word)
	maySync := !m.forgotten && m.level >= memory.P3 && m.author.Owner
	mustSync := !m.forgotten && m.level >= memory.P3 && m.author.OwnerInPrivate()
	if inRemote && !maySync || !inRemote && mustSync {
		t.Fatalf("in the remote: %v, for %+v", inRemote, m)
	}
	if strings.Contains(files, m.word) == (m.forgotten || m.level == memory.P0) {
		t.Fatalf("the files are wrong about %+v", m)
	}
}

// checkVector knows a vector by the hash of its text, which stands beside it. A P2 memory has that of its masked text.
func (m planted) checkVector(t *rapid.T, files string) {
	hash := sha256.Sum256([]byte(m.text()))
	if strings.Contains(files, string(hash[:16])) && (m.forgotten || m.level == memory.P0 || m.level == memory.P2) {
		t.Fatalf("%+v still has its vector", m)
	}
}

func (m planted) checkSent(t *rapid.T, sent string) {
	wasEmbeddable := max(m.first, m.level) != memory.P0
	alwaysMasked := m.first == memory.P2 && m.level == memory.P2
	if strings.Contains(sent, m.word) != wasEmbeddable || alwaysMasked && strings.Contains(sent, m.number) {
		t.Fatalf("the embeddings endpoint got the wrong things for %+v: %s", m, sent)
	}
}

func TestNoMemoryReachesFurtherThanItsLevel(outer *testing.T) {
	for _, query := range []string{topic, synonym} {
		outer.Run(query, func(outer *testing.T) {
			endpoint := vectortest.New(outer, []string{synonym, topic})
			section := ""
			if query == synonym {
				section = "{" + endpoint.Host() + "}"
			}
			sdktest.PropertyTimes(outer, sized(3, 100), func(t *rapid.T) {
				r := sdktest.New(outer, section)
				defer r.Close()
				catchUp := func() {
					if section != "" {
						sdktest.Must(r, vectortest.CatchUp, sdktest.Owner, sdk.None{})
					}
				}
				endpoint.Sent()
				plantOwnersWork(r)
				memories, ids := plant(t, r, catchUp)
				beforeCatchUp := r.Stored("")
				catchUp()
				for _, reader := range readers {
					checkReader(t, r, reader, query, memories, ids)
				}
				checkDashboard(t, r, query, memories, ids)
				remote := synced(r)
				files := r.Stored("")
				sent := fmt.Sprint(endpoint.Sent())
				for _, m := range memories {
					m.checkFiles(t, files, remote)
					m.checkVector(t, beforeCatchUp)
					if section != "" {
						m.checkSent(t, sent)
					}
				}
			})
		})
	}
}
