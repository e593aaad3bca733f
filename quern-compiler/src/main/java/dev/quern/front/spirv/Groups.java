package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.ir.Fences;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Barriers, and what a whole work-group or sub-group does together. */
final class Groups {
    private Groups() {}

    static @Nullable Operand translate(Code code) {
        return switch (code.in.opcode()) {
            case SpvOpControlBarrier ->
                    code.builtin(
                            isWorkGroup(code, 1) ? "barrier" : "sub_group_barrier",
                            fenceFlags(code, 3));
            case SpvOpMemoryBarrier -> code.builtin("mem_fence", fenceFlags(code, 2));
            case SpvOpGroupAsyncCopy -> copy(code);
            case SpvOpGroupWaitEvents ->
                    code.builtin(
                            "wait_group_events",
                            code.resize(code.integer(2), Types.I32, false),
                            code.value(3));
            case SpvOpGroupAll -> vote(code, group(code) + "all");
            case SpvOpGroupAny -> vote(code, group(code) + "any");
            case SpvOpGroupBroadcast -> broadcast(code);
            case SpvOpGroupIAdd, SpvOpGroupFAdd -> combine(code, group(code), "add", true);
            case SpvOpGroupSMin, SpvOpGroupFMin -> combine(code, group(code), "min", true);
            case SpvOpGroupSMax, SpvOpGroupFMax -> combine(code, group(code), "max", true);
            case SpvOpGroupUMin -> combine(code, group(code), "min", false);
            case SpvOpGroupUMax -> combine(code, group(code), "max", false);
            default -> SubGroups.translate(code);
        };
    }

    /** Whether the execution scope at a position is the work-group, and not the sub-group. */
    static boolean isWorkGroup(Code code, int position) {
        Long scope = Constants.known(code.value(position));
        if (scope != null && (scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup))
            return scope == SpvScopeWorkgroup;
        throw code.unsupported("an execution scope other than a constant Workgroup or Subgroup");
    }

    private static String group(Code code) {
        return isWorkGroup(code, 3) ? "work_group_" : "sub_group_";
    }

    /** Every kind of memory serves for semantics that are not a constant. */
    private static Operand fenceFlags(Code code, int position) {
        Long semantics = Constants.known(code.value(position));
        if (semantics == null) return code.i32(Fences.ALL);
        return code.i32(
                ((semantics & SpvMemorySemanticsWorkgroupMemoryMask) != 0 ? Fences.LOCAL : 0)
                        | ((semantics & SpvMemorySemanticsCrossWorkgroupMemoryMask) != 0
                                ? Fences.GLOBAL
                                : 0)
                        | ((semantics & SpvMemorySemanticsImageMemoryMask) != 0
                                ? Fences.IMAGE
                                : 0));
    }

    private static Operand copy(Code code) {
        if (!isWorkGroup(code, 3)) throw code.unsupported("an asynchronous copy by a sub-group");
        // LLVM's back end leaves a local array as it is, and casts only the other pointer.
        CType element =
                Types.inOpenCl(
                        code.pointee(code.pointee(4) instanceof LlvmType.Array ? 5 : 4), true);
        if (element == null) throw code.unsupported("an asynchronous copy of " + code.pointee(4));
        boolean isStrided = !Constants.is(code.value(7), 1);
        List<Operand> arguments = code.values(4, 6);
        arguments.add(code.resize(code.integer(6), code.types.size(), false));
        if (isStrided) arguments.add(code.resize(code.integer(7), code.types.size(), false));
        arguments.add(code.value(8));
        return code.builtin(
                isStrided ? "async_work_group_strided_copy" : "async_work_group_copy",
                overload ->
                        ((PointerType) overload.parameters().getFirst()).target().equals(element),
                arguments);
    }

    /** Calls a builtin that takes and gives an int for a boolean. */
    static Operand vote(Code code, String builtin) {
        return code.isNonZero(code.builtin(builtin, code.resize(code.number(4), Types.I32, false)));
    }

    private static Operand broadcast(Code code) {
        LlvmType index = isWorkGroup(code, 3) ? code.types.size() : Types.I32;
        return eachLane(
                code,
                group(code) + "broadcast",
                true,
                code.number(4),
                code.lanes(code.resize(code.number(5), index, false)));
    }

    /** A reduction or a scan. The prefix starts the builtin's name, and the combiner ends it. */
    static Operand combine(Code code, String prefix, String combiner, boolean isSigned) {
        String kind =
                switch (code.in.word(4)) {
                    case SpvGroupOperationReduce -> "reduce_";
                    case SpvGroupOperationInclusiveScan -> "scan_inclusive_";
                    case SpvGroupOperationExclusiveScan -> "scan_exclusive_";
                    default -> throw code.unsupported("group operation " + code.in.word(4));
                };
        return eachLane(code, prefix + kind + combiner, isSigned, code.number(5), List.of());
    }

    /** Calls a builtin on each lane of a value, ahead of more arguments. A boolean is an int. */
    static Operand eachLane(
            Code code, String builtin, boolean isSigned, Operand value, List<Operand> more) {
        boolean isBoolean = value.type().scalar().equals(Types.I1);
        var results = new ArrayList<Operand>();
        for (Operand lane : code.lanes(isBoolean ? code.resize(value, Types.I32, false) : value)) {
            var arguments = new ArrayList<>(more);
            arguments.addFirst(lane);
            Operand result = code.builtin(builtin, isSigned, arguments);
            results.add(isBoolean ? code.isNonZero(result) : result);
        }
        return code.compose(value.type(), results);
    }
}
