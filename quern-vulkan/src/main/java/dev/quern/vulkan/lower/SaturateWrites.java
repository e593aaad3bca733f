package dev.quern.vulkan.lower;

import dev.quern.abi.ChannelType;
import dev.quern.analysis.CallGraph;
import dev.quern.analysis.image.ImageCall;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.Map;

/**
 * Makes the colours written to Vulkan's images fit their channels. OpenCL saturates an integer, and
 * stores NaN as 0 in a normalized channel; Vulkan leaves both open, and the rounding to half too.
 */
public final class SaturateWrites implements FunctionPass {
    private final Map<Integer, ChannelType> types;

    /** Takes the channel types of the images that need it, by their arguments' positions. */
    SaturateWrites(Map<Integer, ChannelType> types) {
        this.types = types;
    }

    /** Whether some colours do not fit a channel of this type. */
    public static boolean isNeededFor(ChannelType type) {
        return type.size() < Integer.BYTES;
    }

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Inst inst : CallGraph.calls(fn)) {
            if (ImageCall.Kind.of(inst.callee()) != ImageCall.Kind.WRITE) continue;
            if (!fn.isKernel() || !(inst.operand(0) instanceof Param image)) {
                throw new TargetException(inst, "cannot tell which of the kernel's images this is");
            }
            ChannelType type = types.get(image.index());
            if (type == null) continue;
            inst.setOperand(2, fitted(Builder.before(inst), inst.operand(2), type));
            changed = true;
        }
        return changed;
    }

    private static Value fitted(Builder b, Value color, ChannelType type) {
        if (type.isNormalized()) {
            return b.select(
                    b.compare(Comparison.FOEQ, color, color), color, Constant.zero(color.type()));
        }
        if (type == ChannelType.HALF_FLOAT) {
            return b.cast(
                    Op.FPEXT,
                    b.cast(Op.FPTRUNC, color, color.type().withElement(Type.F16)),
                    color.type());
        }
        int bits = Byte.SIZE * type.size();
        if (!type.storage().isSigned()) return b.op(Op.UMIN, color, (1L << bits) - 1);
        long largest = (1L << (bits - 1)) - 1;
        return b.op(Op.SMAX, b.op(Op.SMIN, color, largest), -largest - 1);
    }
}
