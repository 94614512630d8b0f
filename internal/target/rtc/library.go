package rtc

// LibraryOptions keeps NVRTC from dropping the functions that no kernel calls.
func (*NVRTC) LibraryOptions() []string { return []string{"--relocatable-device-code=true"} }
