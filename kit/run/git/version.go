package git

import (
	"context"

	"github.com/Masterminds/semver/v3"

	"ganglion/kit/text/words"
)

// OldestVersion is the first with `rev-parse --path-format`.
const OldestVersion = "2.31"

// versionNumber leaves out a vendor's ending, as in "2.39.5 (Apple Git-154)" and "2.47.1.windows.1".
var versionNumber = words.NewPattern(`\d+\.\d+(?:\.\d+)?`)

// Version gives that of the git on the PATH.
func Version(ctx context.Context) (string, error) {
	output, err := Tree{}.Run(ctx, "version")
	return versionNumber().FindString(output), err
}

// IsTooOld is false for a version that cannot be read.
func IsTooOld(version string) bool {
	found, err := semver.NewVersion(version)
	return err == nil && found.LessThan(semver.MustParse(OldestVersion))
}
