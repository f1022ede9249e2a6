package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/titanous/json5"

	"ganglion/kit/durable"
)

const (
	maxIncludeDepth = 10 // OpenClaw's own limit, which also ends a cycle.
	maxIncludes     = 1000
	maxFileBytes    = 16 << 20
	// maxBrackets bounds the depth, for which the parser has no limit of its own.
	maxBrackets = 100_000
)

// reader resolves $include and ${VARIABLE} in a JSON5 file.
type reader struct{ filesRead int }

func (r *reader) file(path string, depth int) (any, error) {
	r.filesRead++
	if depth > maxIncludeDepth || r.filesRead > maxIncludes {
		return nil, fmt.Errorf("%s: $include goes round in a circle, or passes %d levels or %d files", path, maxIncludeDepth, maxIncludes)
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MB", path, maxFileBytes>>20)
	}
	text, err := durable.ReadText(path)
	if err != nil || strings.TrimSpace(string(text)) == "" {
		return nil, err
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("%s has more than %d lists and objects", path, maxBrackets)
	}
	var tree any
	// The parser needs a line end after a final comment.
	if err := json5.Unmarshal(append(text, '\n'), &tree); err != nil {
		if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
			before := text[:min(max(int(syntax.Offset)-1, 0), len(text))]
			return nil, fmt.Errorf("%s line %d: %w", path, 1+strings.Count(string(before), "\n"), err)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r.resolve(tree, filepath.Dir(path), depth)
}

func (r *reader) resolve(node any, dir string, depth int) (resolved any, err error) {
	switch node := node.(type) {
	case string:
		return substitute(node), nil
	case []any:
		for i := range node {
			if node[i], err = r.resolve(node[i], dir, depth); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		includes, hasIncludes := node["$include"]
		delete(node, "$include")
		for key := range node {
			if node[key], err = r.resolve(node[key], dir, depth); err != nil {
				return nil, err
			}
		}
		if hasIncludes {
			included, err := r.include(includes, dir, depth)
			if err != nil || len(node) == 0 {
				return included, err
			}
			return merge(included, node), nil
		}
	}
	return node, nil
}

func (r *reader) include(targets any, dir string, depth int) (merged any, err error) {
	for _, target := range targetsOf(targets) {
		path, ok := target.(string)
		if !ok {
			return nil, fmt.Errorf("$include takes a path or a list of paths, not %v", target)
		}
		tree, err := r.file(includedPath(dir, path), depth+1)
		if err != nil {
			return nil, err
		}
		merged = merge(merged, tree)
	}
	return merged, nil
}

// HasInclude reports whether the main file has an $include at or below a path. OpenClaw will not delete such a key.
func (c OpenClaw) HasInclude(path string) bool {
	text, _ := durable.ReadText(c.File)         // A missing file has none.
	unresolved, _ := json.Marshal(parsed(text)) // The config has been loaded, so it encodes.
	return bytes.Contains(at(unresolved, path), []byte(`"$include"`))
}

// targetsOf takes the value of an $include, which is one path or a list.
func targetsOf(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

func includedPath(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// merge joins objects key by key and lists end to end. Otherwise the later value wins.
func merge(earlier, later any) any {
	switch later := later.(type) {
	case map[string]any:
		if earlier, ok := earlier.(map[string]any); ok {
			for key, value := range later {
				earlier[key] = merge(earlier[key], value)
			}
			return earlier
		}
	case []any:
		if earlier, ok := earlier.([]any); ok {
			return append(earlier, later...)
		}
	}
	return later
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$?\$\{[A-Z_][A-Z0-9_]*\}`) })

func substitute(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return variable().ReplaceAllStringFunc(text, func(reference string) string {
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		if value := os.Getenv(reference[2 : len(reference)-1]); value != "" {
			return value
		}
		return reference
	})
}
