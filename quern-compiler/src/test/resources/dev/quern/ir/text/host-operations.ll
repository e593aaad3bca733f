; Every operation that the JIT takes, and every form of constant and global.
%pair = type { i8, <3 x float> }

@bytes = addrspace(2) constant [6 x i8] c"a\22\5C\00\FFz", align 1, !quern.name !{!"caf\C3\A9"}
@zeros = addrspace(1) global [1000000000 x i8] zeroinitializer, align 16
@tile = addrspace(3) global [64 x float] undef, align 4
@"two words" = addrspace(1) global <{ i32, ptr addrspace(2), ptr addrspace(1), [100 x i8] }> <{ i32 -2, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @bytes, i64 3), ptr addrspace(1) @"two words", [100 x i8] zeroinitializer }>, align 8
@table = addrspace(2) constant [2 x %pair] [%pair { i8 1, <3 x float> <float 1.0, float 2.0, float 3.0> }, %pair zeroinitializer]

declare i32 @printf(ptr addrspace(2), ...)
declare float @_Z3sinf(float) "quern-pure"
declare void @wait() convergent

define i32 @integers(i32 %x, i32 %"odd \22name") alwaysinline {
  %1 = add nsw i32 %x, %"odd \22name"
  %2 = sub i32 %1, -2147483648
  %3 = mul i32 %2, 4294967295
  %4 = sdiv i32 %3, 3
  %5 = udiv i32 %4, 3
  %6 = srem i32 %5, 3
  %7 = urem i32 %6, 3
  %8 = shl i32 %7, 3
  %9 = lshr i32 %8, 3
  %10 = ashr i32 %9, 3
  %11 = and i32 %10, 3
  %12 = or i32 %11, undef
  %13 = xor i32 %12, 3
  %14 = call i32 @llvm.smin.i32(i32 %13, i32 %x)
  %15 = call i32 @llvm.smax.i32(i32 %14, i32 %x)
  %16 = call i32 @llvm.umin.i32(i32 %15, i32 %x)
  %17 = call i32 @llvm.umax.i32(i32 %16, i32 %x)
  %18 = call i32 @llvm.sadd.sat.i32(i32 %17, i32 %x)
  %19 = call i32 @llvm.uadd.sat.i32(i32 %18, i32 %x)
  %20 = call i32 @llvm.ssub.sat.i32(i32 %19, i32 %x)
  %21 = call i32 @llvm.usub.sat.i32(i32 %20, i32 %x)
  %22 = call i32 @llvm.abs.i32(i32 %21, i1 false)
  %23 = call i32 @llvm.ctlz.i32(i32 %22, i1 false)
  %24 = call i32 @llvm.cttz.i32(i32 %23, i1 false)
  %25 = call i32 @llvm.ctpop.i32(i32 %24)
  %26 = call i32 @llvm.fshl.i32(i32 %25, i32 %x, i32 7)
  ret i32 %26
}

define <2 x float> @floats(<2 x float> %x, half %h, double %d) noinline "quern-library" {
  %1 = fneg <2 x float> %x
  %2 = fadd fast <2 x float> %1, splat (float 1.0e+00)
  %3 = fsub nnan ninf <2 x float> %2, <float -0.0, float 0x7FF0000000000000>
  %4 = fmul nsz arcp contract afn reassoc <2 x float> %3, <float 0x7FF0000020000000, float undef>
  %5 = fdiv <2 x float> %4, <float 0x36A0000000000000, float 0x3FB99999A0000000>
  %6 = call contract <2 x float> @llvm.fma.v2f32(<2 x float> %5, <2 x float> %x, <2 x float> zeroinitializer)
  %7 = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %6, <2 x float> %x, <2 x float> %x)
  %8 = call half @llvm.sqrt.f16(half 0xH0001)
  %9 = call half @llvm.fabs.f16(half 0xHFE01)
  %10 = call double @llvm.copysign.f64(double %d, double 4.9e-324)
  %11 = call double @llvm.floor.f64(double 0xFFF8000000000001)
  %12 = call double @llvm.ceil.f64(double 1.0e300)
  %13 = call double @llvm.trunc.f64(double %d)
  %14 = call double @llvm.rint.f64(double %d)
  %15 = call half @llvm.minnum.f16(half %h, half 1.5)
  %16 = call double @llvm.maxnum.f64(double %d, double %d)
  %17 = fcmp nnan une <2 x float> %7, %x
  %18 = select <2 x i1> %17, <2 x float> %7, <2 x float> %x
  %19 = call fast float @_Z3sinf(float 2.0)
  ret <2 x float> %18
}

define void @conversions(i32 %x, <4 x i8> %v, ptr addrspace(1) %p) {
  %1 = trunc i32 %x to i4
  %2 = zext i4 %1 to i64
  %3 = sext <4 x i8> %v to <4 x i32>
  %4 = sitofp i32 %x to double
  %5 = uitofp i32 %x to half
  %6 = fptrunc double %4 to float
  %7 = fpext half %5 to float
  %8 = fptosi float %6 to i32
  %9 = fptoui float %7 to i8
  %10 = ptrtoint ptr addrspace(1) %p to i64
  %11 = inttoptr i64 %10 to ptr addrspace(3)
  %12 = bitcast <4 x i8> %v to float
  %13 = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %14 = icmp ne ptr addrspace(4) %13, null
  %15 = extractelement <4 x i8> %v, i32 %x
  %16 = insertelement <4 x i8> %v, i8 %15, i32 1
  %17 = shufflevector <4 x i8> %16, <4 x i8> undef, <3 x i32> <i32 7, i32 undef, i32 0>
  ret void
}

define void @memory(ptr byval([16 x i8]) align 8 %s, ptr addrspace(1) %p, <4 x i32> %offsets, <4 x i1> %mask) {
  %a = alloca [16 x i8], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %a, ptr align 8 %s, i64 16, i1 false)
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 4 %p, i8 0, i64 8, i1 true)
  %q = getelementptr i8, ptr addrspace(1) %p, i64 -4
  %x = load atomic volatile i32, ptr addrspace(1) %q seq_cst, align 4, !tbaa !2
  store volatile i32 %x, ptr addrspace(3) @tile, align 2
  store atomic i32 %x, ptr addrspace(1) @zeros seq_cst, align 4
  %old = atomicrmw umax ptr addrspace(1) %p, i32 %x seq_cst, align 4
  %sum = atomicrmw fadd ptr addrspace(1) %p, float 1.0 seq_cst, align 4
  %seen = call i32 @quern.cmpxchg.i32.p1(ptr addrspace(1) align 4 %p, i32 %old, i32 0)
  fence seq_cst
  %all = getelementptr i8, ptr addrspace(1) %p, <4 x i32> %offsets
  %row = call <4 x float> @llvm.masked.load.v4f32.p1(ptr addrspace(1) %p, i32 4, <4 x i1> %mask, <4 x float> undef)
  %any = call <4 x float> @llvm.masked.gather.v4f32.v4p1(<4 x ptr addrspace(1)> %all, i32 4, <4 x i1> %mask, <4 x float> %row)
  call void @llvm.masked.store.v4f32.p1(<4 x float> %any, ptr addrspace(1) %p, i32 2, <4 x i1> %mask), !tbaa !2
  call void @llvm.masked.scatter.v4f32.v4p1(<4 x float> %any, <4 x ptr addrspace(1)> %all, i32 1, <4 x i1> splat (i1 true))
  %n = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @bytes, i32 %seen, double 1.0)
  ret void
}

define spir_kernel void @control(i32 %x, ptr byval([16 x i8]) align 8 %s) {
entry:
  call void @memory(ptr byval([16 x i8]) align 8 %s, ptr addrspace(1) null, <4 x i32> zeroinitializer, <4 x i1> zeroinitializer)
  switch i32 %x, label %loop [
    i32 1, label %loop
    i32 -1, label %"dead end"
  ]
loop:
  %i = phi i32 [ 0, %entry ], [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %x
  br i1 %more, label %loop, label %done, !prof !{!"branch_weights", i32 2000, i32 1}, !llvm.loop !3
"dead end":
  unreachable
done:
  br label %exit
exit:
  ret void
}

!0 = !{!"quern"}
!1 = !{!"7", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = distinct !{!3, !{!"llvm.loop.unroll.disable"}}
