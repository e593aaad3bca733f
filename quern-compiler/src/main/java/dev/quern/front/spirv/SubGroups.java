package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** The non-uniform group instructions, and those of Intel's extensions for sub-groups. */
final class SubGroups {
    private static final String PREFIX = "sub_group_";
    private static final String INTEL = "intel_sub_group_";

    private SubGroups() {}

    static @Nullable Operand translate(Code code) {
        int opcode = code.in.opcode();
        boolean isNonUniform =
                opcode == SpvOpGroupNonUniformRotateKHR
                        || (opcode >= SpvOpGroupNonUniformElect
                                && opcode <= SpvOpGroupNonUniformLogicalXor);
        if (!isNonUniform) return intel(code);
        if (Groups.isWorkGroup(code, 3))
            throw code.unsupported("a non-uniform operation of a work-group");
        return switch (opcode) {
            case SpvOpGroupNonUniformElect -> code.isNonZero(code.builtin(PREFIX + "elect"));
            case SpvOpGroupNonUniformAll -> Groups.vote(code, PREFIX + "non_uniform_all");
            case SpvOpGroupNonUniformAny -> Groups.vote(code, PREFIX + "non_uniform_any");
            case SpvOpGroupNonUniformAllEqual -> allEqual(code);
            case SpvOpGroupNonUniformBroadcast -> move(code, "non_uniform_broadcast");
            case SpvOpGroupNonUniformBroadcastFirst -> move(code, "broadcast_first");
            case SpvOpGroupNonUniformShuffle -> move(code, "shuffle");
            case SpvOpGroupNonUniformShuffleXor -> move(code, "shuffle_xor");
            case SpvOpGroupNonUniformShuffleUp -> move(code, "shuffle_up");
            case SpvOpGroupNonUniformShuffleDown -> move(code, "shuffle_down");
            case SpvOpGroupNonUniformRotateKHR ->
                    move(code, code.in.length() > 6 ? "clustered_rotate" : "rotate");
            case SpvOpGroupNonUniformBallot -> code.builtin(PREFIX + "ballot", word(code, 4));
            case SpvOpGroupNonUniformInverseBallot ->
                    code.isNonZero(code.builtin(PREFIX + "inverse_ballot", code.value(4)));
            case SpvOpGroupNonUniformBallotBitExtract ->
                    code.isNonZero(
                            code.builtin(
                                    PREFIX + "ballot_bit_extract", code.value(4), word(code, 5)));
            case SpvOpGroupNonUniformBallotBitCount ->
                    count(
                            code,
                            switch (code.in.word(4)) {
                                case SpvGroupOperationReduce -> "bit_count";
                                case SpvGroupOperationInclusiveScan -> "inclusive_scan";
                                case SpvGroupOperationExclusiveScan -> "exclusive_scan";
                                default ->
                                        throw code.in.malformed("has an unknown group operation");
                            },
                            5);
            case SpvOpGroupNonUniformBallotFindLSB -> count(code, "find_lsb", 4);
            case SpvOpGroupNonUniformBallotFindMSB -> count(code, "find_msb", 4);
            default -> combine(code, opcode);
        };
    }

    private static Operand word(Code code, int position) {
        return code.resize(code.integer(position), Types.I32, false);
    }

    private static Operand count(Code code, String name, int ballot) {
        return code.resize(
                code.builtin(PREFIX + "ballot_" + name, code.value(ballot)),
                code.numberType(),
                false);
    }

    private static Operand allEqual(Code code) {
        Operand all = code.constant(Types.I1, 1);
        for (Operand lane : code.lanes(code.number(4))) {
            Operand number =
                    lane.type().equals(Types.I1) ? code.resize(lane, Types.I32, false) : lane;
            all =
                    code.op(
                            "and",
                            all,
                            code.isNonZero(code.builtin(PREFIX + "non_uniform_all_equal", number)));
        }
        return all;
    }

    /** Gives each work-item another's value. The operands after the value say whose. */
    private static Operand move(Code code, String name) {
        var more = new ArrayList<Operand>();
        for (int i = 5; i < code.in.length(); i++) more.add(word(code, i));
        return Groups.eachLane(code, PREFIX + name, true, code.number(4), more);
    }

    private static Operand combine(Code code, int opcode) {
        String combiner =
                switch (opcode) {
                    case SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformFAdd -> "add";
                    case SpvOpGroupNonUniformIMul, SpvOpGroupNonUniformFMul -> "mul";
                    case SpvOpGroupNonUniformSMin,
                            SpvOpGroupNonUniformUMin,
                            SpvOpGroupNonUniformFMin ->
                            "min";
                    case SpvOpGroupNonUniformSMax,
                            SpvOpGroupNonUniformUMax,
                            SpvOpGroupNonUniformFMax ->
                            "max";
                    case SpvOpGroupNonUniformBitwiseAnd -> "and";
                    case SpvOpGroupNonUniformBitwiseOr -> "or";
                    case SpvOpGroupNonUniformBitwiseXor -> "xor";
                    case SpvOpGroupNonUniformLogicalAnd -> "logical_and";
                    case SpvOpGroupNonUniformLogicalOr -> "logical_or";
                    default -> "logical_xor";
                };
        boolean isSigned = opcode != SpvOpGroupNonUniformUMin && opcode != SpvOpGroupNonUniformUMax;
        if (code.in.word(4) != SpvGroupOperationClusteredReduce)
            return Groups.combine(code, PREFIX + "non_uniform_", combiner, isSigned);
        return Groups.eachLane(
                code,
                PREFIX + "clustered_reduce_" + combiner,
                isSigned,
                code.number(5),
                List.of(word(code, 6)));
    }

    private static @Nullable Operand intel(Code code) {
        return switch (code.in.opcode()) {
            case SpvOpSubgroupShuffleINTEL -> intel(code, "shuffle", 3);
            case SpvOpSubgroupShuffleXorINTEL -> intel(code, "shuffle_xor", 3);
            case SpvOpSubgroupShuffleUpINTEL -> intel(code, "shuffle_up", 3);
            case SpvOpSubgroupShuffleDownINTEL -> intel(code, "shuffle_down", 3);
            case SpvOpSubgroupBlockReadINTEL, SpvOpSubgroupImageBlockReadINTEL ->
                    intel(code, "block_read" + block(code, code.type()), 3);
            case SpvOpSubgroupBlockWriteINTEL ->
                    intel(code, "block_write" + block(code, code.value(2).type()), 1);
            case SpvOpSubgroupImageBlockWriteINTEL ->
                    intel(code, "block_write" + block(code, code.value(3).type()), 1);
            case SpvOpSubgroupImageMediaBlockReadINTEL ->
                    mediaBlock(code, "read" + block(code, code.type()), 3);
            case SpvOpSubgroupImageMediaBlockWriteINTEL ->
                    mediaBlock(code, "write" + block(code, code.value(5).type()), 1);
            default -> null;
        };
    }

    private static Operand intel(Code code, String name, int first) {
        return code.builtin(INTEL + name, _ -> true, code.values(first, code.in.length()));
    }

    /** The end of a block transfer's name, such as {@code _us4}. */
    private static String block(Code code, LlvmType data) {
        if (!(data.scalar() instanceof LlvmType.Int)) throw code.unsupported("a block of " + data);
        String size =
                switch (Types.bits(data)) {
                    case 8 -> "_uc";
                    case 16 -> "_us";
                    case 32 -> "_ui";
                    default -> "_ul";
                };
        return size + (Types.lanes(data) == 1 ? "" : Types.lanes(data));
    }

    /** SPIR-V has the image first, and OpenCL C has it last. */
    private static Operand mediaBlock(Code code, String name, int image) {
        List<Operand> arguments = code.values(image + 1, code.in.length());
        arguments.add(code.value(image));
        return code.builtin(INTEL + "media_block_" + name, _ -> true, arguments);
    }
}
