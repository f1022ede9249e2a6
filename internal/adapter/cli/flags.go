package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// fields is an operation's input, whose shape is known only from its schema.
type fields map[string]any

// FlagName is the flag for an input field.
func FlagName(field string) string { return dashed(field) }

// addFlags gives each input field a flag, and returns the input that parsing will fill.
func (a *app) addFlags(command *cobra.Command, operation sdk.Operation) fields {
	input := fields{}
	for name, schema := range manifest.Fields(operation.Input) {
		if name == operation.Arg {
			continue
		}
		usage := a.wording(schema.Description)
		choices := enumWords(schema)
		if len(choices) > 0 {
			usage += lang.T(" One of: %s.", "可选值：%s。", strings.Join(choices, ", ")).In(a.language)
		}
		if slices.Contains(operation.Input.Required, name) {
			usage += lang.T(" Required.", "必填。").In(a.language)
		}
		flag := command.Flags().VarPF(fieldFlag{name, schema, input}, FlagName(name), "", usage)
		if schema.Type == "boolean" {
			flag.NoOptDefVal = "true"
		}
		if len(choices) > 0 {
			complete := cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
			_ = command.RegisterFlagCompletionFunc(flag.Name, complete) // The flag exists.
		}
	}
	return input
}

func enumWords(schema *manifest.Schema) []string {
	words := make([]string, len(schema.Enum))
	for i, choice := range schema.Enum {
		words[i] = fmt.Sprint(choice)
	}
	return words
}

// fieldFlag is a pflag.Value that writes one field of the input.
type fieldFlag struct {
	name   string
	schema *manifest.Schema
	input  fields
}

func (f fieldFlag) String() string {
	if f.schema.Default == nil {
		return ""
	}
	return fmt.Sprint(f.schema.Default)
}

func (f fieldFlag) Type() string {
	switch f.schema.Type {
	case "boolean":
		return "bool"
	case "array":
		return "list"
	case "string":
		return "text"
	}
	return f.schema.Type
}

func (f fieldFlag) Set(word string) (err error) {
	if f.schema.Type != "array" {
		f.input[f.name], err = parseWord(f.schema, word)
		return err
	}
	item, err := parseWord(f.schema.Items, word)
	earlier, _ := f.input[f.name].([]any)
	f.input[f.name] = append(earlier, item)
	return err
}

func parseWord(schema *manifest.Schema, word string) (any, error) {
	switch schema.Type {
	case "string":
		for _, choice := range enumWords(schema) {
			if strings.EqualFold(choice, word) {
				return choice, nil
			}
		}
		return word, nil
	case "boolean":
		return strconv.ParseBool(word)
	case "integer", "number":
		number, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, errors.New("not a number")
		}
		return number, nil
	}
	if !json.Valid([]byte(word)) {
		return nil, errors.New("not JSON")
	}
	return json.RawMessage(word), nil
}
