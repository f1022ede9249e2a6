// Package importer brings in other tools' checklists, and their records of when each job last ran.
package importer

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/checklist"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	checklistFormat = "heartbeat-checklist"
	// doctorsFolder is where OpenClaw's doctor puts a workspace's checklist, under backups.
	doctorsFolder = "heartbeat-migration"
	// routineSuffix tells a job of a checklist from the routine of the same name.
	routineSuffix = " checklist"
)

var (
	heartbeatHeading = words.NewPattern(`(?m)^\s*#.*(?:heartbeat|心跳)`)
	openBox          = words.NewPattern(`\[\s?\]`)
)

// An Importer adds to one agent's jobs.
type Importer struct {
	Host   sdk.Host
	Root   string // OpenClaw's state folder.
	Folder folder.Folder
	List   *jobs.List
	Store  jobs.Store
	Editor jobs.Editor
}

// Import is heartbeat's part of `ganglion import`. Jobs come in paused, and none is replaced.
func (im Importer) Import(ctx context.Context, caller sdk.Caller, now time.Time, in sdk.Import) (sdk.Imported, error) {
	checklists, states, err := im.find(in, caller.Workspace)
	var found sdk.Imported
	if in.From == "" && len(checklists) == 0 {
		found.Sources = im.movedByDoctor(caller.Lang)
	}
	if err != nil || len(checklists)+len(states) == 0 {
		return found, err
	}
	work := func() error {
		b, err := im.begin(caller.Lang, now)
		if err != nil {
			return err
		}
		// The jobs come first, so that the state files find them.
		for _, path := range checklists {
			found.Sources = append(found.Sources, b.addChecklist(path))
		}
		for _, path := range states {
			found.Sources = append(found.Sources, b.addOldState(path))
		}
		if in.DryRun {
			return nil
		}
		return im.write(b)
	}
	if in.DryRun {
		err = work() // Taking the lock would make the folder.
	} else {
		err = im.Folder.WithLock(ctx, work)
	}
	return found, err
}

func (im Importer) find(in sdk.Import, workspace string) (checklists, states []string, err error) {
	paths, err := importer.Find(in, []string{".md", ".json"},
		filepath.Join(workspace, folder.ChecklistName),
		filepath.Join(workspace, oldPulseFile),
		filepath.Join(workspace, "memory", oldStateFile),
		filepath.Join(workspace, "self-improving", oldStateFile),
		importer.Home("self-improving", oldStateFile),
	)
	for _, path := range paths {
		start := importer.Peek(path)
		named := path == in.From
		if isOldState(path, start, named) {
			states = append(states, path)
		} else if isChecklist(path, start, named) && !importer.Same(path, im.Folder.Checklist()) {
			checklists = append(checklists, path)
		}
	}
	return checklists, states, err
}

// isChecklist goes by content only for a file that the user named, or that OpenClaw's doctor put away,
// since any to-do list looks much the same.
func isChecklist(path, start string, named bool) bool {
	if importer.Named(path, folder.ChecklistName) {
		return true
	}
	if !named && !strings.Contains(path, doctorsFolder) {
		return false
	}
	sections := checklist.Parse(start)
	hasCadence := slices.ContainsFunc(sections, func(s checklist.Section) bool {
		return s.Problem == nil && s.Schedule != checklist.DefaultSchedule
	})
	return len(sections) > 0 && heartbeatHeading.In(words.Fold(start)) || hasCadence && openBox.In(start)
}

// movedByDoctor points to the checklists that OpenClaw's doctor has moved. They may be any agent's, so the owner must choose.
func (im Importer) movedByDoctor(language lang.Code) []sdk.Source {
	dir := filepath.Join(im.Root, "backups", doctorsFolder)
	entries, _ := os.ReadDir(dir) // There is usually no such folder.
	if len(entries) == 0 || im.hasChecklist() {
		return nil
	}
	note := lang.T("OpenClaw's doctor moved a HEARTBEAT.md here, and its monitor scratch now runs that list. "+
		"To run it here, clear the scratch and name the file: `ganglion import PATH`.",
		"OpenClaw 的 doctor 已把 HEARTBEAT.md 移到这里，清单现由其 monitor scratch 运行。"+
			"若要改在这里运行，请清空 scratch，并用 `ganglion import 路径` 指定该文件。")
	return []sdk.Source{{Format: checklistFormat, Path: dir, Note: note.In(language)}}
}

func (im Importer) hasChecklist() bool {
	_, err := os.Stat(im.Folder.Checklist())
	return err == nil
}

func apartFromRoutines(list *jobs.List, j api.Job) api.Job {
	if list.IsBuiltin(j.Name) {
		j.Name += routineSuffix
	}
	return j
}
