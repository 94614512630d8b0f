package ptx_test

import (
	"fmt"

	"github.com/bitexact/bitexact/ptx"
)

func ExampleBuilder() {
	m := &ptx.Module{Version: ptx.Version{Major: 6}, Target: []string{"sm_53"}, AddressSize: 64}
	b := m.NewEntry("halve")
	data, count := b.Param(ptx.U64, "data"), b.Param(ptx.U32, "n")

	done := b.NewLabel()
	i := b.Op(ptx.Mov, ptx.U32)(ptx.TidX)
	n := b.Op(ptx.Ld, ptx.Param, ptx.U32)(ptx.At(count, 0))
	b.If(b.Op(ptx.Setp, ptx.GE, ptx.U32)(i, n)).Do(ptx.Bra)(done)
	base := b.Op(ptx.Ld, ptx.Param, ptx.U64)(ptx.At(data, 0))
	element := ptx.At(b.Op(ptx.Mad, ptx.Wide, ptx.U32)(i, ptx.Int(4), base), 0)
	x := b.Op(ptx.Ld, ptx.F32)(element)
	b.Do(ptx.St, ptx.F32)(element, b.Op(ptx.Mul, ptx.RZ, ptx.F32)(x, ptx.Float32(0x3F000000)))
	b.Mark(done)
	b.Do(ptx.Ret)()

	fmt.Print(m)
	// Output:
	// .version 6.0
	// .target sm_53
	// .address_size 64
	//
	// .visible .entry halve(.param .u64 data, .param .u32 n)
	// {
	// 	.reg .b32 %r<4>;
	// 	.reg .pred %p<1>;
	// 	.reg .b64 %rd<2>;
	// 	mov.u32 %r0, %tid.x;
	// 	ld.param.u32 %r1, [n];
	// 	setp.ge.u32 %p0, %r0, %r1;
	// 	@%p0 bra $L0;
	// 	ld.param.u64 %rd0, [data];
	// 	mad.wide.u32 %rd1, %r0, 4, %rd0;
	// 	ld.f32 %r2, [%rd1];
	// 	mul.rz.f32 %r3, %r2, 0f3F000000;
	// 	st.f32 [%rd1], %r3;
	// $L0:
	// 	ret;
	// }
}
