package sdktest

import "testing"

func TestOnlyGoPluginsOwnRaceIsDropped(t *testing.T) {
	const opening, rest = "==================\nWARNING: DATA RACE\n", "Read at 0x1 by goroutine 12:\n  yamux.DefaultConfig()\n\n==================\n"
	Equal(t, WithoutGoPluginsRace(opening+"level=DEBUG\n"+opening+rest+rest), "level=DEBUG\n")
	Holds(t, WithoutGoPluginsRace(opening+rest+opening+"Write at 0x2 by goroutine 7:\n  plugin.save()\n"), "DATA RACE", "plugin.save")
}
