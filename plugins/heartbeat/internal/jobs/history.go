package jobs

import (
	"os"
	"slices"

	"ganglion/kit/durable"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/folder"
)

// History gives the runs that are kept, oldest first, under the names that their jobs have now.
func (s Store) History(all []Job) ([]api.Ran, error) {
	runs, err := durable.ReadLines[api.Ran](s.Folder.History())
	present := presentNames(all)
	for i := range runs {
		runs[i].Job = present(runs[i].Job)
	}
	return runs, err
}

// AppendHistory adds a run, and halves a history that has passed its bound. Call it inside Update.
func (s Store) AppendHistory(ran api.Ran) error {
	path := s.Folder.History()
	if err := durable.AppendLines(path, ran); err != nil {
		return err
	}
	if info, err := os.Stat(path); err != nil || info.Size() <= folder.MaxLogBytes {
		return err
	}
	all, err := durable.ReadLines[api.Ran](path)
	if err != nil {
		return err
	}
	return durable.WriteLines(path, fairShare(all, folder.MaxLogBytes/2))
}

// fairShare keeps every job's last run, then every job's last but one, and so on while there is room.
// So a frequent job loses its own old runs, and never a rare job's.
func fairShare(all []api.Ran, room int) (kept []api.Ran) {
	ages := make([]int, len(all)) // How many later runs its job has.
	later := map[string]int{}
	var bytesByAge []int
	for i, ran := range slices.Backward(all) {
		ages[i] = later[ran.Job]
		later[ran.Job]++
		if ages[i] == len(bytesByAge) {
			bytesByAge = append(bytesByAge, 0)
		}
		line, _ := durable.EncodeLines(ran) // It was read from JSON.
		bytesByAge[ages[i]] += len(line)
	}
	depth := 0
	for depth < len(bytesByAge) && (depth == 0 || bytesByAge[depth] <= room) {
		room -= bytesByAge[depth]
		depth++
	}
	for i, ran := range all {
		if ages[i] < depth {
			kept = append(kept, ran)
		}
	}
	return kept
}
