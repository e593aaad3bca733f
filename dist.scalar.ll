@panel = addrspace(3) global [1048704 x i8] undef, align 64

define spir_kernel void @dist(ptr addrspace(1) %out, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) {
entry:
  %0 = and i32 %n, -16
  %1 = call i64 @quern.group_id(i32 0)
  %2 = call i64 @quern.enqueued_local_size(i32 0)
  %3 = mul i64 %1, %2
  %4 = and i64 %3, -16
  %5 = call i64 @quern.local_id(i32 0)
  %6 = call i32 @quern.sub_group_local_id()
  %7 = zext i32 %6 to i64
  %8 = add i64 %5, %7
  %9 = add i64 %4, %8
  %x = trunc i64 %9 to i32
  %10 = call i64 @quern.group_id(i32 1)
  %11 = call i64 @quern.enqueued_local_size(i32 1)
  %12 = mul i64 %10, %11
  %13 = call i64 @quern.local_id(i32 1)
  %14 = call i64 @quern.local_id(i32 1)
  %15 = add i64 %14, 1
  %16 = call i64 @quern.local_id(i32 1)
  %17 = add i64 %16, 2
  %18 = call i64 @quern.local_id(i32 1)
  %19 = add i64 %18, 3
  %20 = add i64 %12, %13
  %21 = add i64 %12, %15
  %22 = add i64 %12, %17
  %23 = add i64 %12, %19
  %y = trunc i64 %20 to i32
  %y.1 = trunc i64 %21 to i32
  %y.2 = trunc i64 %22 to i32
  %y.3 = trunc i64 %23 to i32
  %24 = mul nsw i32 %y, %0
  %25 = mul nsw i32 %y.1, %0
  %26 = mul nsw i32 %y.2, %0
  %27 = mul nsw i32 %y.3, %0
  %28 = call i64 @quern.local_id(i32 0)
  %29 = call i64 @quern.local_id(i32 1)
  %30 = call i64 @quern.local_id(i32 2)
  %31 = or i64 %29, %30
  %32 = or i64 %28, %31
  %33 = icmp eq i64 %32, 0
  %34 = call i32 @quern.sub_group_local_id()
  %35 = zext i32 %34 to i64
  %36 = mul i64 %35, 4
  %37 = add i64 0, %36
  %38 = getelementptr i8, ptr addrspace(3) @panel, i64 %37
  %39 = load i32, ptr addrspace(3) %38, align 1
  %40 = select i1 %33, i32 0, i32 %39
  %41 = call i32 @quern.sub_group_local_id()
  %42 = zext i32 %41 to i64
  %43 = mul i64 %42, 4
  %44 = add i64 0, %43
  %45 = getelementptr i8, ptr addrspace(3) @panel, i64 %44
  store i32 %40, ptr addrspace(3) %45, align 1
  br label %121
loop:
  %46 = phi i64 [ 0, %238 ], [ %120, %117 ]
  %47 = phi i64 [ 0, %238 ], [ %119, %117 ]
  %48 = phi i64 [ 0, %238 ], [ %118, %117 ]
  %s = phi float [ %91, %117 ], [ 0.0, %238 ]
  %s.1 = phi float [ %92, %117 ], [ 0.0, %238 ]
  %s.2 = phi float [ %93, %117 ], [ 0.0, %238 ]
  %s.3 = phi float [ %94, %117 ], [ 0.0, %238 ]
  %k = phi i32 [ %95, %117 ], [ 0, %238 ]
  %49 = icmp slt i32 %k, %0
  %50 = icmp ne i64 %46, %184
  br i1 %50, label %loop.body, label %199
loop.body:
  %51 = add nsw i32 %24, %k
  %52 = add nsw i32 %25, %k
  %53 = add nsw i32 %26, %k
  %54 = add nsw i32 %27, %k
  %55 = sext i32 %51 to i64
  %56 = sext i32 %52 to i64
  %57 = sext i32 %53 to i64
  %58 = sext i32 %54 to i64
  %59 = mul nsw i64 %55, 4
  %60 = mul nsw i64 %56, 4
  %61 = mul nsw i64 %57, 4
  %62 = mul nsw i64 %58, 4
  %63 = getelementptr i8, ptr addrspace(1) %a, i64 %59
  %64 = getelementptr i8, ptr addrspace(1) %a, i64 %60
  %65 = getelementptr i8, ptr addrspace(1) %a, i64 %61
  %66 = getelementptr i8, ptr addrspace(1) %a, i64 %62
  %67 = add i64 %134, %47
  %68 = getelementptr i8, ptr addrspace(1) %a, i64 %67
  %69 = load float, ptr addrspace(1) %68, align 4
  %70 = add i64 %147, %47
  %71 = getelementptr i8, ptr addrspace(1) %a, i64 %70
  %72 = load float, ptr addrspace(1) %71, align 4
  %73 = add i64 %160, %47
  %74 = getelementptr i8, ptr addrspace(1) %a, i64 %73
  %75 = load float, ptr addrspace(1) %74, align 4
  %76 = add i64 %173, %47
  %77 = getelementptr i8, ptr addrspace(1) %a, i64 %76
  %78 = load float, ptr addrspace(1) %77, align 4
  %79 = mul nsw i32 %k, %0
  %80 = add nsw i32 %79, %x
  %81 = sext i32 %80 to i64
  %82 = mul nsw i64 %81, 4
  %83 = getelementptr i8, ptr addrspace(1) %b, i64 %82
  %84 = add i64 %48, 128
  %85 = call i32 @quern.sub_group_local_id()
  %86 = zext i32 %85 to i64
  %87 = mul i64 %86, 4
  %88 = add i64 %84, %87
  %89 = getelementptr i8, ptr addrspace(3) @panel, i64 %88
  %90 = load float, ptr addrspace(3) %89, align 1
  %d = fsub float %69, %90
  %d.1 = fsub float %72, %90
  %d.2 = fsub float %75, %90
  %d.3 = fsub float %78, %90
  %91 = call float @llvm.fma.f32(float %d, float %d, float %s)
  %92 = call float @llvm.fma.f32(float %d.1, float %d.1, float %s.1)
  %93 = call float @llvm.fma.f32(float %d.2, float %d.2, float %s.2)
  %94 = call float @llvm.fma.f32(float %d.3, float %d.3, float %s.3)
  %95 = add nsw i32 %k, 1
  br label %117
loop.end:
  %96 = call float @llvm.sqrt.f32(float %203)
  %97 = call float @llvm.sqrt.f32(float %202)
  %98 = call float @llvm.sqrt.f32(float %201)
  %99 = call float @llvm.sqrt.f32(float %200)
  %100 = add nsw i32 %24, %x
  %101 = add nsw i32 %25, %x
  %102 = add nsw i32 %26, %x
  %103 = add nsw i32 %27, %x
  %104 = sext i32 %100 to i64
  %105 = sext i32 %101 to i64
  %106 = sext i32 %102 to i64
  %107 = sext i32 %103 to i64
  %108 = mul nsw i64 %104, 4
  %109 = mul nsw i64 %105, 4
  %110 = mul nsw i64 %106, 4
  %111 = mul nsw i64 %107, 4
  %112 = getelementptr i8, ptr addrspace(1) %out, i64 %108
  %113 = getelementptr i8, ptr addrspace(1) %out, i64 %109
  %114 = getelementptr i8, ptr addrspace(1) %out, i64 %110
  %115 = getelementptr i8, ptr addrspace(1) %out, i64 %111
  store float %96, ptr addrspace(1) %112, align 4
  store float %97, ptr addrspace(1) %113, align 4
  store float %98, ptr addrspace(1) %114, align 4
  store float %99, ptr addrspace(1) %115, align 4
  br label %116
116:
  ret void
117:
  %118 = add i64 %48, 64
  %119 = add i64 %47, 4
  %120 = add i64 %46, 1
  br label %loop
121:
  %122 = icmp slt i32 0, %0
  %123 = sub i32 %0, 0
  %124 = sub i32 %123, 1
  %125 = udiv i32 %124, 1
  %126 = zext i32 %125 to i64
  %127 = icmp ult i64 %126, 16384
  %128 = and i1 %122, %127
  %129 = trunc i64 %126 to i32
  %130 = mul i32 %129, 1
  %131 = add i32 0, %130
  %132 = add nsw i32 %24, 0
  %133 = sext i32 %132 to i64
  %134 = mul nsw i64 %133, 4
  %135 = getelementptr i8, ptr addrspace(1) %a, i64 %134
  %136 = mul i64 %126, 4
  %137 = add i64 %134, %136
  %138 = load volatile i32, ptr addrspace(1) %135, align 4
  %139 = icmp ne i32 %138, 0
  %140 = and i1 %128, %139
  %141 = getelementptr i8, ptr addrspace(1) %a, i64 %137
  %142 = load volatile i32, ptr addrspace(1) %141, align 4
  %143 = icmp ne i32 %142, 0
  %144 = and i1 %140, %143
  %145 = add nsw i32 %25, 0
  %146 = sext i32 %145 to i64
  %147 = mul nsw i64 %146, 4
  %148 = getelementptr i8, ptr addrspace(1) %a, i64 %147
  %149 = mul i64 %126, 4
  %150 = add i64 %147, %149
  %151 = load volatile i32, ptr addrspace(1) %148, align 4
  %152 = icmp ne i32 %151, 0
  %153 = and i1 %144, %152
  %154 = getelementptr i8, ptr addrspace(1) %a, i64 %150
  %155 = load volatile i32, ptr addrspace(1) %154, align 4
  %156 = icmp ne i32 %155, 0
  %157 = and i1 %153, %156
  %158 = add nsw i32 %26, 0
  %159 = sext i32 %158 to i64
  %160 = mul nsw i64 %159, 4
  %161 = getelementptr i8, ptr addrspace(1) %a, i64 %160
  %162 = mul i64 %126, 4
  %163 = add i64 %160, %162
  %164 = load volatile i32, ptr addrspace(1) %161, align 4
  %165 = icmp ne i32 %164, 0
  %166 = and i1 %157, %165
  %167 = getelementptr i8, ptr addrspace(1) %a, i64 %163
  %168 = load volatile i32, ptr addrspace(1) %167, align 4
  %169 = icmp ne i32 %168, 0
  %170 = and i1 %166, %169
  %171 = add nsw i32 %27, 0
  %172 = sext i32 %171 to i64
  %173 = mul nsw i64 %172, 4
  %174 = getelementptr i8, ptr addrspace(1) %a, i64 %173
  %175 = mul i64 %126, 4
  %176 = add i64 %173, %175
  %177 = load volatile i32, ptr addrspace(1) %174, align 4
  %178 = icmp ne i32 %177, 0
  %179 = and i1 %170, %178
  %180 = getelementptr i8, ptr addrspace(1) %a, i64 %176
  %181 = load volatile i32, ptr addrspace(1) %180, align 4
  %182 = icmp ne i32 %181, 0
  %183 = and i1 %179, %182
  %184 = add i64 %126, 1
  br i1 %183, label %185, label %204, !prof !{!"branch_weights", i32 2000, i32 1}
185:
  %186 = call i64 @quern.local_id(i32 2)
  %187 = shl i64 %186, 18
  %188 = call i64 @quern.local_id(i32 0)
  %189 = or i64 %187, %188
  %190 = trunc i64 %189 to i32
  %191 = add i32 %190, 1
  %192 = call i32 @quern.sub_group_local_id()
  %193 = zext i32 %192 to i64
  %194 = mul i64 %193, 4
  %195 = add i64 0, %194
  %196 = getelementptr i8, ptr addrspace(3) @panel, i64 %195
  %197 = load i32, ptr addrspace(3) %196, align 1
  %198 = icmp ne i32 %197, %191
  br i1 %198, label %239, label %238
199:
  %200 = phi float [ %s.3, %loop ], [ %s.7, %loop.1 ]
  %201 = phi float [ %s.2, %loop ], [ %s.6, %loop.1 ]
  %202 = phi float [ %s.1, %loop ], [ %s.5, %loop.1 ]
  %203 = phi float [ %s, %loop ], [ %s.4, %loop.1 ]
  br label %loop.end
204:
  br label %loop.1
loop.1:
  %s.4 = phi float [ %232, %237 ], [ 0.0, %204 ]
  %s.5 = phi float [ %233, %237 ], [ 0.0, %204 ]
  %s.6 = phi float [ %234, %237 ], [ 0.0, %204 ]
  %s.7 = phi float [ %235, %237 ], [ 0.0, %204 ]
  %k.1 = phi i32 [ %236, %237 ], [ 0, %204 ]
  %205 = icmp slt i32 %k.1, %0
  br i1 %205, label %loop.body.1, label %199
loop.body.1:
  %206 = add nsw i32 %24, %k.1
  %207 = add nsw i32 %25, %k.1
  %208 = add nsw i32 %26, %k.1
  %209 = add nsw i32 %27, %k.1
  %210 = sext i32 %206 to i64
  %211 = sext i32 %207 to i64
  %212 = sext i32 %208 to i64
  %213 = sext i32 %209 to i64
  %214 = mul nsw i64 %210, 4
  %215 = mul nsw i64 %211, 4
  %216 = mul nsw i64 %212, 4
  %217 = mul nsw i64 %213, 4
  %218 = getelementptr i8, ptr addrspace(1) %a, i64 %214
  %219 = getelementptr i8, ptr addrspace(1) %a, i64 %215
  %220 = getelementptr i8, ptr addrspace(1) %a, i64 %216
  %221 = getelementptr i8, ptr addrspace(1) %a, i64 %217
  %222 = load float, ptr addrspace(1) %218, align 4
  %223 = load float, ptr addrspace(1) %219, align 4
  %224 = load float, ptr addrspace(1) %220, align 4
  %225 = load float, ptr addrspace(1) %221, align 4
  %226 = mul nsw i32 %k.1, %0
  %227 = add nsw i32 %226, %x
  %228 = sext i32 %227 to i64
  %229 = mul nsw i64 %228, 4
  %230 = getelementptr i8, ptr addrspace(1) %b, i64 %229
  %231 = load float, ptr addrspace(1) %230, align 4
  %d.4 = fsub float %222, %231
  %d.5 = fsub float %223, %231
  %d.6 = fsub float %224, %231
  %d.7 = fsub float %225, %231
  %232 = call float @llvm.fma.f32(float %d.4, float %d.4, float %s.4)
  %233 = call float @llvm.fma.f32(float %d.5, float %d.5, float %s.5)
  %234 = call float @llvm.fma.f32(float %d.6, float %d.6, float %s.6)
  %235 = call float @llvm.fma.f32(float %d.7, float %d.7, float %s.7)
  %236 = add nsw i32 %k.1, 1
  br label %237
237:
  br label %loop.1
238:
  br label %loop
239:
  %240 = call i32 @quern.sub_group_local_id()
  %241 = zext i32 %240 to i64
  %242 = mul i64 %241, 4
  %243 = add i64 0, %242
  %244 = getelementptr i8, ptr addrspace(3) @panel, i64 %243
  store i32 %191, ptr addrspace(3) %244, align 1
  br label %246
245:
  br label %238
246:
  %247 = phi i64 [ 0, %239 ], [ %250, %249 ]
  %248 = icmp ult i64 %247, %184
  br i1 %248, label %249, label %245
249:
  %250 = add i64 %247, 1
  %251 = trunc i64 %247 to i32
  %252 = mul i32 %251, 1
  %253 = add i32 0, %252
  %254 = mul i64 %247, 64
  %255 = mul nsw i32 %253, %0
  %256 = add nsw i32 %255, %x
  %257 = sext i32 %256 to i64
  %258 = mul nsw i64 %257, 4
  %259 = getelementptr i8, ptr addrspace(1) %b, i64 %258
  %260 = load float, ptr addrspace(1) %259, align 4
  %261 = add i64 %254, 128
  %262 = call i32 @quern.sub_group_local_id()
  %263 = zext i32 %262 to i64
  %264 = mul i64 %263, 4
  %265 = add i64 %261, %264
  %266 = getelementptr i8, ptr addrspace(3) @panel, i64 %265
  store float %260, ptr addrspace(3) %266, align 1
  br label %246
}

declare i64 @quern.group_id(i32)
declare i64 @quern.enqueued_local_size(i32)
declare i64 @quern.local_id(i32)
declare i32 @quern.sub_group_local_id()
declare float @llvm.fma.f32(float, float, float)
declare float @llvm.sqrt.f32(float)
