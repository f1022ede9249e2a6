package importer

import (
	"testing"

	"ganglion/sdk/sdktest"
)

func TestAPastedLessonLosesItsColourAndBullet(t *testing.T) {
	sdktest.Equal(t, lessonsIn("\x1b[32m-\u00a0a\x1b[0m"), []string{"a"})
}
