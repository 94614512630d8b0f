target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()

define ptx_kernel void @add_rte_float__LABEL(ptr %out, ptr %a, ptr %b, i32 %n) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = mul i32 %block, %size
  %i = add i32 %first, %thread
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %body, label %done
body:
  %at.a = getelementptr float, ptr %a, i32 %i
  %at.b = getelementptr float, ptr %b, i32 %i
  %at.out = getelementptr float, ptr %out, i32 %i
  %x = load float, ptr %at.a
  %y = load float, ptr %at.b
  %sum = fadd float %x, %y
  store float %sum, ptr %at.out
  br label %done
done:
  ret void
}
