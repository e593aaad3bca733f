package dev.quern.back.vulkan.group;

import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBitwiseOr;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBitwiseXor;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformFAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformFMax;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformFMin;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformFMul;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformSMax;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformSMin;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformUMax;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformUMin;

import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

/**
 * The operation of a reduction or scan. Its instruction takes a scope, a {@code GroupOperation}, a
 * value and perhaps a cluster's size.
 */
public enum Combiner {
    ADD(SpvOpGroupNonUniformIAdd, Op.ADD),
    FADD(SpvOpGroupNonUniformFAdd, Op.FADD),
    MUL(SpvOpGroupNonUniformIMul, Op.MUL),
    FMUL(SpvOpGroupNonUniformFMul, Op.FMUL),
    SMIN(SpvOpGroupNonUniformSMin, Op.SMIN),
    UMIN(SpvOpGroupNonUniformUMin, Op.UMIN),
    FMIN(SpvOpGroupNonUniformFMin, Op.FMIN),
    SMAX(SpvOpGroupNonUniformSMax, Op.SMAX),
    UMAX(SpvOpGroupNonUniformUMax, Op.UMAX),
    FMAX(SpvOpGroupNonUniformFMax, Op.FMAX),
    AND(SpvOpGroupNonUniformBitwiseAnd, Op.AND),
    OR(SpvOpGroupNonUniformBitwiseOr, Op.OR),
    XOR(SpvOpGroupNonUniformBitwiseXor, Op.XOR);

    final int opcode;
    final Op op;

    Combiner(int opcode, Op op) {
        this.opcode = opcode;
        this.op = op;
    }

    /** The one that a word in a builtin's name means for a type. */
    static Combiner named(String word, ScalarType type) {
        return switch (word) {
            case "add" -> type.isFloating() ? FADD : ADD;
            case "mul" -> type.isFloating() ? FMUL : MUL;
            case "min" -> type.isFloating() ? FMIN : type.isSigned() ? SMIN : UMIN;
            case "max" -> type.isFloating() ? FMAX : type.isSigned() ? SMAX : UMAX;
            case "and" -> AND;
            case "or" -> OR;
            case "xor" -> XOR;
            default -> throw new IllegalArgumentException("no reduction is called " + word);
        };
    }

    /** The one whose instruction an intrinsic is, or null. */
    public static @Nullable Combiner of(@Nullable Intrinsic intrinsic) {
        if (!(intrinsic instanceof Intrinsic.Core core) || core.isPure()) return null;
        for (Combiner combiner : values()) {
            if (combiner.opcode == core.opcode()) return combiner;
        }
        return null;
    }

    /** The value that leaves others unchanged. */
    Constant identity(Type type) {
        long least = -1L << (type.bits() - 1);
        return switch (this) {
            case ADD, FADD, UMAX, OR, XOR -> Constant.zero(type);
            case MUL -> Constant.of(type, 1);
            case FMUL -> Constant.real(type, 1);
            case UMIN, AND -> Constant.of(type, -1);
            case SMIN -> Constant.of(type, ~least);
            case SMAX -> Constant.of(type, least);
            case FMIN -> Constant.real(type, Double.POSITIVE_INFINITY);
            case FMAX -> Constant.real(type, Double.NEGATIVE_INFINITY);
        };
    }
}
