package opencl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	platformVersion = 0x0901
	platformName    = 0x0902
	deviceTypeCPU   = 1 << 1
	deviceTypeAll   = 0xFFFFFFFF
)

// candidate is a device that the loader offers.
type candidate struct {
	platform, device handle
	name             string
	platformName     string
	platformVersion  string
}

// Count returns how many devices there are, and an error that says what to install if none.
func Count() (int, error) {
	_, all, err := candidates()
	return len(all), err
}

// candidates loads OpenCL, and lists the devices of every platform. It asks for all types, since
// some platforms have no default device.
func candidates() (*api, []candidate, error) {
	cl, err := load()
	if err != nil {
		return nil, nil, err
	}
	var all []candidate
	for _, platform := range handles(cl.GetPlatformIDs) {
		devices := handles(func(count uint32, list *handle, countOut *uint32) status {
			return cl.GetDeviceIDs(platform, deviceTypeAll, count, list, countOut)
		})
		for _, device := range devices {
			all = append(all, candidate{
				platform:        platform,
				device:          device,
				name:            infoText(cl.GetDeviceInfo, device, deviceName),
				platformName:    infoText(cl.GetPlatformInfo, platform, platformName),
				platformVersion: infoText(cl.GetPlatformInfo, platform, platformVersion),
			})
		}
	}
	if len(all) == 0 {
		return nil, nil, errors.New(
			"no OpenCL device; install a driver, such as Debian's pocl-opencl-icd, or check OCL_ICD_VENDORS")
	}
	return cl, all, nil
}

// handles asks for a count and then for that many objects. An empty list is an error code in OpenCL.
func handles(get func(count uint32, list *handle, countOut *uint32) status) []handle {
	var count uint32
	if get(0, nil, &count) != success || count == 0 {
		return nil
	}
	list := make([]handle, count)
	if get(count, &list[0], nil) != success {
		return nil
	}
	return list
}

// choose returns the device with an index, or the one whose platform or name
// holds a text. Platforms come first, since a CPU device bears the name of the
// processor's maker whoever wrote its driver.
func choose(all []candidate, selector string) (candidate, error) {
	if selector == "" {
		return all[0], nil
	}
	if n, err := strconv.Atoi(selector); err == nil {
		if n < 0 || n >= len(all) {
			return candidate{}, fmt.Errorf("there is no OpenCL device %d; choose from %s", n, describeAll(all))
		}
		return all[n], nil
	}
	holds := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(selector)) }
	for _, matches := range []func(candidate) bool{
		func(c candidate) bool { return strings.EqualFold(c.name, selector) },
		func(c candidate) bool { return holds(c.platformName + " " + c.platformVersion) },
		func(c candidate) bool { return holds(c.name) },
	} {
		if i := slices.IndexFunc(all, matches); i >= 0 {
			if slices.ContainsFunc(all[i+1:], matches) {
				return candidate{}, fmt.Errorf("%q matches several OpenCL devices; choose from %s", selector,
					describeAll(all))
			}
			return all[i], nil
		}
	}
	return candidate{}, fmt.Errorf("no OpenCL device matches %q; choose from %s", selector, describeAll(all))
}

func describeAll(all []candidate) string {
	names := make([]string, len(all))
	for i, c := range all {
		names[i] = fmt.Sprintf("opencl:%d (%s, %s)", i, c.platformName, c.name)
	}
	return strings.Join(names, ", ")
}
