package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Instruction;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Hands each instruction that is not control flow to the class for its kind. */
final class Operations {
    private Operations() {}

    /** The value of an instruction that a constant may be, or null for any other. */
    static @Nullable Operand compute(Code code) {
        Operand value = Arithmetic.translate(code);
        if (value == null) value = Conversions.translate(code);
        if (value == null) value = Composites.translate(code);
        return value == null ? MemoryAccesses.address(code) : value;
    }

    /** The value of an instruction in a function, which is void if it has none. */
    static Operand perform(Code code) {
        Instruction in = code.in;
        if (in.opcode() == SpvOpFunctionCall) return call(code);
        if (in.opcode() == SpvOpExtInst) return StdCalls.translate(code);
        Operand value = compute(code);
        if (value == null) value = MemoryAccesses.translate(code);
        if (value == null) value = Atomics.translate(code);
        if (value == null) value = Images.translate(code);
        if (value == null) value = Groups.translate(code);
        if (value == null) value = Pipes.translate(code);
        if (value != null) return value;
        boolean enqueues = in.opcode() >= SpvOpEnqueueMarker && in.opcode() <= SpvOpBuildNDRange;
        throw code.unsupported(
                enqueues ? "device-side enqueue" : "the instruction with opcode " + in.opcode());
    }

    private static Operand call(Code code) {
        Instruction in = code.in;
        Instruction callee = code.module.declared.definition(in.word(3), in);
        if (callee.opcode() != SpvOpFunction) throw in.malformed("calls what is not a function");
        LlvmType result = code.types.of(in.word(1), in);
        if (!result.equals(code.types.of(callee.word(1), callee)))
            throw in.malformed("does not have the type of its callee");
        return code.call(
                code.module.reach(callee), List.of(), result, 0, code.values(4, in.length()));
    }
}
