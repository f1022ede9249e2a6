// Package invalid refuses a request because of one of its fields.
package invalid

import (
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Field is an InvalidInput error that names the field to mend, so that a model knows what to ask for.
func Field(name string, message, hint lang.Text) error {
	failure := sdk.Fail(sdk.InvalidInput, message, hint)
	failure.Field = name
	return failure
}
