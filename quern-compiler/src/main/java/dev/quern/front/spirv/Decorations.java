package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.spirv.Instruction;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Map;

/** The decorations that bear on what a program does. The others are hints, and are dropped. */
final class Decorations {
    /** By target, and then by kind. A parameter's attributes are each a kind, below zero. */
    private final Map<Integer, Map<Integer, Instruction>> byTarget = new HashMap<>();

    void add(Instruction in) {
        if (in.opcode() == SpvOpGroupDecorate) {
            Map<Integer, Instruction> group = Map.copyOf(of(in.word(1)));
            for (int i = 2; i < in.length(); i++) of(in.word(i)).putAll(group);
            return;
        }
        switch (in.word(2)) {
            case SpvDecorationFuncParamAttr -> {
                if (in.word(3) >= 0 && in.word(3) <= SpvFunctionParameterAttributeNoReadWrite)
                    of(in.word(1)).put(~in.word(3), in);
            }
            case SpvDecorationAlignment,
                    SpvDecorationAlignmentId,
                    SpvDecorationBuiltIn,
                    SpvDecorationConstant,
                    SpvDecorationCPacked,
                    SpvDecorationFPFastMathMode,
                    SpvDecorationFPRoundingMode,
                    SpvDecorationLinkageAttributes,
                    SpvDecorationNoContraction,
                    SpvDecorationNoSignedWrap,
                    SpvDecorationRestrict,
                    SpvDecorationSaturatedConversion,
                    SpvDecorationSpecId,
                    SpvDecorationVolatile ->
                    of(in.word(1)).put(in.word(2), in);
            default -> {}
        }
    }

    private Map<Integer, Instruction> of(int id) {
        return byTarget.computeIfAbsent(id, _ -> new HashMap<>());
    }

    /** The instruction that decorates an id so. Its operands start at word 3. */
    @Nullable Instruction find(int id, int decoration) {
        return byTarget.getOrDefault(id, Map.of()).get(decoration);
    }

    boolean has(int id, int decoration) {
        return find(id, decoration) != null;
    }

    boolean hasAttribute(int parameter, int attribute) {
        return has(parameter, ~attribute);
    }

    /** A decoration's first operand. */
    int operand(int id, int decoration, int absent) {
        Instruction found = find(id, decoration);
        return found == null ? absent : found.word(3);
    }
}
