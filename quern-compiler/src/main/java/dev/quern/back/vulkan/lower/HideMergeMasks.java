package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;

/**
 * Keeps the driver from knowing the mask in {@code (a & C) | (b & ~C)} and its equivalents. For
 * AVX-512, the LLVM 15 in lavapipe 22.3 gets such a merge wrong when it is an arm of a select, as
 * in {@code odd ? copysign(r, x) : r}.
 */
public final class HideMergeMasks implements Pass {
    private final Shader shader;

    public HideMergeMasks(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Module module) {
        if (!shader.has(VulkanFeature.HIDE_MERGE_MASKS)) return false;
        var maskings = new ArrayList<Inst>();
        var masks = new HashSet<Value>();
        for (Function fn : module.functions()) {
            for (Inst inst : fn.instructions()) {
                if (inst.op() != Op.AND && inst.op() != Op.OR) continue;
                if (inst.type().bits() == 1 || !(inst.operand(1) instanceof Constant mask))
                    continue;
                maskings.add(inst);
                masks.add(mask.lane(0));
            }
        }
        maskings.removeIf(inst -> !mayMerge(inst, masks));
        for (Inst inst : maskings) hide(inst);
        return !maskings.isEmpty();
    }

    /** Of two complementary masks, hiding the even one is enough. */
    private static boolean mayMerge(Inst masking, Set<Value> masks) {
        Constant.Scalar mask = Constant.splatOf(masking.operand(1));
        if (mask == null) return true;
        if (mask.bits() % 2 == 0 && masks.contains(Constant.of(mask.type(), ~mask.bits())))
            return true;
        return masking.operand(0).is(Op.XOR)
                && masking.users().stream().anyMatch(user -> user.op() == Op.XOR);
    }

    private void hide(Inst masking) {
        Builder b = Builder.before(masking);
        masking.setOperand(
                1, b.op(Op.XOR, hiddenZero(shader, b, masking.type()), masking.operand(1)));
    }

    /** No bit of it may be known, or it is enough that a masked value lacks the others. */
    static Value hiddenZero(Shader shader, Builder b, Type type) {
        Value zero = b.op(Op.ASHR, shader.groupCount(b), Integer.SIZE - 1);
        return b.splat(b.resize(zero, type.element(), true), type.lanes());
    }
}
