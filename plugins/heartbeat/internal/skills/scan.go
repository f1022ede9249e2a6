package skills

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/config"
	"ganglion/sdk/lang"
)

// The limits of a scan.
const (
	maxDepth   = 6
	maxFolders = 20_000
)

// The sources of skills that the user did not choose.
const (
	bundled    = "bundled"
	fromPlugin = "plugin"
)

// root is a folder that OpenClaw loads skills from. Its dir is "" if that is not known.
type root struct{ source, dir string }

// rootsOf gives them in OpenClaw's order, in which the first skill of a name wins.
func rootsOf(openclaw config.OpenClaw, agent, workspace, bundledDir string) (roots []root) {
	if workspace != "" {
		roots = append(roots,
			root{"workspace", filepath.Join(workspace, "skills")},
			root{"workspace", filepath.Join(workspace, ".agents", "skills")},
		)
	}
	if filepath.Base(openclaw.Root) == ".openclaw" {
		personal, _ := config.Expand("~/.agents/skills") // With no home there are none.
		roots = append(roots, root{"personal", personal})
	}
	roots = append(roots,
		root{"managed", filepath.Join(openclaw.Root, "skills")},
		root{"workshop", filepath.Join(openclaw.Root, "agents", agent, "agent", "workshop-skills")},
		root{bundled, bundledDir},
	)
	for _, dir := range openclaw.Skills.Load.ExtraDirs {
		expanded, _ := config.Resolve("", dir)
		roots = append(roots, root{"extra", expanded})
	}
	return append(roots, root{fromPlugin, filepath.Join(openclaw.Root, "plugin-skills")})
}

func scan(openclaw config.OpenClaw, agent, workspace string) Inventory {
	bundledDir := findBundled()
	s := scanner{openclaw: openclaw, seen: map[string]bool{}}
	for _, root := range rootsOf(openclaw, agent, workspace, bundledDir) {
		if root.dir != "" {
			s.walk(root.source, root.dir, 0)
		}
	}
	slices.SortFunc(s.skills, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	found := Inventory{Skills: s.skills}
	if bundledDir == "" {
		found.Note = lang.T("OpenClaw's own skills are left out, since the openclaw command is not on the PATH.",
			"PATH 中没有 openclaw 命令，因此未包含 OpenClaw 自带的技能。")
	}
	return found
}

// findBundled looks above the script that the Gateway runs, and above the openclaw command.
func findBundled() string {
	if dir := os.Getenv("OPENCLAW_BUNDLED_SKILLS_DIR"); dir != "" {
		return dir
	}
	command, _ := exec.LookPath("openclaw")
	for _, start := range []string{os.Getenv("GANGLION_OPENCLAW_MAIN"), command} {
		path, err := filepath.EvalSymlinks(start)
		if start == "" || err != nil {
			continue
		}
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			// On Windows the command is a script beside node_modules, and no link.
			for _, install := range []string{dir, filepath.Join(dir, "node_modules", "openclaw")} {
				if _, err := os.Stat(filepath.Join(install, "openclaw.mjs")); err == nil {
					return filepath.Join(install, "skills")
				}
			}
		}
	}
	return ""
}

type scanner struct {
	openclaw config.OpenClaw
	skills   []Skill
	seen     map[string]bool // By name.
	folders  int
}

func (s *scanner) walk(source, dir string, depth int) {
	if info, err := os.Stat(filepath.Join(dir, "SKILL.md")); err == nil && info.Mode().IsRegular() {
		skill := read(s.openclaw, source, dir, info.Size())
		if !s.seen[skill.Name] {
			s.seen[skill.Name] = true
			s.skills = append(s.skills, skill)
		}
		return
	}
	entries, _ := os.ReadDir(dir) // Most roots do not exist.
	for _, entry := range entries {
		name := entry.Name()
		mayHoldSkills := !entry.Type().IsRegular() && name[0] != '.' && name != "node_modules"
		if mayHoldSkills && depth < maxDepth && s.folders < maxFolders {
			s.folders++
			s.walk(source, filepath.Join(dir, name), depth+1)
		}
	}
}
