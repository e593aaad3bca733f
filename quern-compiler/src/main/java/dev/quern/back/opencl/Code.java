package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.back.spirv.Section;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.ir.Constant;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.spirv.StdSet;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Appends instructions to a function's body, and knows the id of each IR value written so far. */
final class Code {
    final SpirvModule out;
    final Types types;
    private final Variables variables;
    private final Map<Value, Integer> ids = new HashMap<>();
    private Section section = new Section();
    private int label;

    Code(ModuleWriter module) {
        out = module.out;
        types = module.types;
        variables = module.variables;
    }

    /** Goes on in a new section, which holds the instructions after a block's label and phis. */
    Section startBlock(int blockLabel) {
        label = blockLabel;
        section = new Section();
        return section;
    }

    /** The block being written. It changes within an IR block at each {@link #onlyIf}. */
    int label() {
        return label;
    }

    int id(Value value) {
        if (value instanceof Constant constant) return types.constant(constant);
        return Objects.requireNonNull(ids.get(value));
    }

    int[] ids(Value... values) {
        var result = new int[values.length];
        for (int i = 0; i < values.length; i++) result[i] = id(values[i]);
        return result;
    }

    void define(Value value, int id) {
        ids.put(value, id);
    }

    int uint(int value) {
        return out.uint(value);
    }

    /** Appends an instruction. Its result is 0 if the type is void, where it has none. */
    int emit(int opcode, Type type, int... operands) {
        if (!type.isVoid()) return emit(opcode, types.of(type), operands);
        section.add(opcode, operands);
        return 0;
    }

    int emit(int opcode, int type, int... operands) {
        return out.value(section, opcode, type, operands);
    }

    /** Calls a function of {@code OpenCL.std}. */
    int std(String name, Type type, int... operands) {
        int[] head = {out.instructionSet("OpenCL.std"), StdSet.number(name)};
        return emit(SpvOpExtInst, types.of(type), Section.concat(head, operands));
    }

    /** A pointer value as a pointer to another type than bytes. */
    int pointerTo(int pointee, Value pointer) {
        return retype(
                id(pointer), types.of(pointer.type()), types.pointer(pointer.type(), pointee));
    }

    int retype(int id, int from, int to) {
        return from == to ? id : emit(SpvOpBitcast, to, id);
    }

    int builtIn(int builtIn, Type type) {
        return emit(SpvOpLoad, type, variables.builtIn(builtIn, type));
    }

    /** A value with this many lanes: itself, or a scalar in each lane. */
    int widened(Value value, int lanes) {
        if (value.type().lanes() == lanes) return id(value);
        var copies = new int[lanes];
        Arrays.fill(copies, id(value));
        return vector(value.type().withLanes(lanes), copies);
    }

    /**
     * Inserts each element in turn, since drivers' translators crash on an OpCompositeConstruct of
     * non-constants.
     */
    int vector(Type type, int[] elements) {
        int vector = id(Constant.undefined(type));
        for (int i = 0; i < elements.length; i++)
            vector = emit(SpvOpCompositeInsert, type, elements[i], vector, i);
        return vector;
    }

    /** A bool as the number with these bits, or as zero. */
    int fromBool(int condition, Type type, long truth) {
        return emit(
                SpvOpSelect, type, condition, types.constant(type, truth), types.constant(type, 0));
    }

    int toBool(int id, Type type) {
        return emit(SpvOpINotEqual, type.withElement(Type.I1), id, types.constant(type, 0));
    }

    /** Branches around what {@code body} appends. Returns the block that the body ends in. */
    int onlyIf(int condition, Runnable body) {
        int inside = out.newId();
        int after = out.newId();
        section.add(SpvOpBranchConditional, condition, inside, after);
        section.add(SpvOpLabel, inside);
        body.run();
        section.add(SpvOpBranch, after);
        section.add(SpvOpLabel, after);
        label = after;
        return inside;
    }

    void require(int capability, String extension) {
        out.capability(capability);
        out.extension(extension);
    }
}
