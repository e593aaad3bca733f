package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvOpSDot;
import static org.lwjgl.util.spvc.Spv.SpvOpSDotAccSat;
import static org.lwjgl.util.spvc.Spv.SpvOpSUDot;
import static org.lwjgl.util.spvc.Spv.SpvOpSUDotAccSat;
import static org.lwjgl.util.spvc.Spv.SpvOpUDot;
import static org.lwjgl.util.spvc.Spv.SpvOpUDotAccSat;

import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.VectorType;
import dev.quern.ir.Builder;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.InstructionPass;

/** Makes a dot product of four bytes one instruction, ahead of linking. */
public record ChooseDotProducts(Shader shader, Builtins builtins) implements InstructionPass {
    private static final String PACKED = "_4x8packed_";

    @Override
    public Value rewrite(Builder b, Inst call) {
        if (!call.is(Op.CALL) || !call.type().equals(Type.I32)) return call;
        Overload overload =
                call.callee().isDeclaration() ? builtins.forSymbol(call.callee().name()) : null;
        if (overload == null
                || !(overload.name().startsWith("dot") || overload.name().startsWith("arm_dot")))
            return call;
        // Pairs of shorts would need the capability for every kind of input.
        if (call.operand(0).type().bits() == Short.SIZE) return call;

        boolean swaps = !isSigned(overload, 0) && isSigned(overload, 1);
        Value p = b.cast(Op.BITCAST, call.operand(swaps ? 1 : 0), Type.I32);
        Value q = b.cast(Op.BITCAST, call.operand(swaps ? 0 : 1), Type.I32);
        if (overload.name().contains("_sat"))
            return shader.call(
                    b,
                    bySigns(overload, SpvOpSDotAccSat, SpvOpUDotAccSat, SpvOpSUDotAccSat),
                    Type.I32,
                    p,
                    q,
                    call.operand(2));
        Value sum =
                shader.call(b, bySigns(overload, SpvOpSDot, SpvOpUDot, SpvOpSUDot), Type.I32, p, q);
        return call.operandCount() == 2 ? sum : b.add(sum, call.operand(2));
    }

    private static Intrinsic bySigns(Overload overload, int signed, int unsigned, int mixed) {
        boolean first = isSigned(overload, 0);
        return new Intrinsic.Core(
                first != isSigned(overload, 1) ? mixed : first ? signed : unsigned, true);
    }

    /** A packed form has the signs in its name, as in {@code dot_4x8packed_us_int}. */
    private static boolean isSigned(Overload overload, int operand) {
        int at = overload.name().indexOf(PACKED);
        if (at >= 0) return overload.name().charAt(at + PACKED.length() + operand) == 's';
        return ((VectorType) overload.parameters().get(operand)).element().isSigned();
    }
}
