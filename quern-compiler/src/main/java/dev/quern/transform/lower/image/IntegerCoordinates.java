package dev.quern.transform.lower.image;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.SamplerState;
import dev.quern.analysis.image.DerivedFromInt;
import dev.quern.analysis.image.DerivedFromInt.Lane;
import dev.quern.analysis.image.ImageCall;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Makes a read whose float coordinate derives from integers take those integers instead. It runs
 * before linking, and needs a known sampler that is nearest, unnormalized and does not repeat: an
 * integer too large to be exact as a float is then outside the image either way.
 */
public final class IntegerCoordinates implements FunctionPass {
    private final Builtins builtins;

    public IntegerCoordinates(Builtins builtins) {
        this.builtins = builtins;
    }

    @Override
    public boolean run(Function fn) {
        var integers = new HashMap<Lane, Value>();
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            ImageCall call = ImageCall.of(inst);
            if (call != null && isPlainSample(call)) changed |= rewrite(call, integers);
        }
        return changed;
    }

    private static boolean isPlainSample(ImageCall call) {
        Inst inst = call.inst();
        if (call.kind() != ImageCall.Kind.READ || inst.operandCount() != 3) return false;
        if (!(inst.operand(1) instanceof Inst sampler && sampler.op() == Op.MAKE_SAMPLER)
                || !(sampler.operand(0) instanceof Constant.Scalar bits)
                || !SamplerState.isValid((int) bits.bits())) return false;
        SamplerState state = SamplerState.ofBits((int) bits.bits());
        return call.coordinate().type().isFloat()
                && !state.normalized()
                && state.filter() == Filter.NEAREST
                && state.addressing().compareTo(Addressing.CLAMP) <= 0;
    }

    private boolean rewrite(ImageCall call, Map<Lane, Value> integers) {
        Inst inst = call.inst();
        var image = (Type.Image) inst.operand(0).type();
        var lanes = new ArrayList<Lane>();
        for (int axis = 0; axis < image.shape().axes(); axis++) {
            Lane lane = new Lane(call.coordinate(), axis).source();
            lanes.add(axis < image.shape().dimensions() ? withoutFraction(lane) : lane);
            if (!DerivedFromInt.holds(lanes.getLast())) return false;
        }
        Overload whole = integerOverload(inst.callee());
        if (whole == null) return false;
        var parts = new ArrayList<Value>();
        for (Lane lane : lanes) parts.add(integer(lane, integers));
        if (parts.size() == 3) parts.add(Constant.i32(0));
        inst.setOperand(2, Builder.before(inst).vector(parts));
        inst.setCallee(whole.declareIn(inst.callee().module()));
        return true;
    }

    /** Adding up to a half, to aim at the centre, never rounds into the next texel of any image. */
    private static Lane withoutFraction(Lane lane) {
        if (lane.value() instanceof Constant.Scalar constant) {
            return new Lane(Constant.real(Type.F32, Math.floor(constant.real())), 0);
        }
        if (lane.value() instanceof Inst sum
                && sum.op() == Op.FADD
                && lane.of(sum.operand(1)).source().value() instanceof Constant.Scalar offset
                && offset.real() >= 0
                && offset.real() <= 0.5) return lane.of(sum.operand(0));
        return lane;
    }

    private @Nullable Overload integerOverload(Function callee) {
        Overload overload = builtins.forSymbol(callee.name());
        if (overload == null) return null;
        List<CType> types = overload.parameters();
        CType place = ScalarType.INT.withLanes(types.get(2).lanes());
        return builtins.exactly(overload.name(), List.of(types.get(0), types.get(1), place));
    }

    /** The i32 that a lane holds, saturated. It is computed where the lane is. */
    private Value integer(Lane wanted, Map<Lane, Value> known) {
        Lane lane = wanted.source();
        if (lane.value() instanceof Constant.Scalar whole) return Constant.i32((int) whole.real());
        if (!(lane.value() instanceof Inst inst)) return Constant.i32(0);
        Value result = known.get(lane);
        if (result != null) return result;
        if (inst.op() == Op.PHI) {
            Inst phi = Builder.phi(inst.parent(), Type.I32);
            known.put(lane, phi);
            for (int i = 0; i < inst.operandCount(); i++) {
                phi.add(integer(lane.of(inst.operand(i)), known), inst.block(i));
            }
            return phi;
        }
        Builder b = Builder.before(inst);
        Value first = inst.operand(0);
        if (first.type().isVector()) first = b.extract(first, lane.index());
        if (inst.op() == Op.SELECT) {
            Value then = integer(lane.of(inst.operand(1)), known);
            result = b.select(first, then, integer(lane.of(inst.operand(2)), known));
        } else {
            result = saturate(b, first, isSigned(inst));
        }
        known.put(lane, result);
        return result;
    }

    private boolean isSigned(Inst conversion) {
        if (conversion.op() != Op.CALL) return conversion.op() == Op.SITOFP;
        Overload overload = Objects.requireNonNull(builtins.forSymbol(conversion.callee().name()));
        return Objects.requireNonNull(overload.parameters().getFirst().scalar()).isSigned();
    }

    private static Value saturate(Builder b, Value value, boolean signed) {
        Value fitting = value;
        if (!signed && value.type().bits() >= Integer.SIZE) {
            fitting = b.op(Op.UMIN, value, Integer.MAX_VALUE);
        } else if (value.type().bits() > Integer.SIZE) {
            fitting = b.op(Op.SMAX, b.op(Op.SMIN, value, Integer.MAX_VALUE), Integer.MIN_VALUE);
        }
        return b.resize(fitting, Type.I32, signed);
    }
}
