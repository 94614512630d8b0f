// Package compilers turns sources into PTX, SPIR-V or AMD's code with no GPU: by Clang, by NVRTC
// and hiprtc, whose interfaces mirror each other, and by the user's own command.
package compilers
