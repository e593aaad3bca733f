package dev.quern.front.c.check;

import dev.quern.abi.Access;
import dev.quern.abi.ImageShape;
import dev.quern.builtin.family.Widths;
import dev.quern.builtin.type.AtomicType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.DataModel;
import dev.quern.builtin.type.EnumType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** The type names and enumerators that the language declares. A program may hide them. */
final class Predeclared {
    private static final String AVC_PREFIX = "intel_sub_group_avc_";

    private Predeclared() {}

    /** The type of this name: null if there is none, and the error type if it is unsupported. */
    static @Nullable CType type(String name, Dialect dialect) {
        DataModel model = dialect.model();
        return switch (name) {
            case "uchar" -> ScalarType.UCHAR;
            case "ushort" -> ScalarType.USHORT;
            case "uint", "cl_mem_fence_flags" -> ScalarType.UINT;
            case "ulong" -> ScalarType.ULONG;
            case "size_t", "uintptr_t" -> model.sizeType();
            case "ptrdiff_t", "intptr_t" -> model.ptrdiffType();
            case "sampler_t" -> OpaqueType.SAMPLER;
            case "event_t" -> OpaqueType.EVENT;
            case "reserve_id_t" -> dialect.version() >= 200 ? OpaqueType.RESERVATION : null;
            case "memory_order" -> EnumType.MEMORY_ORDER;
            case "memory_scope" -> EnumType.MEMORY_SCOPE;
            default -> {
                if (unsupportedFeature(name) != null)
                    yield dialect.version() >= 200 ? SpecialType.ERROR : null;
                if (name.startsWith("image")) yield image(name);
                if (name.startsWith(AVC_PREFIX)) yield motionEstimation(name);
                if (name.startsWith("atomic_"))
                    yield dialect.version() >= 200
                            ? atomic(name.substring("atomic_".length()), model)
                            : null;
                yield Character.isDigit(name.charAt(name.length() - 1)) ? Widths.type(name) : null;
            }
        };
    }

    /** For the name of a type that Quern lacks, what it belongs to. */
    static @Nullable String unsupportedFeature(String name) {
        return switch (name) {
            case "queue_t",
                    "clk_event_t",
                    "ndrange_t",
                    "kernel_enqueue_flags_t",
                    "clk_profiling_info" ->
                    "device-side enqueue is";

            case "image2d_msaa_t",
                    "image2d_array_msaa_t",
                    "image2d_msaa_depth_t",
                    "image2d_array_msaa_depth_t" ->
                    "multisample images are";
            default -> null;
        };
    }

    /** Whether the size of this type depends on the device, so that no host can pass one. */
    static boolean isHostDependent(String name) {
        return name.equals("size_t")
                || name.equals("ptrdiff_t")
                || name.equals("intptr_t")
                || name.equals("uintptr_t");
    }

    private static @Nullable CType image(String name) {
        for (ImageShape shape : ImageShape.values()) {
            if (name.equals(shape.keyword())) return new ImageType(shape, Access.READ_ONLY);
        }
        return null;
    }

    private static @Nullable CType motionEstimation(String name) {
        return switch (name.substring(AVC_PREFIX.length())) {
            case "mce_payload_t",
                    "ime_payload_t",
                    "ref_payload_t",
                    "sic_payload_t",
                    "mce_result_t",
                    "ime_result_t",
                    "ref_result_t",
                    "sic_result_t",
                    "ime_result_single_reference_streamout_t",
                    "ime_result_dual_reference_streamout_t",
                    "ime_single_reference_streamin_t",
                    "ime_dual_reference_streamin_t" ->
                    new OpaqueType(name);
            default -> null;
        };
    }

    private static @Nullable CType atomic(String value, DataModel model) {
        ScalarType scalar =
                switch (value) {
                    case "flag" -> ScalarType.INT;
                    case "size_t", "uintptr_t" -> model.sizeType();
                    case "ptrdiff_t", "intptr_t" -> model.ptrdiffType();
                    case "int", "uint", "long", "ulong", "half", "float", "double" ->
                            ScalarType.named(value);
                    default -> null;
                };
        return scalar == null ? null : new AtomicType(scalar);
    }

    /** The value of a predeclared {@code int} constant, or -1. The numbers are clang's. */
    static int enumerator(String name) {
        return switch (name) {
            case "memory_order_relaxed", "memory_scope_work_item" -> 0;
            case "memory_scope_work_group" -> 1;
            case "memory_order_acquire", "memory_scope_device" -> 2;
            case "memory_order_release",
                    "memory_scope_all_svm_devices",
                    "memory_scope_all_devices" ->
                    3;
            case "memory_order_acq_rel", "memory_scope_sub_group" -> 4;
            case "memory_order_seq_cst" -> 5;
            default -> -1;
        };
    }

    /** The type names to offer for a misspelt one. */
    static List<String> typeNames() {
        var names =
                new ArrayList<>(
                        List.of(
                                "void",
                                "unsigned",
                                "size_t",
                                "ptrdiff_t",
                                "intptr_t",
                                "uintptr_t",
                                "sampler_t",
                                "event_t",
                                "atomic_int",
                                "atomic_uint",
                                "atomic_float",
                                "atomic_flag",
                                "memory_order",
                                "memory_scope"));
        for (ScalarType scalar : ScalarType.values()) {
            names.add(scalar.toString());
            if (scalar == ScalarType.BOOL) continue;
            for (int lanes : List.of(2, 3, 4, 8, 16)) names.add(scalar.toString() + lanes);
        }
        for (ImageShape shape : ImageShape.values()) names.add(shape.keyword());
        return names;
    }
}
