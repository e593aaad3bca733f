package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.back.spirv.Section;
import dev.quern.builtin.Overload;
import dev.quern.ir.Constant;
import dev.quern.ir.TargetException;

import org.jspecify.annotations.Nullable;

/** The functions of Khronos's sub-group extensions, which came with SPIR-V 1.3. */
final class NonUniformCalls {
    private static final int BALLOTS = SpvCapabilityGroupNonUniformBallot;
    private static final int VOTES = SpvCapabilityGroupNonUniformVote;
    private static final int SHUFFLES = SpvCapabilityGroupNonUniformShuffle;
    private static final int RELATIVE_SHUFFLES = SpvCapabilityGroupNonUniformShuffleRelative;

    private NonUniformCalls() {}

    static @Nullable CallWriter find(Overload overload) {
        return switch (overload.name()) {
            case "sub_group_shuffle" -> plain(SpvOpGroupNonUniformShuffle, SHUFFLES);
            case "sub_group_shuffle_xor" -> plain(SpvOpGroupNonUniformShuffleXor, SHUFFLES);
            case "sub_group_shuffle_up" -> plain(SpvOpGroupNonUniformShuffleUp, RELATIVE_SHUFFLES);
            case "sub_group_shuffle_down" ->
                    plain(SpvOpGroupNonUniformShuffleDown, RELATIVE_SHUFFLES);
            case "sub_group_non_uniform_broadcast" -> plain(SpvOpGroupNonUniformBroadcast, BALLOTS);
            case "sub_group_broadcast_first" -> plain(SpvOpGroupNonUniformBroadcastFirst, BALLOTS);
            case "sub_group_ballot" -> NonUniformCalls::ballot;
            case "sub_group_inverse_ballot" -> test(SpvOpGroupNonUniformInverseBallot);
            case "sub_group_ballot_bit_extract" -> test(SpvOpGroupNonUniformBallotBitExtract);
            case "sub_group_ballot_bit_count" -> count(SpvGroupOperationReduce);
            case "sub_group_ballot_inclusive_scan" -> count(SpvGroupOperationInclusiveScan);
            case "sub_group_ballot_exclusive_scan" -> count(SpvGroupOperationExclusiveScan);
            case "sub_group_ballot_find_lsb" -> plain(SpvOpGroupNonUniformBallotFindLSB, BALLOTS);
            case "sub_group_ballot_find_msb" -> plain(SpvOpGroupNonUniformBallotFindMSB, BALLOTS);
            case "get_sub_group_eq_mask" -> mask(SpvBuiltInSubgroupEqMask);
            case "get_sub_group_ge_mask" -> mask(SpvBuiltInSubgroupGeMask);
            case "get_sub_group_gt_mask" -> mask(SpvBuiltInSubgroupGtMask);
            case "get_sub_group_le_mask" -> mask(SpvBuiltInSubgroupLeMask);
            case "get_sub_group_lt_mask" -> mask(SpvBuiltInSubgroupLtMask);
            case "sub_group_elect" ->
                    call -> call.emitTest(SpvOpGroupNonUniformElect, scope(call, VOTES));
            case "sub_group_non_uniform_all" -> vote(SpvOpGroupNonUniformAll);
            case "sub_group_non_uniform_any" -> vote(SpvOpGroupNonUniformAny);
            case "sub_group_non_uniform_all_equal" ->
                    call -> call.emitTest(SpvOpGroupNonUniformAllEqual, scoped(call, VOTES));
            case "sub_group_rotate", "sub_group_clustered_rotate" -> NonUniformCalls::rotate;
            default ->
                    overload.name().startsWith("sub_group_non_uniform_")
                                    || overload.name().startsWith("sub_group_clustered_")
                            ? NonUniformCalls::combine
                            : null;
        };
    }

    private static int ballot(Call call) {
        return call.emit(SpvOpGroupNonUniformBallot, scope(call, BALLOTS), call.predicate(0));
    }

    private static CallWriter vote(int opcode) {
        return call -> call.emitTest(opcode, scope(call, VOTES), call.predicate(0));
    }

    private static int rotate(Call call) {
        if (call.count() == 3) requireClusterSize(call);
        call.code().out.extension("SPV_KHR_subgroup_rotate");
        return call.emit(
                SpvOpGroupNonUniformRotateKHR, scoped(call, SpvCapabilityGroupNonUniformRotateKHR));
    }

    /** A reduction or a scan. */
    private static int combine(Call call) {
        boolean logical = call.name().contains("_logical_");
        int value = logical ? call.predicate(0) : call.id(0);
        int[] operands;
        if (call.count() == 2) {
            requireClusterSize(call);
            int scope = scope(call, SpvCapabilityGroupNonUniformClustered);
            operands = new int[] {scope, SpvGroupOperationClusteredReduce, value, call.id(1)};
        } else {
            int scope = scope(call, SpvCapabilityGroupNonUniformArithmetic);
            operands = new int[] {scope, GroupCalls.operation(call), value};
        }
        int opcode = combiner(call, logical);
        return logical ? call.emitTest(opcode, operands) : call.emit(opcode, operands);
    }

    private static int combiner(Call call, boolean logical) {
        boolean isFloat = call.scalar().isFloating();
        return switch (call.name().substring(call.name().lastIndexOf('_') + 1)) {
            case "add" -> isFloat ? SpvOpGroupNonUniformFAdd : SpvOpGroupNonUniformIAdd;
            case "mul" -> isFloat ? SpvOpGroupNonUniformFMul : SpvOpGroupNonUniformIMul;
            case "min" ->
                    call.byType(
                            SpvOpGroupNonUniformFMin,
                            SpvOpGroupNonUniformSMin,
                            SpvOpGroupNonUniformUMin);
            case "max" ->
                    call.byType(
                            SpvOpGroupNonUniformFMax,
                            SpvOpGroupNonUniformSMax,
                            SpvOpGroupNonUniformUMax);
            case "and" -> logical ? SpvOpGroupNonUniformLogicalAnd : SpvOpGroupNonUniformBitwiseAnd;
            case "or" -> logical ? SpvOpGroupNonUniformLogicalOr : SpvOpGroupNonUniformBitwiseOr;
            default -> logical ? SpvOpGroupNonUniformLogicalXor : SpvOpGroupNonUniformBitwiseXor;
        };
    }

    private static void requireClusterSize(Call call) {
        if (call.value(call.count() - 1) instanceof Constant.Scalar size
                && Long.bitCount(size.bits()) == 1) return;
        throw new TargetException(
                call.inst(),
                "the cluster size of '" + call.name() + "' must be a constant power of two");
    }

    private static CallWriter plain(int opcode, int capability) {
        return call -> call.emit(opcode, scoped(call, capability));
    }

    private static CallWriter test(int opcode) {
        return call -> call.emitTest(opcode, scoped(call, BALLOTS));
    }

    private static CallWriter count(int operation) {
        int opcode = SpvOpGroupNonUniformBallotBitCount;
        return call -> call.emit(opcode, scope(call, BALLOTS), operation, call.id(0));
    }

    private static CallWriter mask(int builtIn) {
        return call -> {
            call.code().out.capability(BALLOTS);
            return call.code().builtIn(builtIn, call.type());
        };
    }

    private static int[] scoped(Call call, int capability) {
        return Section.concat(new int[] {scope(call, capability)}, call.ids());
    }

    private static int scope(Call call, int capability) {
        call.code().out.capability(capability);
        return call.code().uint(SpvScopeSubgroup);
    }
}
