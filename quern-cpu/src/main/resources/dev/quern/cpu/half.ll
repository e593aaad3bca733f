; What LLVM calls to convert halves on an x86 without F16C.

define float @__extendhfsf2(half %half) nounwind {
  %short = bitcast half %half to i16
  %bits = sext i16 %short to i32
  %magnitude = and i32 %bits, 32767
  %moved = shl i32 %magnitude, 13
  %normal = add i32 %moved, u0x38000000
  %special = or i32 %moved, u0x7F800000
  ; A subnormal counts units of 2^-24.
  %units = sitofp i32 %magnitude to float
  %scaled = fmul float %units, 0x3E70000000000000
  %tiny = bitcast float %scaled to i32
  %is.tiny = icmp ult i32 %magnitude, u0x400
  %is.special = icmp uge i32 %magnitude, u0x7C00
  %finite = select i1 %is.tiny, i32 %tiny, i32 %normal
  %positive = select i1 %is.special, i32 %special, i32 %finite
  %sign = and i32 %bits, u0x80000000
  %all = or i32 %positive, %sign
  %result = bitcast i32 %all to float
  ret float %result
}

define half @__truncsfhf2(float %float) nounwind {
  %bits = bitcast float %float to i32
  %magnitude = and i32 %bits, u0x7FFFFFFF
  ; Take 112 off the exponent, and round the 13 bits that go to the nearest, ties to even.
  %kept = lshr i32 %magnitude, 13
  %odd = and i32 %kept, 1
  %rebased = sub i32 %magnitude, u0x37FFF001
  %rounded = add i32 %rebased, %odd
  %shifted = lshr i32 %rounded, 13
  %normal = call i32 @llvm.umin.i32(i32 %shifted, i32 u0x7C00)
  ; Next to 0.5, a float's last place is 2^-24, as a subnormal half's is.
  %absolute = bitcast i32 %magnitude to float
  %sum = fadd float %absolute, 0.5
  %tiny = bitcast float %sum to i32
  %is.tiny = icmp ult i32 %magnitude, u0x38800000
  %is.nan = icmp ugt i32 %magnitude, u0x7F800000
  %number = select i1 %is.tiny, i32 %tiny, i32 %normal
  %positive = select i1 %is.nan, i32 u0x7E00, i32 %number
  %top = lshr i32 %bits, 16
  %sign = and i32 %top, u0x8000
  %all = or i32 %positive, %sign
  %short = trunc i32 %all to i16
  %result = bitcast i16 %short to half
  ret half %result
}
