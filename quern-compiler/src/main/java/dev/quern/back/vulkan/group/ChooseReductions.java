package dev.quern.back.vulkan.group;

import static org.lwjgl.util.spvc.Spv.SpvGroupOperationClusteredReduce;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationExclusiveScan;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationInclusiveScan;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationReduce;

import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.back.vulkan.model.SubGroupLayout.Arithmetic;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.legalize.InstructionPass;

/**
 * Makes a sub-group's reduction or scan one instruction, where the host's layout allows. The
 * library builds the others from shuffles, in loops that unroll since the size becomes a constant.
 */
public final class ChooseReductions implements InstructionPass {
    private static final int NONE = -1;

    private final Shader shader;
    private final Builtins builtins;

    public ChooseReductions(Shader shader, Builtins builtins) {
        this.shader = shader;
        this.builtins = builtins;
    }

    /** Whether the calls of a builtin are this pass's to replace, and not the linker's. */
    public boolean handles(Overload overload) {
        SubGroupLayout layout = shader.subGroups();
        if (layout == null) return false;
        int operation = operationOf(overload, layout);
        if (operation == NONE) return false;
        // The library's sums and comparisons can be mended, and the instruction cannot.
        if (overload.scalar() == ScalarType.DOUBLE && shader.has(VulkanFeature.FLUSHES_DOUBLES))
            return false;
        // Through memory, the instruction is one exchange, and the library's body many.
        if (layout.isEmulated()) return true;
        boolean isLong = !overload.scalar().isFloating() && overload.scalar().bits() == Long.SIZE;
        if (isLong && !layout.arithmetic().contains(Arithmetic.LONG)) return false;
        if (operation == SpvGroupOperationClusteredReduce)
            return layout.arithmetic().contains(Arithmetic.CLUSTERED);
        return layout.arithmetic().contains(Arithmetic.WHOLE) && layout.lanes() == layout.size();
    }

    private static int operationOf(Overload overload, SubGroupLayout layout) {
        String name = overload.name();
        if (!name.startsWith("sub_group_") || name.contains("_ballot_")) return NONE;
        if (name.contains("_scan_inclusive_")) return SpvGroupOperationInclusiveScan;
        if (name.contains("_scan_exclusive_")) return SpvGroupOperationExclusiveScan;
        if (!name.contains("_reduce_")) return NONE;
        return name.contains("_clustered_") || layout.size() < layout.lanes()
                ? SpvGroupOperationClusteredReduce
                : SpvGroupOperationReduce;
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        SubGroupLayout layout = shader.subGroups();
        if (layout == null) return inst;
        if (inst.is(Op.MAX_SUB_GROUP_SIZE)) return Constant.i32(layout.size());
        if (!inst.is(Op.CALL) || !inst.callee().isDeclaration()) return inst;
        Overload overload = builtins.forSymbol(inst.callee().name());
        return overload != null && handles(overload) ? replace(b, inst, overload, layout) : inst;
    }

    /** Narrow types are widened, since they would need a device feature. */
    private Value replace(Builder b, Inst call, Overload overload, SubGroupLayout layout) {
        String name = overload.name();
        ScalarType scalar = overload.scalar();
        var combiner = Combiner.named(name.substring(name.lastIndexOf('_') + 1), scalar);
        Value cluster = call.operandCount() > 1 ? call.operand(1) : Constant.i32(layout.size());
        var site = new Site(b, combiner, operationOf(overload, layout), cluster, layout.size());
        Value x = call.operand(0);
        if (name.contains("_logical_")) {
            Value truth = b.cast(Op.ZEXT, b.compare(Comparison.NE, x, 0), Type.I32);
            return b.op(Op.AND, site.combine(truth), 1);
        }
        if (scalar.bits() >= Integer.SIZE) return site.combine(x);
        if (scalar.isFloating())
            return b.cast(Op.FPTRUNC, site.combine(b.cast(Op.FPEXT, x, Type.F32)), x.type());
        // In a word's top bits, a signed integer keeps its order, and the identity is its own.
        boolean isOrdered = combiner == Combiner.SMIN || combiner == Combiner.SMAX;
        int shift = isOrdered ? Integer.SIZE - scalar.bits() : 0;
        Value word = site.combine(b.op(Op.SHL, b.cast(Op.ZEXT, x, Type.I32), shift));
        return b.cast(Op.TRUNC, b.op(Op.LSHR, word, shift), x.type());
    }

    /** Builds the instructions for one call. */
    private final class Site {
        private final Builder b;
        private final Intrinsic instruction;
        private final Value operation;
        private final Value cluster;
        private final int size;

        Site(Builder b, Combiner combiner, int operation, Value cluster, int size) {
            this.b = b;
            instruction = new Intrinsic.Core(combiner.opcode, false);
            this.operation = Constant.i32(operation);
            this.cluster = cluster;
            this.size = size;
        }

        Value combine(Value x) {
            if (!Constant.matches(operation, SpvGroupOperationClusteredReduce))
                return shader.call(b, instruction, x.type(), DriverLanes.SCOPE, operation, x);
            // The instruction takes a constant power of two that fits the sub-group.
            if (cluster instanceof Constant.Scalar known)
                return inClusters(x, Integer.highestOneBit(Math.clamp(known.bits(), 1, size)));
            Value result = x;
            for (int each = 2; each <= size; each *= 2) {
                Value fits = b.compare(Comparison.UGE, cluster, each);
                result = b.select(fits, inClusters(x, each), result);
            }
            return result;
        }

        private Value inClusters(Value x, int lanes) {
            Value count = Constant.i32(lanes);
            return shader.call(b, instruction, x.type(), DriverLanes.SCOPE, operation, x, count);
        }
    }
}
