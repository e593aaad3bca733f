package dev.quern.options;

import java.util.ArrayList;
import java.util.List;

/**
 * What a target has. Each extension and optional feature is a macro in the programs built for it,
 * and decides which types and builtins they may use.
 *
 * @param pointerBits the width of pointers and {@code size_t}: 32 or 64
 * @param extensions names such as {@code cl_khr_fp64}
 * @param languageFeatures names such as {@code __opencl_c_generic_address_space}
 * @param fusedFma whether the IR's {@code fma} rounds once
 * @param subnormals whether arithmetic keeps subnormal numbers
 */
public record Features(
        int pointerBits,
        List<String> extensions,
        List<String> languageFeatures,
        boolean fusedFma,
        boolean subnormals) {

    /** Everything that Quern implements, with 64-bit pointers. */
    public static final Features ALL = new Features(64, allExtensions(), allFeatures(), true, true);

    /** Stands for the ways in which clspv's language differs from OpenCL C. It is no macro. */
    public static final String CLSPV = "clspv";

    public Features {
        if (pointerBits != 32 && pointerBits != 64) {
            throw new IllegalArgumentException("pointers have 32 or 64 bits, not " + pointerBits);
        }
        extensions = List.copyOf(extensions);
        languageFeatures = List.copyOf(languageFeatures);
    }

    private static List<String> allExtensions() {
        return List.of(
                "cl_khr_byte_addressable_store",
                "cl_khr_fp16",
                "cl_khr_fp64",
                "cl_khr_global_int32_base_atomics",
                "cl_khr_global_int32_extended_atomics",
                "cl_khr_local_int32_base_atomics",
                "cl_khr_local_int32_extended_atomics",
                "cl_khr_int64_base_atomics",
                "cl_khr_int64_extended_atomics",
                "cl_ext_float_atomics",
                "cl_khr_extended_bit_ops",
                "cl_khr_integer_dot_product",
                "cl_arm_integer_dot_product_int8",
                "cl_arm_integer_dot_product_accumulate_int8",
                "cl_arm_integer_dot_product_accumulate_int16",
                "cl_arm_integer_dot_product_accumulate_saturate_int8",
                "cl_khr_3d_image_writes",
                "cl_khr_depth_images",
                "cl_khr_mipmap_image",
                "cl_khr_mipmap_image_writes",
                "cl_khr_srgb_image_writes",
                "cl_intel_media_block_io",
                "cl_intel_mirrored_repeat_101",
                "cl_khr_subgroups",
                "cl_khr_subgroup_ballot",
                "cl_khr_subgroup_clustered_reduce",
                "cl_khr_subgroup_extended_types",
                "cl_khr_subgroup_non_uniform_arithmetic",
                "cl_khr_subgroup_non_uniform_vote",
                "cl_khr_subgroup_rotate",
                "cl_khr_subgroup_shuffle",
                "cl_khr_subgroup_shuffle_relative",
                "cl_intel_subgroups",
                "cl_intel_subgroups_char",
                "cl_intel_subgroups_short",
                "cl_intel_subgroups_long",
                "cl_intel_subgroup_local_block_io",
                "cl_intel_required_subgroup_size");
    }

    private static List<String> allFeatures() {
        return List.of(
                "__opencl_c_3d_image_writes",
                "__opencl_c_atomic_order_acq_rel",
                "__opencl_c_atomic_order_seq_cst",
                "__opencl_c_atomic_scope_all_devices",
                "__opencl_c_atomic_scope_device",
                "__opencl_c_ext_fp32_global_atomic_add",
                "__opencl_c_ext_fp32_global_atomic_min_max",
                "__opencl_c_ext_fp32_local_atomic_add",
                "__opencl_c_ext_fp32_local_atomic_min_max",
                "__opencl_c_ext_fp64_global_atomic_add",
                "__opencl_c_ext_fp64_global_atomic_min_max",
                "__opencl_c_ext_fp64_local_atomic_add",
                "__opencl_c_ext_fp64_local_atomic_min_max",
                "__opencl_c_fp64",
                "__opencl_c_generic_address_space",
                "__opencl_c_images",
                "__opencl_c_int64",
                "__opencl_c_integer_dot_product_input_4x8bit",
                "__opencl_c_integer_dot_product_input_4x8bit_packed",
                "__opencl_c_pipes",
                "__opencl_c_program_scope_global_variables",
                "__opencl_c_read_write_images",
                "__opencl_c_subgroups",
                "__opencl_c_work_group_collective_functions");
    }

    /** Whether the target has an extension or a language feature. */
    public boolean has(String name) {
        return extensions.contains(name) || languageFeatures.contains(name);
    }

    public boolean hasDouble() {
        return has("cl_khr_fp64");
    }

    public boolean hasHalf() {
        return has("cl_khr_fp16");
    }

    public boolean hasInt64() {
        return has("__opencl_c_int64");
    }

    public boolean hasImages() {
        return has("__opencl_c_images");
    }

    public boolean hasPipes() {
        return has("__opencl_c_pipes");
    }

    public boolean hasGenericAddressSpace() {
        return has("__opencl_c_generic_address_space");
    }

    /** A copy that also has these extensions or language features. */
    public Features with(String... names) {
        var newExtensions = new ArrayList<>(extensions);
        var newFeatures = new ArrayList<>(languageFeatures);
        for (String name : names) {
            List<String> list = name.startsWith("__opencl_c_") ? newFeatures : newExtensions;
            if (!list.contains(name)) list.add(name);
        }
        return new Features(pointerBits, newExtensions, newFeatures, fusedFma, subnormals);
    }

    /** A copy that lacks these extensions or language features. */
    public Features without(String... names) {
        var newExtensions = new ArrayList<>(extensions);
        var newFeatures = new ArrayList<>(languageFeatures);
        newExtensions.removeAll(List.of(names));
        newFeatures.removeAll(List.of(names));
        return new Features(pointerBits, newExtensions, newFeatures, fusedFma, subnormals);
    }

    public Features withoutDouble() {
        return without(
                "cl_khr_fp64",
                "__opencl_c_ext_fp64_global_atomic_add",
                "__opencl_c_ext_fp64_global_atomic_min_max",
                "__opencl_c_ext_fp64_local_atomic_add",
                "__opencl_c_ext_fp64_local_atomic_min_max",
                "__opencl_c_fp64");
    }

    public Features withPointerBits(int bits) {
        return new Features(bits, extensions, languageFeatures, fusedFma, subnormals);
    }

    public Features withFusedFma(boolean fused) {
        return new Features(pointerBits, extensions, languageFeatures, fused, subnormals);
    }

    public Features withSubnormals(boolean kept) {
        return new Features(pointerBits, extensions, languageFeatures, fusedFma, kept);
    }
}
