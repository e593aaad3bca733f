package dev.quern.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.builtin.Overload;
import dev.quern.spirv.Section;

import org.jspecify.annotations.Nullable;

/** The ballots and shuffles of Khronos's sub-group extensions, which came with SPIR-V 1.3. */
final class NonUniformCalls {
    private static final int BALLOTS = SpvCapabilityGroupNonUniformBallot;
    private static final int SHUFFLES = SpvCapabilityGroupNonUniformShuffle;
    private static final int RELATIVE_SHUFFLES = SpvCapabilityGroupNonUniformShuffleRelative;

    private NonUniformCalls() {}

    static @Nullable Lowering find(Overload overload) {
        return switch (overload.name()) {
            case "sub_group_shuffle" -> plain(SpvOpGroupNonUniformShuffle, SHUFFLES);
            case "sub_group_shuffle_xor" -> plain(SpvOpGroupNonUniformShuffleXor, SHUFFLES);
            case "sub_group_shuffle_up" -> plain(SpvOpGroupNonUniformShuffleUp, RELATIVE_SHUFFLES);
            case "sub_group_shuffle_down" ->
                    plain(SpvOpGroupNonUniformShuffleDown, RELATIVE_SHUFFLES);
            case "sub_group_non_uniform_broadcast" -> plain(SpvOpGroupNonUniformBroadcast, BALLOTS);
            case "sub_group_broadcast_first" -> plain(SpvOpGroupNonUniformBroadcastFirst, BALLOTS);
            case "sub_group_ballot" ->
                    call ->
                            call.emit(
                                    SpvOpGroupNonUniformBallot,
                                    scope(call, BALLOTS),
                                    call.predicate(0));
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
            default -> null;
        };
    }

    private static Lowering plain(int opcode, int capability) {
        return call -> call.emit(opcode, scoped(call, capability));
    }

    private static Lowering test(int opcode) {
        return call -> call.emitTest(opcode, scoped(call, BALLOTS));
    }

    private static Lowering count(int operation) {
        return call ->
                call.emit(
                        SpvOpGroupNonUniformBallotBitCount,
                        scope(call, BALLOTS),
                        operation,
                        call.id(0));
    }

    private static Lowering mask(int builtIn) {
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
