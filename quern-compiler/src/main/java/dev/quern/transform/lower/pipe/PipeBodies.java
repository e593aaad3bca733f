package dev.quern.transform.lower.pipe;

import dev.quern.builtin.PipeFunction;
import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces the calls on pipes. A read or write becomes a call of a function for its size of packet,
 * such as {@code __read_pipe_2_16}, whose copy the optimiser can turn into plain loads and stores.
 */
final class PipeBodies {
    private static final String IS_VALID = "_Z19is_valid_reserve_id13ocl_reserveid";

    private record Variant(String symbol, long size, int alignment) {}

    private final Module module;
    private final Builtins builtins;
    private final Map<Variant, Function> movers = new HashMap<>();

    PipeBodies(Module module, Builtins builtins) {
        this.module = module;
        this.builtins = builtins;
    }

    static boolean replaces(Function callee) {
        return callee.isDeclaration()
                && (callee.name().equals(IS_VALID)
                        || PipeFunction.withSymbol(callee.name()) != null);
    }

    /** Takes a call whose types are already lowered. */
    void replace(Inst call) {
        Builder b = Builder.before(call);
        PipeFunction function = PipeFunction.withSymbol(call.callee().name());
        Value first = call.operand(0);
        if (function == null) {
            call.replaceWith(b.compare(Comparison.SGT, b.resize(first, Type.I32, false), 0));
            return;
        }
        call.replaceWith(
                switch (function.action()) {
                    case MOVE, MOVE_RESERVED -> move(b, function, call);
                    case RESERVE -> claim(b, function, first, call.operand(1));
                    // Only a later launch can use the other end, and by then all is committed.
                    case COMMIT -> first;
                    case COUNT -> onRing(b, "count", first);
                    case CAPACITY -> onRing(b, "capacity", first);
                });
    }

    private Value move(Builder b, PipeFunction function, Inst call) {
        List<Value> arguments = List.of(call.operands()).subList(0, call.operandCount() - 2);
        return b.call(mover(function, call), arguments);
    }

    private Function mover(PipeFunction function, Inst call) {
        int count = call.operandCount() - 2;
        if (!(call.operand(count) instanceof Constant.Scalar size)
                || !(call.operand(count + 1) instanceof Constant.Scalar alignment)) {
            throw new BuildException(
                    Diagnostic.error(
                            null,
                            "a call of '"
                                    + function.symbol()
                                    + "' needs a constant packet size and alignment"));
        }
        int aligned = (int) Long.lowestOneBit(alignment.bits() | size.bits() | Ring.HEADER_BYTES);
        var variant = new Variant(function.symbol(), size.bits(), aligned);
        Function mover = movers.get(variant);
        if (mover == null) {
            String name = module.freeName(variant.symbol() + "_" + variant.size());
            mover =
                    module.addFunction(
                            name, Type.I32, call.callee().parameterTypes().subList(0, count));
            mover.traits().add(Function.Trait.ALWAYS_INLINE);
            defineMover(mover, function, variant);
            movers.put(variant, mover);
        }
        return mover;
    }

    private void defineMover(Function mover, PipeFunction function, Variant variant) {
        var b = new Builder(mover.addBlock());
        Value ring = mover.param(0);
        Value slot =
                function.action() == PipeFunction.Action.MOVE_RESERVED
                        ? onRing(b, "slot", ring, mover.param(1), mover.param(2))
                        : onRing(
                                b,
                                "slot",
                                ring,
                                claim(b, function, ring, Constant.i32(1)),
                                Constant.i32(0));
        Block copy = mover.addBlock();
        Block fail = mover.addBlock();
        b.branch(b.compare(Comparison.SGE, slot, 0), copy, fail);

        b.moveToEnd(copy);
        Value offset = b.op(Op.MUL, b.resize(slot, module.sizeType(), false), variant.size());
        Value inRing = b.ptrAdd(b.ptrAdd(ring, Ring.HEADER_BYTES), offset);
        Value packet = mover.params().getLast();
        if (function.reads()) b.memcpy(packet, inRing, variant.size(), variant.alignment());
        else b.memcpy(inRing, packet, variant.size(), variant.alignment());
        b.ret(Constant.i32(0));

        b.moveToEnd(fail);
        b.ret(Constant.i32(-1));
    }

    private Value claim(Builder b, PipeFunction function, Value ring, Value count) {
        return onRing(
                b,
                function.scope().prefix() + "claim",
                ring,
                count,
                Constant.i32(function.reads() ? 1 : 0));
    }

    private Value onRing(Builder b, String action, Value... arguments) {
        return b.call(
                builtins.overloads("__ring_" + action).getFirst().declareIn(module), arguments);
    }
}
