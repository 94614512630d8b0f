package usertext

// This file reads JSON strictly. An error starts with the path of its field, which encoding/json would not give.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// ParseJSON returns a text's one value as a tree of nodes, whose numbers are of the type json.Number.
func ParseJSON(text []byte) (tree any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&tree)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", LineAt(text, syntax.Offset), err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errors.New("the JSON is empty or cut short")
	}
	if err == nil && len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return nil, errors.New("text follows the end of the JSON")
	}
	return tree, err
}

// LineAt returns the number of the line that holds an offset.
func LineAt(text []byte, offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// Fields has, for each field that an object may have, the function that stores its node.
type Fields map[string]func(node any) error

// Read reads an object. Its keys may be in any letter case.
func (known Fields) Read(node any) error {
	given, ok := node.(map[string]any)
	if !ok {
		return errors.New("must be an object")
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name := key
		if known[name] == nil {
			names := slices.Sorted(maps.Keys(known))
			i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
			if i < 0 {
				return Unknown("field", key, names)
			}
			name = names[i]
		}
		if err := known[name](given[key]); err != nil {
			return Within(name, err)
		}
	}
	return nil
}

// Into stores what a function makes of a node.
func Into[T any](field *T, read func(any) (T, error)) func(node any) error {
	return func(node any) (err error) {
		*field, err = read(node)
		return err
	}
}

// List stores what a function makes of each item of a list, which may not be empty.
func List[T any](field *[]T, read func(any) (T, error)) func(node any) error {
	return func(node any) (err error) {
		items, _ := node.([]any)
		if len(items) == 0 {
			return errors.New("must be a list that is not empty")
		}
		*field = make([]T, len(items))
		for i, item := range items {
			(*field)[i], err = read(item)
			if err != nil {
				return Within(Index("", i), err)
			}
		}
		return nil
	}
}

// FieldError is an error in the field at a path, such as args[1].want[0].count.
type FieldError struct {
	Path string
	Err  error
}

func (e FieldError) Error() string { return e.Path + ": " + e.Err.Error() }

// Within puts a field's name or index in front of an error's path. It returns nil for nil.
func Within(step string, err error) error {
	inner, ok := errors.AsType[FieldError](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return FieldError{step, err}
	case inner.Path[0] == '[':
		return FieldError{step + inner.Path, inner.Err}
	}
	return FieldError{step + "." + inner.Path, inner.Err}
}

// Index is the step of a path to an item of a list.
func Index(list string, i int) string { return list + "[" + strconv.Itoa(i) + "]" }
