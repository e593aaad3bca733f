package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.builtin.Overload;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** The functions that a whole work-group or sub-group calls together, Intel's among them. */
final class GroupCalls {
    private static final String INTEL_EXTENSION = "SPV_INTEL_subgroups";

    private GroupCalls() {}

    static @Nullable CallWriter find(Overload overload) {
        String name = overload.name();
        // Khronos's translator aborts on a block of this type, so the library's body serves.
        if (name.startsWith("intel_sub_group_block_") && name.endsWith("_us16")) return null;
        if (name.startsWith("intel_sub_group_"))
            return intel(name.substring("intel_sub_group_".length()));
        CallWriter nonUniform = NonUniformCalls.find(overload);
        if (nonUniform != null) return nonUniform;
        if (name.startsWith("work_group_"))
            return collective(name.substring("work_group_".length()), SpvScopeWorkgroup);
        if (name.startsWith("sub_group_"))
            return collective(name.substring("sub_group_".length()), SpvScopeSubgroup);
        return switch (name) {
            case "get_sub_group_size" -> builtIn(SpvBuiltInSubgroupSize);
            case "get_num_sub_groups" -> builtIn(SpvBuiltInNumSubgroups);
            case "get_enqueued_num_sub_groups" -> builtIn(SpvBuiltInNumEnqueuedSubgroups);
            default -> null;
        };
    }

    private static CallWriter builtIn(int builtIn) {
        return call -> call.code().builtIn(builtIn, call.type());
    }

    private static @Nullable CallWriter collective(String operation, int scope) {
        if (operation.startsWith("reduce_") || operation.startsWith("scan_"))
            return call -> combine(call, scope);
        return switch (operation) {
            case "all" ->
                    call -> call.emitTest(SpvOpGroupAll, scope(call, scope), call.predicate(0));
            case "any" ->
                    call -> call.emitTest(SpvOpGroupAny, scope(call, scope), call.predicate(0));
            case "broadcast" -> call -> broadcast(call, scope);
            default -> null;
        };
    }

    private static int scope(Call call, int scope) {
        call.code().out.capability(SpvCapabilityGroups);
        return call.code().uint(scope);
    }

    /** The kind of reduction or scan that a call is. */
    static int operation(Call call) {
        if (call.name().contains("_reduce_")) return SpvGroupOperationReduce;
        return call.name().contains("_inclusive_")
                ? SpvGroupOperationInclusiveScan
                : SpvGroupOperationExclusiveScan;
    }

    private static int combine(Call call, int scope) {
        int opcode =
                switch (call.name().substring(call.name().lastIndexOf('_') + 1)) {
                    case "add" -> call.byType(SpvOpGroupFAdd, SpvOpGroupIAdd, SpvOpGroupIAdd);
                    case "min" -> call.byType(SpvOpGroupFMin, SpvOpGroupSMin, SpvOpGroupUMin);
                    default -> call.byType(SpvOpGroupFMax, SpvOpGroupSMax, SpvOpGroupUMax);
                };
        return call.emit(opcode, scope(call, scope), operation(call), call.id(0));
    }

    private static int broadcast(Call call, int scope) {
        int group = scope(call, scope);
        int value = call.id(0);
        int[] axes = Arrays.copyOfRange(call.ids(), 1, call.count());
        Type type = call.value(1).type().withLanes(axes.length);
        int localId = axes.length == 1 ? axes[0] : call.code().vector(type, axes);
        return call.emit(SpvOpGroupBroadcast, group, value, localId);
    }

    private static @Nullable CallWriter intel(String operation) {
        if (operation.startsWith("block_")) {
            int opcode =
                    operation.startsWith("block_read")
                            ? SpvOpSubgroupBlockReadINTEL
                            : SpvOpSubgroupBlockWriteINTEL;
            return intel(opcode, SpvCapabilitySubgroupBufferBlockIOINTEL);
        }
        int shuffles = SpvCapabilitySubgroupShuffleINTEL;
        return switch (operation) {
            case "shuffle" -> intel(SpvOpSubgroupShuffleINTEL, shuffles);
            case "shuffle_xor" -> intel(SpvOpSubgroupShuffleXorINTEL, shuffles);
            case "shuffle_up" -> intel(SpvOpSubgroupShuffleUpINTEL, shuffles);
            case "shuffle_down" -> intel(SpvOpSubgroupShuffleDownINTEL, shuffles);
            default -> null;
        };
    }

    /** An instruction of Intel's sub-group extension, with the call's arguments in their order. */
    static CallWriter intel(int opcode, int capability) {
        return call -> {
            call.code().require(capability, INTEL_EXTENSION);
            return call.emit(opcode, call.ids());
        };
    }
}
