; Every operation that a target has to lower.
target triple = "spir-unknown-unknown"

define spir_kernel void @k(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 2) %image, target("spirv.Sampler") %sampler, ptr addrspace(1) %p) {
  %1 = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %2 = call i32 @quern.address_space(ptr addrspace(4) %1)
  %3 = call target("spirv.Sampler") @quern.make_sampler(i32 18)
  %4 = call i32 @quern.sampler_bits(target("spirv.Sampler") %sampler)
  %5 = call ptr addrspace(1) @quern.image_data(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 2) %image)
  %6 = call i32 @quern.image_info(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 2) %image, i32 1)
  %7 = call i32 @quern.global_id(i32 0)
  %8 = call i32 @quern.local_id(i32 1)
  %9 = call i32 @quern.group_id(i32 2)
  %10 = call i32 @quern.global_size(i32 0)
  %11 = call i32 @quern.local_size(i32 0)
  %12 = call i32 @quern.enqueued_local_size(i32 0)
  %13 = call i32 @quern.num_groups(i32 0)
  %14 = call i32 @quern.global_offset(i32 0)
  %15 = call i32 @quern.work_dim()
  %16 = call i32 @quern.sub_group_id()
  %17 = call i32 @quern.sub_group_local_id()
  %18 = call i32 @quern.max_sub_group_size()
  call void @quern.barrier(i32 1)
  call void @quern.sub_group_barrier()
  %19 = call float @quern.sub_group_shuffle.f32(float 1.0, i32 %17)
  %20 = call i32 @quern.sub_group_shuffle.i32(i32 %7, i32 %17)
  %21 = call i32 @quern.sub_group_ballot(i1 true)
  %22 = call i64 @quern.scale.i64(i64 1, i64 4)
  ret void
}
