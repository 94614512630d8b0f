package session

import (
	"context"
	"io"
)

// OpenSuites is Open and then Add, whose notes go to a writer. After an error nothing is left open.
func OpenSuites(ctx context.Context, c Config, notes io.Writer, names ...string) (*Session, error) {
	s, err := Open(ctx, c)
	if err != nil {
		return nil, err
	}
	s.Notes = notes
	if err := s.Add(ctx, names...); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}
