package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvOpCopyObject;
import static org.lwjgl.util.spvc.Spv.SpvOpExtInst;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;

import dev.quern.back.spirv.Section;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.back.vulkan.model.Glsl;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Value;

import java.util.SortedSet;
import java.util.TreeSet;

/** The instructions of one function so far, and the ids of its values. */
final class Body {
    final SpirvModule out;
    final Types types;
    final Variables variables;
    final Section code = new Section();

    /** The function's own variables, which must come first in it. */
    final Section locals = new Section();

    /** The module-scope variables that it and its callees use. */
    final SortedSet<Integer> used = new TreeSet<>();

    private final int[] ids;

    Body(SpirvModule out, Types types, Variables variables, Function fn) {
        this.out = out;
        this.types = types;
        this.variables = variables;
        ids = new int[fn.valueLimit()];
    }

    int id(Value value) {
        if (!(value instanceof Local local)) return types.constant((Constant) value);
        if (ids[local.id()] == 0) ids[local.id()] = out.newId();
        return ids[local.id()];
    }

    int[] operands(Inst inst) {
        var operands = new int[inst.operandCount()];
        for (int i = 0; i < operands.length; i++) operands[i] = id(inst.operand(i));
        return operands;
    }

    /** Writes the instruction that gives {@code inst} its value. */
    void define(Inst inst, int opcode, int... operands) {
        code.addValue(opcode, types.of(inst.type()), id(inst), operands);
    }

    /** Gives {@code inst} a value that is already written. Only a phi can have asked for its id. */
    void alias(Inst inst, int id) {
        if (ids[inst.id()] == 0) ids[inst.id()] = id;
        else define(inst, SpvOpCopyObject, id);
    }

    /** Writes an instruction for an intermediate value, and returns its id. */
    int step(int opcode, int type, int... operands) {
        return out.value(code, opcode, type, operands);
    }

    void extended(Inst inst, Glsl instruction) {
        int[] head = {out.instructionSet("GLSL.std.450"), instruction.number()};
        define(inst, SpvOpExtInst, Section.concat(head, operands(inst)));
    }

    /** Loads a module-scope variable. */
    int load(int type, int variable) {
        return step(SpvOpLoad, type, use(variable));
    }

    int use(int variable) {
        used.add(variable);
        return variable;
    }
}
