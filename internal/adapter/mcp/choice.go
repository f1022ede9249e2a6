package mcp

import (
	"slices"
	"strings"

	"ganglion/internal/host"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Choice is which tools to offer.
type Choice struct {
	// Names are of tools or of whole groups. None means all.
	Names    []string
	AllowRun bool
}

// among fails on a name that would give no tool, since a client shows only that a tool is missing.
func (c Choice) among(groups []host.Group) (chosen []tool, _ error) {
	var all []tool
	for _, group := range groups {
		for _, operation := range group.Operations {
			all = append(all, tool{operation, group})
		}
	}
	names := words.List(c.Names...)
	for _, name := range names {
		if err := c.check(name, all); err != nil {
			return nil, err
		}
	}
	for _, t := range all {
		if c.allows(t) && (len(names) == 0 || slices.ContainsFunc(names, t.goesBy)) {
			chosen = append(chosen, t)
		}
	}
	return chosen, nil
}

func (c Choice) allows(t tool) bool { return t.group.Enabled && (c.AllowRun || !t.RunsCommands) }

func (t tool) goesBy(name string) bool {
	name = strings.NewReplacer(".", "_", " ", "_").Replace(strings.ToLower(name))
	return name == t.name() || name == t.group.Name || name == t.group.Plugin
}

func (c Choice) check(name string, all []tool) error {
	named := slices.DeleteFunc(slices.Clone(all), func(t tool) bool { return !t.goesBy(name) })
	switch {
	case slices.ContainsFunc(named, c.allows):
		return nil
	case len(named) == 0:
		return sdk.Fail(sdk.InvalidInput, lang.T("there is no tool or group %q", "没有名为 %q 的工具或分组", name),
			lang.T("Name tools such as memory_search, or groups such as notes.", "请填写工具名（如 memory_search）或分组名（如 notes）。"))
	case !named[0].group.Enabled:
		return sdk.Fail(sdk.InvalidInput, lang.T("the plugin of %s is off", "%s 所属的插件已关闭", name),
			lang.T("Run `ganglion plugins enable %s`.", "请运行 `ganglion plugins enable %s`。", named[0].group.Plugin))
	}
	return sdk.Fail(sdk.InvalidInput, lang.T("%s runs commands", "%s 会运行命令", name), lang.T("Add --allow-run.", "请加上 --allow-run。"))
}
