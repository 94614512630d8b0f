package stated

import "errors"

// address_size wants the size in bytes of one of the device's addresses in every element of out.
func init() {
	Register("address_size", Check{
		Fits: func(c *Case) error {
			if out, _ := c.Arg("out"); !allChecked(out) || out.Type.IsFloat() {
				return errors.New(`needs out, of integers that are all "checked"`)
			}
			return nil
		},
		Judge: func(t *Trial) {
			out, size := t.Arg("out"), uint64(t.Device.AddressBits/8)
			for i, got := range out.After {
				if got == size && !out.unwritten(i) {
					out.Right(i)
				} else {
					out.Wrong(i, size, "")
				}
			}
		},
	})
}
