package main

// Each suite registers itself when it is imported.
import ()
