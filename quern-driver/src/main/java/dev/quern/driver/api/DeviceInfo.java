package dev.quern.driver.api;

import static org.lwjgl.opencl.CL30.*;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT;
import static org.lwjgl.opencl.EXTFloatAtomics.CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT;
import static org.lwjgl.opencl.INTELRequiredSubgroupSize.CL_DEVICE_SUB_GROUP_SIZES_INTEL;
import static org.lwjgl.opencl.KHRCommandBuffer.CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR;
import static org.lwjgl.opencl.KHRCommandBuffer.CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR;
import static org.lwjgl.opencl.KHRCommandBuffer.CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR;
import static org.lwjgl.opencl.KHRFP16.CL_DEVICE_HALF_FP_CONFIG;
import static org.lwjgl.opencl.KHRIntegerDotProduct.CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR;
import static org.lwjgl.opencl.KHRIntegerDotProduct.CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR;
import static org.lwjgl.opencl.KHRIntegerDotProduct.CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR;
import static org.lwjgl.opencl.KHRIntegerDotProduct.CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR;
import static org.lwjgl.opencl.KHRIntegerDotProduct.CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.options.Features;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.runtime.spi.Hardware;
import dev.quern.runtime.spi.HostStorage;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** {@code clGetDeviceInfo}, by subject. Each part gives null for the queries of the others. */
final class DeviceInfo {
    /** Of {@code cl_khr_extended_versioning}; the rest of its queries became OpenCL 3.0's. */
    private static final int OPENCL_C_NUMERIC_VERSION = 0x105F;

    private static final int CACHE_LINE = 64;

    /** What every device with doubles has. The directed roundings are those of conversions. */
    private static final long DOUBLE_ARITHMETIC =
            CL_FP_INF_NAN
                    | CL_FP_DENORM
                    | CL_FP_FMA
                    | CL_FP_ROUND_TO_NEAREST
                    | CL_FP_ROUND_TO_ZERO
                    | CL_FP_ROUND_TO_INF;

    private final ClDevice device;
    private final Features features;
    private final BackendLimits limits;
    private final Hardware.@Nullable Gpu gpu;

    private DeviceInfo(ClDevice device) {
        this.device = device;
        features = device.features();
        limits = device.limits();
        gpu = device.hardware.gpu();
    }

    static void get(Call call) {
        var info = new DeviceInfo(ClDevice.of(call.word(0)));
        int query = call.integer(1);
        byte[] answer = info.identity(query);
        if (answer == null) answer = info.execution(query);
        if (answer == null) answer = info.memory(query);
        if (answer == null) answer = info.images(query);
        if (answer == null) answer = info.arithmetic(query);
        if (answer == null) answer = info.language(query);
        if (answer == null) answer = absentFeatures(query);
        if (answer == null) throw Answer.unknown(query);
        call.answer(2, answer);
    }

    private byte @Nullable [] identity(int query) {
        return switch (query) {
            case CL_DEVICE_TYPE -> Answer.words(device.type());
            case CL_DEVICE_PLATFORM -> Answer.words(Platform.handle());
            case CL_DEVICE_NAME -> Answer.text(name());
            case CL_DEVICE_VENDOR -> Answer.text("Quern");
            case CL_DEVICE_VENDOR_ID -> Answer.ints(gpu == null ? 0 : gpu.vendorId());
            case CL_DRIVER_VERSION -> Answer.text(driverVersion());
            case CL_DEVICE_PROFILE ->
                    Answer.text(features.hasInt64() ? "FULL_PROFILE" : "EMBEDDED_PROFILE");
            case CL_DEVICE_VERSION -> Answer.text("OpenCL 3.0 Quern");
            case CL_DEVICE_NUMERIC_VERSION -> Answer.ints(Platform.VERSION);
            case CL_DEVICE_EXTENSIONS -> Answer.text(String.join(" ", extensions()));
            case CL_DEVICE_EXTENSIONS_WITH_VERSION -> Platform.withVersions(extensions());
            case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED -> Answer.text("v0000-01-01-00");
            case CL_DEVICE_AVAILABLE,
                    CL_DEVICE_COMPILER_AVAILABLE,
                    CL_DEVICE_LINKER_AVAILABLE,
                    CL_DEVICE_ENDIAN_LITTLE,
                    CL_DEVICE_PREFERRED_INTEROP_USER_SYNC ->
                    Answer.bool(true);
            case CL_DEVICE_REFERENCE_COUNT -> device.referenceCount();
            case CL_DEVICE_PARENT_DEVICE -> Answer.words(ClObject.handleOf(device.parent));
            case CL_DEVICE_PARTITION_TYPE -> device.partitionType();
            case CL_DEVICE_PARTITION_PROPERTIES -> SubDevices.schemes(device);
            case CL_DEVICE_PARTITION_MAX_SUB_DEVICES -> Answer.ints(SubDevices.most(device));
            default -> null;
        };
    }

    /** Programs key their caches of binaries by this, so it does not change with a core count. */
    private String name() {
        String model = gpu == null ? HostMachine.processor() : gpu.model();
        return "Quern " + device.core.info().name() + " (" + model + ")";
    }

    static String driverVersion() {
        String version =
                Objects.requireNonNull(DeviceInfo.class.getPackage()).getImplementationVersion();
        return Objects.requireNonNullElse(version, "0.0");
    }

    private List<String> extensions() {
        var all = new ArrayList<>(Platform.extensions());
        all.addAll(features.extensions());
        if (features.hasImages()) all.add("cl_khr_image2d_from_buffer");
        return all;
    }

    private byte @Nullable [] execution(int query) {
        long group = limits.maxWorkGroupSize();
        List<Integer> subGroups = device.hardware.subGroupSizes();
        int narrowest = Math.min(subGroups.getFirst(), device.hardware.subGroupSize());
        return switch (query) {
            case CL_DEVICE_MAX_COMPUTE_UNITS -> Answer.ints(device.units);
            case CL_DEVICE_MAX_CLOCK_FREQUENCY ->
                    Answer.ints(gpu == null ? HostMachine.megahertz() : 1000);
            case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS -> Answer.ints(3);
            case CL_DEVICE_MAX_WORK_ITEM_SIZES -> Answer.words(group, group, group);
            case CL_DEVICE_MAX_WORK_GROUP_SIZE -> Answer.words(group);
            case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE ->
                    Answer.words(device.hardware.subGroupSize());
            case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT -> Answer.bool(true);
            case CL_DEVICE_MAX_NUM_SUB_GROUPS ->
                    Answer.ints(
                            features.has("__opencl_c_subgroups")
                                    ? Math.ceilDiv(limits.maxWorkGroupSize(), narrowest)
                                    : 0);
            case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS -> Answer.bool(gpu == null);
            case CL_DEVICE_SUB_GROUP_SIZES_INTEL ->
                    Answer.words(subGroups.stream().mapToLong(size -> size).toArray());
            case CL_DEVICE_EXECUTION_CAPABILITIES -> Answer.words(CL_EXEC_KERNEL);
            case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
                    CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR ->
                    Answer.words(ClQueue.ON_HOST_PROPERTIES);
            case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR -> Answer.words(0);
            case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR ->
                    Answer.words(ClCommandBuffer.CAPABILITIES);
            case CL_DEVICE_PROFILING_TIMER_RESOLUTION -> Answer.words(1);
            case CL_DEVICE_PRINTF_BUFFER_SIZE -> Answer.words(limits.printfBuffer());
            case CL_DEVICE_MAX_PARAMETER_SIZE -> Answer.words(gpu == null ? 4096 : 1024);
            default -> null;
        };
    }

    private byte @Nullable [] memory(int query) {
        boolean hasVariables = features.has("__opencl_c_program_scope_global_variables");
        boolean hasPipes = features.hasPipes();
        return switch (query) {
            case CL_DEVICE_ADDRESS_BITS -> Answer.ints(features.pointerBits());
            case CL_DEVICE_GLOBAL_MEM_SIZE -> Answer.words(device.memory());
            case CL_DEVICE_MAX_MEM_ALLOC_SIZE -> Answer.words(device.maxAllocation());
            case CL_DEVICE_HOST_UNIFIED_MEMORY ->
                    Answer.bool(gpu == null || gpu.sharesHostMemory());
            case CL_DEVICE_MEM_BASE_ADDR_ALIGN -> Answer.ints(HostStorage.ALIGNMENT * Byte.SIZE);
            case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE -> Answer.ints(HostStorage.ALIGNMENT);
            case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE ->
                    Answer.ints(gpu == null ? CL_READ_WRITE_CACHE : CL_NONE);
            case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE -> Answer.ints(CACHE_LINE);
            case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE ->
                    Answer.words(gpu == null ? HostMachine.cache() : 0);
            case CL_DEVICE_LOCAL_MEM_TYPE -> Answer.ints(gpu == null ? CL_GLOBAL : CL_LOCAL);
            case CL_DEVICE_LOCAL_MEM_SIZE -> Answer.words(limits.localMemory());
            // Constant buffers are ordinary ones. Programs allocate what these two allow.
            case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE ->
                    Answer.words(Math.min(device.maxAllocation(), 128 << 20));
            case CL_DEVICE_MAX_CONSTANT_ARGS -> Answer.ints(gpu == null ? 64 : 8);
            case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE,
                    CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE ->
                    Answer.words(hasVariables ? 16 << 20 : 0);
            case CL_DEVICE_SVM_CAPABILITIES ->
                    Answer.words(device.core.sharesMemory() ? SvmCalls.CAPABILITIES : 0);
            case CL_DEVICE_PIPE_SUPPORT -> Answer.bool(hasPipes);
            case CL_DEVICE_MAX_PIPE_ARGS -> Answer.ints(hasPipes ? 16 : 0);
            case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS -> Answer.ints(hasPipes ? 1 : 0);
            case CL_DEVICE_PIPE_MAX_PACKET_SIZE ->
                    Answer.ints(hasPipes ? ClPipe.MOST_PACKET_BYTES : 0);
            default -> null;
        };
    }

    private byte @Nullable [] images(int query) {
        int on = features.hasImages() ? 1 : 0;
        return switch (query) {
            case CL_DEVICE_IMAGE_SUPPORT,
                    CL_DEVICE_IMAGE_PITCH_ALIGNMENT,
                    CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT ->
                    Answer.ints(on);
            case CL_DEVICE_MAX_READ_IMAGE_ARGS -> Answer.ints(on * 128);
            case CL_DEVICE_MAX_WRITE_IMAGE_ARGS -> Answer.ints(on * 64);
            case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS ->
                    Answer.ints(features.has("__opencl_c_read_write_images") ? 64 : 0);
            case CL_DEVICE_MAX_SAMPLERS -> Answer.ints(on * 16);
            case CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT ->
                    Answer.words((long) on * limits.maxImage2dSize());
            case CL_DEVICE_IMAGE3D_MAX_WIDTH,
                    CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                    CL_DEVICE_IMAGE3D_MAX_DEPTH ->
                    Answer.words((long) on * limits.maxImage3dSize());
            case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE ->
                    Answer.words((long) on * limits.maxImageLayers());
            case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE ->
                    Answer.words((long) on * limits.maxImageBufferSize());
            default -> null;
        };
    }

    private byte @Nullable [] arithmetic(int query) {
        long basics =
                CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | (features.subnormals() ? CL_FP_DENORM : 0);
        return switch (query) {
            // Work-items fill the lanes, so wider types gain a kernel nothing.
            case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR,
                    CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT,
                    CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT,
                    CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG,
                    CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT,
                    CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR,
                    CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT,
                    CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,
                    CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG,
                    CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT ->
                    Answer.ints(1);
            case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE ->
                    Answer.ints(features.hasDouble() ? 1 : 0);
            case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF ->
                    Answer.ints(features.hasHalf() ? 1 : 0);
            case CL_DEVICE_SINGLE_FP_CONFIG ->
                    Answer.words(
                            basics
                                    | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                                    | (features.fusedFma() ? CL_FP_FMA : 0));
            case CL_DEVICE_DOUBLE_FP_CONFIG ->
                    Answer.words(features.hasDouble() ? DOUBLE_ARITHMETIC : 0);
            case CL_DEVICE_HALF_FP_CONFIG -> Answer.words(features.hasHalf() ? basics : 0);
            case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT -> floatAtomics("fp32");
            case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT -> floatAtomics("fp64");
            case CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT -> floatAtomics("fp16");
            case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR ->
                    Answer.words(
                            bitFor(
                                            "integer_dot_product_input_4x8bit",
                                            CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR)
                                    | bitFor(
                                            "integer_dot_product_input_4x8bit_packed",
                                            CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR));
            // None of the six forms is faster than its own arithmetic.
            case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR,
                    CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR ->
                    Answer.ints(new int[6]);
            default -> null;
        };
    }

    private byte[] floatAtomics(String type) {
        return Answer.words(
                bitFor("ext_" + type + "_global_atomic_add", CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT)
                        | bitFor(
                                "ext_" + type + "_global_atomic_min_max",
                                CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT)
                        | bitFor(
                                "ext_" + type + "_local_atomic_add",
                                CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT)
                        | bitFor(
                                "ext_" + type + "_local_atomic_min_max",
                                CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT));
    }

    private long bitFor(String feature, long bit) {
        return features.has("__opencl_c_" + feature) ? bit : 0;
    }

    private byte @Nullable [] language(int query) {
        long atomics =
                CL_DEVICE_ATOMIC_ORDER_RELAXED
                        | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP
                        | bitFor("atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL)
                        | bitFor("atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST)
                        | bitFor("atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE)
                        | bitFor("atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
        return switch (query) {
            // The last version that is fully compatible with its predecessors.
            case CL_DEVICE_OPENCL_C_VERSION -> Answer.text("OpenCL C 1.2 Quern");
            case OPENCL_C_NUMERIC_VERSION -> Answer.ints(Answer.version(1, 2));
            case CL_DEVICE_IL_VERSION -> IlModule.versionNames();
            case CL_DEVICE_ILS_WITH_VERSION -> IlModule.versions();
            case CL_DEVICE_OPENCL_C_ALL_VERSIONS ->
                    Answer.versioned(
                            List.of(openClC(1, 0), openClC(1, 1), openClC(1, 2), openClC(3, 0)));
            case CL_DEVICE_OPENCL_C_FEATURES ->
                    Answer.versioned(
                            features.languageFeatures().stream()
                                    .map(name -> new Answer.Versioned(name, Platform.VERSION))
                                    .toList());
            case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES -> Answer.words(atomics);
            case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES ->
                    Answer.words(
                            atomics
                                    | CL_DEVICE_ATOMIC_ORDER_ACQ_REL
                                    | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
            // 0 stands for each type's own alignment.
            case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT,
                    CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT,
                    CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT ->
                    Answer.ints(0);
            case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT ->
                    Answer.bool(features.hasGenericAddressSpace());
            case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT ->
                    Answer.bool(features.has("__opencl_c_work_group_collective_functions"));
            default -> null;
        };
    }

    private static Answer.Versioned openClC(int major, int minor) {
        return new Answer.Versioned("OpenCL C", Answer.version(major, minor));
    }

    /** The optional features that no device has. */
    private static byte @Nullable [] absentFeatures(int query) {
        return switch (query) {
            case CL_DEVICE_ERROR_CORRECTION_SUPPORT,
                    CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
                    CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
                    CL_DEVICE_MAX_ON_DEVICE_QUEUES,
                    CL_DEVICE_MAX_ON_DEVICE_EVENTS ->
                    Answer.ints(0);
            case CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
                    CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
                    CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES ->
                    Answer.words(0);

            case CL_DEVICE_BUILT_IN_KERNELS -> Answer.text("");
            case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION -> Answer.versioned(List.of());
            default -> null;
        };
    }
}
