package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;
import static org.lwjgl.opencl.INTELRequiredSubgroupSize.CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL;
import static org.lwjgl.opencl.INTELRequiredSubgroupSize.CL_KERNEL_SPILL_MEM_SIZE_INTEL;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.Parameter;
import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.runtime.core.DeviceKernel;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The queries of a kernel, its parameters, its work-groups and its sub-groups. */
final class KernelQueries {
    /** From the Khronos header. LWJGL 3.4 gives this name the number of another query. */
    private static final int LOCAL_SIZE_FOR_SUB_GROUP_COUNT = 0x11B8;

    private KernelQueries() {}

    static void getInfo(Call call) {
        ClKernel kernel = ClKernel.of(call.word(0));
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_KERNEL_FUNCTION_NAME -> Answer.text(kernel.info.name());
                    case CL_KERNEL_NUM_ARGS -> Answer.ints(kernel.info.parameters().size());
                    case CL_KERNEL_REFERENCE_COUNT -> kernel.referenceCount();
                    case CL_KERNEL_CONTEXT -> Answer.words(kernel.context().handle());
                    case CL_KERNEL_PROGRAM -> Answer.words(kernel.program.handle());
                    case CL_KERNEL_ATTRIBUTES -> Answer.text(kernel.info.attributes());
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    static void getArgumentInfo(Call call) {
        ClKernel kernel = ClKernel.of(call.word(0));
        Parameter parameter = kernel.parameter(call.integer(1));
        require(
                kernel.describesParameters,
                CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                "the program was built without -cl-kernel-arg-info");
        call.answer(
                3,
                switch (call.integer(2)) {
                    case CL_KERNEL_ARG_NAME -> Answer.text(parameter.name());
                    case CL_KERNEL_ARG_TYPE_NAME -> Answer.text(parameter.typeName());
                    case CL_KERNEL_ARG_ADDRESS_QUALIFIER ->
                            Answer.ints(addressQualifier(parameter.kind()));
                    case CL_KERNEL_ARG_ACCESS_QUALIFIER ->
                            Answer.ints(accessQualifier(parameter.kind()));
                    case CL_KERNEL_ARG_TYPE_QUALIFIER ->
                            Answer.words(typeQualifiers(parameter.kind()));
                    default -> throw Answer.unknown(call.integer(2));
                });
    }

    private static int addressQualifier(Parameter.Kind kind) {
        if (kind instanceof Parameter.Image || kind instanceof Parameter.Pipe)
            return CL_KERNEL_ARG_ADDRESS_GLOBAL;
        if (!(kind instanceof Parameter.Pointer pointer)) return CL_KERNEL_ARG_ADDRESS_PRIVATE;
        return switch (pointer.space()) {
            case LOCAL -> CL_KERNEL_ARG_ADDRESS_LOCAL;
            case CONSTANT -> CL_KERNEL_ARG_ADDRESS_CONSTANT;
            default -> CL_KERNEL_ARG_ADDRESS_GLOBAL;
        };
    }

    private static int accessQualifier(Parameter.Kind kind) {
        if (kind instanceof Parameter.Image image) return accessQualifier(image.access());
        return kind instanceof Parameter.Pipe pipe
                ? accessQualifier(pipe.access())
                : CL_KERNEL_ARG_ACCESS_NONE;
    }

    private static int accessQualifier(Access access) {
        return switch (access) {
            case READ_ONLY -> CL_KERNEL_ARG_ACCESS_READ_ONLY;
            case WRITE_ONLY -> CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
            case READ_WRITE -> CL_KERNEL_ARG_ACCESS_READ_WRITE;
        };
    }

    private static long typeQualifiers(Parameter.Kind kind) {
        if (kind instanceof Parameter.Pipe) return CL_KERNEL_ARG_TYPE_PIPE;
        if (!(kind instanceof Parameter.Pointer pointer)) return CL_KERNEL_ARG_TYPE_NONE;
        return (pointer.isConst() || pointer.space() == AddressSpace.CONSTANT
                        ? CL_KERNEL_ARG_TYPE_CONST
                        : 0)
                | (pointer.isRestrict() ? CL_KERNEL_ARG_TYPE_RESTRICT : 0)
                | (pointer.isVolatile() ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
    }

    static void getWorkGroupInfo(Call call) {
        ClKernel kernel = ClKernel.of(call.word(0));
        DeviceKernel core = on(kernel, kernel.device(call.word(1)));
        call.answer(
                3,
                switch (call.integer(2)) {
                    case CL_KERNEL_WORK_GROUP_SIZE -> Answer.words(core.maxWorkGroupSize());
                    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE -> Answer.words(requiredSize(core));
                    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE ->
                            Answer.words(core.subGroupSize());
                    case CL_KERNEL_LOCAL_MEM_SIZE ->
                            Answer.words(core.localMemory() + kernel.localArguments());
                    case CL_KERNEL_PRIVATE_MEM_SIZE -> Answer.words(core.privateMemory());
                    // The extension asks for 0 where a driver cannot tell.
                    case CL_KERNEL_SPILL_MEM_SIZE_INTEL -> Answer.words(0);
                    default -> throw Answer.unknown(call.integer(2));
                });
    }

    private static DeviceKernel on(ClKernel kernel, ClDevice device) {
        return Objects.requireNonNull(kernel.on(device)).kernel();
    }

    /** Its {@code reqd_work_group_size}, or three zeros. */
    private static long[] requiredSize(DeviceKernel kernel) {
        List<Integer> required = kernel.info().requiredGroupSize();
        var sizes = new long[3];
        for (int i = 0; i < required.size(); i++) sizes[i] = required.get(i);
        return sizes;
    }

    static void getSubGroupInfo(Call call) {
        ClKernel kernel = ClKernel.of(call.word(0));
        ClDevice device = kernel.device(call.word(1));
        require(
                device.features().has("__opencl_c_subgroups"),
                CL_INVALID_OPERATION,
                "the device has no sub-groups");
        DeviceKernel core = on(kernel, device);
        int size = core.subGroupSize();
        call.answer(
                5,
                switch (call.integer(2)) {
                    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE -> {
                        var _ = groupSize(call);
                        yield Answer.words(size);
                    }
                    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE ->
                            Answer.words(Math.ceilDiv(groupSize(call), size));
                    case LOCAL_SIZE_FOR_SUB_GROUP_COUNT -> localSizeFor(call, core);
                    case CL_KERNEL_MAX_NUM_SUB_GROUPS ->
                            Answer.words(Math.ceilDiv(core.maxWorkGroupSize(), size));
                    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS -> Answer.words(0);
                    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL ->
                            Answer.words(core.info().requiredSubGroupSize());
                    default -> throw Answer.unknown(call.integer(2));
                });
    }

    /** How many sizes, from one to three, an array of this many bytes has. */
    private static int dimensions(long bytes) {
        require(
                bytes > 0 && bytes <= 3 * Long.BYTES && bytes % Long.BYTES == 0,
                CL_INVALID_VALUE,
                "a local size is one to three size_t");
        return (int) (bytes / Long.BYTES);
    }

    /** The work-items in a group of the query's input. */
    private static long groupSize(Call call) {
        long items = 1;
        for (long size :
                Pointers.getWords(call.pointer(4, "input_value"), dimensions(call.word(3))))
            items *= size;
        return items;
    }

    /** A local size that has just so many sub-groups, or zeros. The room tells its dimensions. */
    private static byte[] localSizeFor(Call call, DeviceKernel kernel) {
        require(call.word(3) == Long.BYTES, CL_INVALID_VALUE, "the input is one size_t");
        long count = Pointers.getWord(call.pointer(4, "input_value"), 0);
        var local = new long[call.word(6) == 0 && call.word(5) == 0 ? 3 : dimensions(call.word(5))];
        int most = kernel.maxWorkGroupSize();
        if (!kernel.info().requiredGroupSize().isEmpty()) {
            long[] required = Arrays.copyOf(requiredSize(kernel), local.length);
            boolean fits = Arrays.stream(required).reduce(1, Math::multiplyExact) == most;
            if (fits && count == Math.ceilDiv(most, kernel.subGroupSize())) local = required;
        } else if (count > 0 && count <= most / kernel.subGroupSize()) {
            Arrays.fill(local, 1);
            local[0] = count * kernel.subGroupSize();
        }
        return Answer.words(local);
    }
}
