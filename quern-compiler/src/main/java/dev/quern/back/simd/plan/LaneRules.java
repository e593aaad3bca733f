package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;

/** How values vary between the lanes of a chunk, in one function called with given arguments. */
public final class LaneRules implements Divergence.Rules {
    /**
     * What a function knows of one argument.
     *
     * @param space where a pointer leads; generic if that is not known, or for other types
     */
    public record Argument(boolean uniform, AddressSpace space) {
        // A record's own equals and hashCode take milliseconds to link.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Argument that && uniform == that.uniform && space == that.space;
        }

        @Override
        public int hashCode() {
            return 2 * space.ordinal() + (uniform ? 1 : 0);
        }
    }

    private final LaneAnalyses analyses;
    private final List<Argument> arguments;
    private final StrideRules strides;
    private final int lanes;
    private final Shape varying;

    LaneRules(LaneAnalyses analyses, Variant variant, List<Argument> arguments) {
        this.analyses = analyses;
        this.arguments = arguments;
        lanes = variant.lanes();
        strides = new StrideRules(lanes, variant.smallBuffers());
        varying = lanes == 1 ? Shape.UNIFORM : Shape.VARYING;
    }

    @Override
    public Shape of(Local value, Divergence known) {
        if (!(value instanceof Inst inst))
            return arguments.get(((Param) value).index()).uniform() ? Shape.UNIFORM : varying;
        return switch (inst.op()) {
            case SUB_GROUP_LOCAL_ID -> new Shape(Shape.Kind.EXACT, 1, 32);
            case LOCAL_ID ->
                    Shape.UNIFORM.withZeros(
                            Constant.matches(inst.operand(0), 0)
                                    ? Integer.numberOfTrailingZeros(lanes)
                                    : 0);
            // Each lane has its own private memory, so all can use one pointer.
            case ALLOCA, SUB_GROUP_BALLOT -> Shape.UNIFORM;
            case SUB_GROUP_SHUFFLE ->
                    known.operand(inst, 0).isUniform() || known.operand(inst, 1).isUniform()
                            ? Shape.UNIFORM
                            : varying;
            case LOAD -> Pointee.isProbe(inst) ? Shape.UNIFORM : ofLoad(inst, known);
            case ATOMIC_RMW, CMPXCHG -> varying;
            case CALL ->
                    analyses.of(inst.callee(), argumentsOf(inst, known)).hasUniformResult()
                            ? Shape.UNIFORM
                            : varying;
            default -> strides.of(inst, known);
        };
    }

    private Shape ofLoad(Inst load, Divergence known) {
        AddressSpace space = spaceOf(load.operand(0));
        if (space == AddressSpace.PRIVATE || space == AddressSpace.GENERIC) return varying;
        Pointee address = Pointee.of(load);
        Shape offset = known.at(address.offset(), load.parent());
        if (offset.isVarying()
                || offset.stride() != 0
                || !known.at(address.origin(), load.parent()).isUniform()) return varying;
        return offset.withZeros(0);
    }

    /** A non-pointer is passed as uniform only if all arguments are, to limit a callee's copies. */
    public List<Argument> argumentsOf(Inst call, Divergence known) {
        boolean allUniform = known.hasUniformOperands(call);
        var passed = new ArrayList<Argument>();
        for (int i = 0; i < call.operandCount(); i++) {
            Value operand = call.operand(i);
            passed.add(
                    operand.type().isPointer()
                            ? new Argument(known.operand(call, i).isUniform(), spaceOf(operand))
                            : new Argument(allUniform, AddressSpace.GENERIC));
        }
        return passed;
    }

    /** The space that a pointer leads to; generic if it may lead to several. */
    public AddressSpace spaceOf(Value pointer) {
        var spaces = EnumSet.noneOf(AddressSpace.class);
        var seen = new HashSet<Value>();
        var pending = new ArrayDeque<>(List.of(pointer));
        while (!pending.isEmpty()) {
            Value value = pending.pop();
            if (!seen.add(value) || value instanceof Constant) continue;
            if (value.is(Op.PTRADD) || value.is(Op.ADDRSPACECAST))
                pending.push(((Inst) value).operand(0));
            else if (value instanceof Param param) spaces.add(arguments.get(param.index()).space());
            else if (Address.spaceOf(value) != AddressSpace.GENERIC
                    || !(value.is(Op.PHI) || value.is(Op.SELECT)))
                spaces.add(Address.spaceOf(value));
            else
                for (Value operand : ((Inst) value).operands()) {
                    if (operand.type().isPointer()) pending.push(operand);
                }
        }
        AddressSpace found = spaces.size() == 1 ? spaces.iterator().next() : AddressSpace.GENERIC;
        return found == AddressSpace.GENERIC ? Address.spaceOf(pointer) : found;
    }
}
