; What LLVM's optimiser makes and OpenCL C cannot say. operations.program_test has the results.
target triple = "spir64"

%struct.Node = type { i8, ptr addrspace(2), [2 x i16] }

@last = addrspace(2) constant %struct.Node { i8 7, ptr addrspace(2) null, [2 x i16] [i16 -1, i16 300] }
@first = addrspace(2) constant %struct.Node { i8 1, ptr addrspace(2) getelementptr inbounds (%struct.Node, ptr addrspace(2) @last, i64 0, i32 2, i64 1), [2 x i16] zeroinitializer }
@tile = internal addrspace(3) global [4 x i32] undef
@halves = alias { i32, i1 } (i128), ptr @split

; Moves n elements one place up and then n one place down, and fills the next n bytes.
define spir_kernel void @move(ptr addrspace(1) %p, i32 %n) !kernel_arg_base_type !0 {
  %count = zext i32 %n to i64
  %bytes = shl nuw nsw i64 %count, 2
  %up = getelementptr inbounds i32, ptr addrspace(1) %p, i64 1
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) align 4 %up, ptr addrspace(1) align 4 %p, i64 %bytes, i1 false)
  %low = getelementptr inbounds i8, ptr addrspace(1) %p, i64 16
  %high = getelementptr inbounds i8, ptr addrspace(1) %p, i64 20
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) align 4 %low, ptr addrspace(1) align 4 %high, i64 %bytes, i1 false)
  %end = getelementptr inbounds [4 x i32], ptr addrspace(1) %p, i64 2, i64 0
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 4 %end, i8 1, i64 %count, i1 false)
  ret void
}

define internal { i32, i1 } @split(i128 %x) {
  %quotient = udiv i128 %x, 18446744073709551616
  %word = trunc i128 %quotient to i32
  %odd = trunc i128 %x to i1
  %a = insertvalue { i32, i1 } poison, i32 %word, 0
  %b = insertvalue { i32, i1 } %a, i1 %odd, 1
  ret { i32, i1 } %b
}

define internal i24 @twice(i24 %x) noinline {
  %y = shl i24 %x, 1
  ret i24 %y
}

define spir_kernel void @values(ptr addrspace(1) %out, i32 %n) !kernel_arg_base_type !0 {
entry:
  %wide = sext i32 %n to i128
  %shifted = shl i128 %wide, 66
  %pair = call { i32, i1 } @halves(i128 %shifted)
  %v0 = extractvalue { i32, i1 } %pair, 0
  %link = load ptr addrspace(2), ptr addrspace(2) getelementptr inbounds (i8, ptr addrspace(2) @first, i64 8)
  %short = load i16, ptr addrspace(2) %link
  %v1 = zext i16 %short to i32
  %narrow = trunc i32 %n to i24
  %doubled = call i24 @twice(i24 %narrow)
  %v2 = zext i24 %doubled to i32
  %negative = icmp slt i32 %n, 0
  br i1 %negative, label %side, label %join

side:
  br label %join

join:
  %place = phi ptr addrspace(4) [ addrspacecast (ptr addrspace(3) getelementptr ([4 x i32], ptr addrspace(3) @tile, i64 0, i64 2) to ptr addrspace(4)), %side ], [ addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)), %entry ]
  store i32 5, ptr addrspace(4) %place
  %swap = cmpxchg ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @tile, i64 2), i32 5, i32 6 seq_cst monotonic
  %swapped = extractvalue { i32, i1 } %swap, 1
  ; The count is past the width, and the result is not used.
  %poison = shl i32 1, %n
  %frozen = freeze i32 %poison
  %v3 = select i1 %swapped, i32 9, i32 %frozen
  %a = insertelement <5 x i32> zeroinitializer, i32 %v0, i64 0
  %b = insertelement <5 x i32> %a, i32 %v1, i64 1
  %c = insertelement <5 x i32> %b, i32 %v2, i64 2
  %d = insertelement <5 x i32> %c, i32 %v3, i64 3
  %four = shufflevector <5 x i32> %d, <5 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %large = icmp sgt <4 x i32> %four, <i32 10, i32 10, i32 10, i32 10>
  %mask = bitcast <4 x i1> %large to i4
  %v4 = zext i4 %mask to i32
  %all = insertelement <5 x i32> %d, i32 %v4, i64 4
  store <5 x i32> %all, ptr addrspace(1) %out, align 4
  ret void
}

; The vectorizer pairs up the products in the closed form of a loop's sum.
define spir_kernel void @products(ptr addrspace(1) %out, i32 %n) !kernel_arg_base_type !0 {
  %wide = zext i32 %n to i65
  %one = insertelement <2 x i65> poison, i65 %wide, i64 0
  %both = shufflevector <2 x i65> %one, <2 x i65> poison, <2 x i32> zeroinitializer
  %products = mul <2 x i65> %both, <i65 4611686018427387904, i65 -4611686018427387904>
  %high = lshr <2 x i65> %products, <i65 62, i65 62>
  %narrow = trunc <2 x i65> %high to <2 x i32>
  store <2 x i32> %narrow, ptr addrspace(1) %out
  ret void
}

!0 =  !{!"int*", !"int"}
