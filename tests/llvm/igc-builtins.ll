; IGC's builtins, with images and samplers as integers. igc-builtins.program_test has the results.
target triple = "spir64"

define spir_kernel void @read(ptr addrspace(1) %out, ptr addrspace(1) %image, ptr addrspace(2) %sampler) !kernel_arg_type !0 {
  %wide = ptrtoint ptr addrspace(1) %image to i64
  %id = trunc i64 %wide to i32
  %how = ptrtoint ptr addrspace(2) %sampler to i32
  %between = call <4 x float> @__builtin_IB_OCL_2d_sample_l(i32 %id, i32 %how, <2 x float> <float 1.0, float 0.5>, float 0.0)
  store <4 x float> %between, ptr addrspace(1) %out
  %literal = call <4 x float> @__builtin_IB_OCL_2d_sample_l(i32 %id, i32 18, <2 x float> <float 9.0, float 0.5>, float 0.0)
  %second = getelementptr <4 x float>, ptr addrspace(1) %out, i64 1
  store <4 x float> %literal, ptr addrspace(1) %second
  %width = call i32 @__builtin_IB_get_image_width(i32 %id)
  %level = sub i32 %width, 2
  %texel = call <4 x float> @__builtin_IB_OCL_2d_ld(i32 %id, <2 x i32> <i32 1, i32 0>, i32 %level)
  %third = getelementptr <4 x float>, ptr addrspace(1) %out, i64 2
  store <4 x float> %texel, ptr addrspace(1) %third
  %mode = call i32 @__builtin_IB_get_address_mode(i32 18)
  %real = sitofp i32 %mode to float
  %last = getelementptr float, ptr addrspace(1) %out, i64 12
  store float %real, ptr addrspace(1) %last
  ret void
}

define spir_kernel void @write(ptr addrspace(1) %image, <4 x float> %color) !kernel_arg_type !1 !kernel_arg_access_qual !2 {
  %id = ptrtoint ptr addrspace(1) %image to i32
  %bits = bitcast <4 x float> %color to <4 x i32>
  call void @__builtin_IB_write_2d_ui(i32 %id, <2 x i32> zeroinitializer, <4 x i32> %bits, i32 0)
  ret void
}

declare <4 x float> @__builtin_IB_OCL_2d_sample_l(i32, i32, <2 x float>, float)
declare <4 x float> @__builtin_IB_OCL_2d_ld(i32, <2 x i32>, i32)
declare i32 @__builtin_IB_get_image_width(i32)
declare i32 @__builtin_IB_get_address_mode(i32)
declare void @__builtin_IB_write_2d_ui(i32, <2 x i32>, <4 x i32>, i32)

!0 = !{!"float*", !"image2d_t", !"sampler_t"}
!1 = !{!"image2d_t", !"float4"}
!2 = !{!"write_only", !"none"}
