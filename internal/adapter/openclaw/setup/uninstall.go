package setup

import (
	"context"
	"os"
	"slices"

	"ganglion/internal/adapter/openclaw"
	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/sdk/lang"
)

// Removal is what an uninstall will change.
type Removal struct {
	Uninstall bool            `json:"uninstall"`
	Changes   []config.Change `json:"changes"`

	config config.OpenClaw
	ledger ledger
	// isInvalid says that our settings fail our schema.
	isInvalid bool
}

// NewRemoval changes nothing.
func NewRemoval(ctx context.Context, c config.OpenClaw, isInvalid bool) (r Removal, err error) {
	r = Removal{config: c, isInvalid: isInvalid && c.At(config.SectionPath) != nil}
	// OpenClaw cannot be asked while its config is invalid.
	r.Uninstall = r.isInvalid && mayBeInstalled(c) || isInstalled(ctx, c)
	r.ledger, _, err = readLedger(c)
	if err != nil {
		return r, err
	}
	r.Changes, err = r.ledger.undo(c)
	return r, err
}

// IsEmpty reports whether nothing of Ganglion is in OpenClaw.
func (r Removal) IsEmpty() bool { return !r.Uninstall && len(r.Changes) == 0 }

// Describe says what will change.
func (r Removal) Describe() (text lang.Text) {
	if r.Uninstall {
		text = lang.T("• Uninstall the plugin; your data stays", "• 卸载插件，数据保持不变")
	}
	return lang.Lines(text, describe(r.Changes))
}

// Apply keeps the data, and Ganglion's settings beside it, for the CLI and the next install.
func (r Removal) Apply(ctx context.Context, progress func(lang.Text)) error {
	c := r.config
	unlock, err := lock(ctx, c)
	if err != nil {
		return err
	}
	defer unlock()
	if settings := c.At(config.SectionPath); hasSettings(settings) && (r.Uninstall || r.isInvalid) {
		if err := durable.WriteDocument(c.StandbyFile(), settings); err != nil {
			return err
		}
	}
	if r.isInvalid {
		if err := c.ClearSection(); err != nil {
			return err
		}
	}
	progress(lang.T("Uninstalling…", "正在卸载…"))
	if r.Uninstall {
		if _, err := openclaw.Run(ctx, "", "plugins", "uninstall", "ganglion", "--force"); err != nil {
			return err
		}
	}
	if err := r.restore(ctx); err != nil {
		return err
	}
	for _, folder := range []string{"bin", "builds"} {
		_ = os.RemoveAll(c.Own(folder)) // Windows keeps the one that is running.
	}
	return durable.Remove(ledgerFile(c))
}

// restore reads the config afresh, since OpenClaw's uninstall leaves an entry of its own making.
func (r Removal) restore(ctx context.Context) error {
	c, err := config.LoadFrom(r.config.Paths)
	if err != nil {
		return err
	}
	changes, err := r.ledger.undo(c)
	if err != nil {
		return err
	}
	// A patch merges objects, so the entry is cleared before an earlier one goes back.
	if slices.ContainsFunc(changes, func(change config.Change) bool { return change.Path == entryPath && change.Value != nil }) {
		if err := openclaw.Configure(ctx, []config.Change{{Path: entryPath}}); err != nil {
			return err
		}
	}
	return openclaw.Configure(ctx, changes)
}

// hasSettings is false for the empty section that an interrupted uninstall leaves, which must not replace the saved one.
func hasSettings(section []byte) bool { return len(section) > len("{}") }
