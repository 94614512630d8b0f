package session

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/usertext"
)

// Secrets returns what nothing that the run writes may hold.
func (c *Config) Secrets() usertext.Secrets { return usertext.SecretsOf(c.Compiler) }

// expandSecrets fills in what a replay line leaves to the environment.
func (c *Config) expandSecrets() (err error) {
	secrets := c.Secrets()
	if c.Compiler, err = secrets.Expand(c.Compiler); err != nil {
		return fmt.Errorf("--compiler: %w", err)
	}
	if c.BuildOptions, err = secrets.Expand(c.BuildOptions); err != nil {
		return fmt.Errorf("--build-options: %w", err)
	}
	return nil
}
