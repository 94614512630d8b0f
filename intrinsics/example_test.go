package intrinsics_test

import (
	"fmt"
	"math"

	"github.com/bitexact/bitexact/intrinsics"
)

func Example() {
	fmt.Printf("%#x\n", intrinsics.BytePerm(0x33221180, 0x77665544, 0x3218))
	fmt.Println(intrinsics.MadSat[int32](-1, 1, 1), intrinsics.Hadd[int8](-1, 0))
	fmt.Println(intrinsics.ConvertSat[uint8](float32(2.5), intrinsics.RTE), intrinsics.ConvertSat[int32](math.NaN(), intrinsics.RTZ))
	fmt.Println(intrinsics.Add[float32](1, 0x1p-60, intrinsics.RTP))
	// Output:
	// 0x33221180
	// 0 -1
	// 2 0
	// 1.0000001
}
