package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Instruction;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Making vectors, arrays and structs, and taking them apart. */
final class Composites {
    private static final int UNDEFINED_LANE = -1;
    private static final int MAX_COPIED_MEMBERS = 1024;

    private Composites() {}

    static @Nullable Operand translate(Code code) {
        Instruction in = code.in;
        return switch (in.opcode()) {
            case SpvOpUndef -> code.undefined(code.type());
            case SpvOpCopyObject -> code.value(3);
            case SpvOpCopyLogical -> {
                if (code.type().complexity() <= MAX_COPIED_MEMBERS)
                    yield copy(code, code.value(3), code.type());
                throw code.unsupported("a value with more than " + MAX_COPIED_MEMBERS + " members");
            }
            case SpvOpCompositeConstruct -> construct(code);
            case SpvOpCompositeExtract -> {
                Operand value = code.value(3);
                for (int i = 4; i < in.length(); i++) value = code.extract(value, in.word(i));
                yield value;
            }
            case SpvOpCompositeInsert -> insert(code, code.value(4), 5);
            case SpvOpVectorExtractDynamic ->
                    code.emit("extractelement", code.type(), code.number(3), code.integer(4));
            case SpvOpVectorInsertDynamic ->
                    code.op("insertelement", code.number(3), code.number(4), code.integer(5));
            case SpvOpVectorShuffle -> shuffle(code, code.number(3), code.number(4));
            default -> null;
        };
    }

    private static Operand copy(Code code, Operand value, LlvmType type) {
        if (value.type().equals(type) || Types.memberCount(type) == 0)
            return code.typed(value, type);
        var members = new ArrayList<Operand>();
        for (int i = 0; i < Types.memberCount(type); i++)
            members.add(copy(code, code.extract(value, i), Types.member(type, i, code.in)));
        return code.compose(type, members);
    }

    /** A vector may be made of shorter vectors. */
    private static Operand construct(Code code) {
        var members = new ArrayList<Operand>();
        for (Operand part : code.values(3, code.in.length()))
            members.addAll(
                    code.type() instanceof LlvmType.Vector ? code.lanes(part) : List.of(part));
        return code.compose(code.type(), members);
    }

    private static Operand insert(Code code, Operand composite, int position) {
        int index = code.in.word(position);
        boolean isLast = position == code.in.length() - 1;
        return code.insert(
                composite,
                isLast ? code.value(3) : insert(code, code.extract(composite, index), position + 1),
                index);
    }

    private static Operand shuffle(Code code, Operand first, Operand second) {
        Instruction in = code.in;
        LlvmType type = code.numberType();
        int split = Types.lanes(first.type());
        if (in.length() - 5 != Types.lanes(type) || type == type.scalar())
            throw in.malformed("has the wrong number of lanes");
        // LLVM's instruction takes only vectors of one length.
        boolean isDirect = first.type().equals(second.type());
        var picks = new ArrayList<Operand>();
        for (int i = 5; i < in.length(); i++) {
            int lane = in.word(i);
            if (lane == UNDEFINED_LANE)
                picks.add(code.undefined(isDirect ? Types.I32 : type.scalar()));
            else if (isDirect) picks.add(code.i32(lane));
            else
                picks.add(
                        lane < split
                                ? code.extract(first, lane)
                                : code.extract(second, lane - split));
        }
        if (!isDirect) return code.compose(type, picks);
        var mask =
                new Operand(
                        Types.withLanes(Types.I32, picks.size()),
                        new Operand.Elements(picks),
                        in.index());
        return code.emit("shufflevector", type, first, second, mask);
    }
}
