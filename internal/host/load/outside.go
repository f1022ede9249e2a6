package load

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"ganglion/internal/host"
	"ganglion/internal/settings"
	"ganglion/internal/supervisor"
	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// reservedGroups are the host's commands that are no operations, and the tool that outside plugins share.
var reservedGroups = []string{"help", "completion", "mcp", "bridge", "dashboard", "external"}

const maxDescriptorBytes = 4 << 20

// Outside loads a plugin named in config. One that fails a check is listed with its problem, and offers nothing.
func (l Loader) Outside(ctx context.Context, id string, declared settings.Outside) *host.Plugin {
	p := &host.Plugin{Descriptor: sdk.Descriptor{ID: id}, Enabled: declared.Enabled, Outside: true}
	if p.Enabled {
		p.Problem = l.loadOutside(ctx, p, declared)
	}
	return p
}

func (l Loader) loadOutside(ctx context.Context, p *host.Plugin, declared settings.Outside) error {
	id := p.Descriptor.ID
	field := config.SectionPath + ".external." + id
	binary, err := l.resolve(declared.Path)
	if err != nil {
		return err
	}
	skillPath, err := l.resolve(cmp.Or(declared.Skill, filepath.Join(filepath.Dir(binary), "SKILL.md")))
	if err != nil {
		return err
	}
	markdown, err := durable.ReadText(skillPath)
	if err != nil {
		return sdk.Fail(sdk.InvalidConfig,
			lang.T("%s has no readable SKILL.md: %v", "%s 没有可读的 SKILL.md：%v", id, err),
			lang.T("Put it beside the binary, or name it in %s.skill.", "请把它放在可执行文件旁，或在 %s.skill 中指定。", field))
	}
	p.Skill, err = l.checkSkill(id, string(markdown))
	if err != nil {
		return err
	}
	launch := supervisor.Launch{Command: []string{binary}, Environ: run.BasicEnviron(declared.Env...)}
	launch.Checksum, err = hex.DecodeString(declared.SHA256)
	if err != nil {
		return err
	}
	descriptor, err := l.describe(ctx, launch, field)
	if err != nil {
		return err
	}
	if err := l.checkOutside(id, descriptor); err != nil {
		return sdk.Fail(sdk.InvalidConfig,
			lang.T("%s cannot be loaded: %v", "无法加载 %s：%v", id, err),
			lang.T("Tell the plugin's author.", "请联系插件作者。"))
	}
	section, err := json.Marshal(declared.Config)
	if err != nil {
		return err
	}
	section, err = manifest.NewValidator(descriptor.Config, field+".config").Check(section)
	if err != nil {
		return sdk.FailOn(sdk.InvalidConfig, err)
	}
	p.Descriptor = descriptor
	l.supervise(p, launch, section)
	return nil
}

func (l Loader) resolve(path string) (string, error) {
	return config.Resolve(filepath.Dir(l.Paths.File), path)
}

func (l Loader) checkOutside(id string, descriptor sdk.Descriptor) error {
	if descriptor.ID != id || !host.IsID(id) {
		return fmt.Errorf("the binary calls itself %q", descriptor.ID)
	}
	for _, operation := range descriptor.Operations {
		if group, _ := operation.Split(); group == "" {
			return fmt.Errorf("%q is in no group", operation.Name)
		}
	}
	for _, other := range l.Host.All() {
		if other.Descriptor.ID == id {
			return fmt.Errorf("the id %q is taken", id)
		}
		for group := range descriptor.Groups {
			if other.Descriptor.Groups[group] != "" || other.Descriptor.Operation(group) != nil || slices.Contains(reservedGroups, group) {
				return fmt.Errorf("the group name %q is taken", group)
			}
		}
	}
	return descriptor.Check()
}

// describe runs a binary once for each checksum, so that later starts of the host need not.
func (l Loader) describe(ctx context.Context, launch supervisor.Launch, field string) (sdk.Descriptor, error) {
	var descriptor sdk.Descriptor
	cache := l.Paths.Own("cache", hex.EncodeToString(launch.Checksum)+".json")
	if cached, err := durable.Read(cache); err == nil && json.Unmarshal(cached, &descriptor) == nil {
		return descriptor, nil
	}
	binary := launch.Command[0]
	actual, err := checksum(binary)
	if err != nil {
		return descriptor, sdk.Fail(sdk.InvalidConfig, lang.Plain(err.Error()), lang.T("Correct %s.path.", "请修正 %s.path。", field))
	}
	if !bytes.Equal(actual, launch.Checksum) {
		return descriptor, sdk.Fail(sdk.InvalidConfig,
			lang.T("%s has the SHA-256 %x, and the config expects %x", "%s 的 SHA-256 是 %x，而配置中是 %x", binary, actual, launch.Checksum),
			lang.T("If you trust this binary, update %s.sha256.", "如果信任这个文件，请更新 %s.sha256。", field))
	}
	output := run.NewTail(maxDescriptorBytes)
	receipt, err := local.Run(ctx, run.Command{
		Args:    []string{binary, "describe"},
		Env:     launch.Environ,
		Stdout:  output,
		Timeout: supervisor.StartTimeout,
	})
	if err == nil {
		err = json.Unmarshal([]byte(output.String()), &descriptor)
	}
	if err != nil {
		return descriptor, sdk.Fail(sdk.InvalidConfig,
			lang.T("`%s` gave no descriptor (exit code %d): %v", "`%s` 没有给出描述（退出码 %d）：%v", receipt.Command, receipt.ExitCode, err),
			lang.T("The binary must be executable, and its main must call sdk.Serve.", "该文件必须可执行，且 main 必须调用 sdk.Serve。"))
	}
	_ = durable.WriteCache(cache, []byte(output.String())) // Without it, the next start asks again.
	return descriptor, nil
}

func checksum(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}
