package dev.quern.analysis.image;

import dev.quern.analysis.Address;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds all that an image or sampler operand may be, through phis, selects and private memory. */
public final class OperandTracer {
    private static final long ANY_OFFSET = Long.MIN_VALUE;

    /** An address as an offset from an alloca or any other pointer. */
    private record Place(Value base, long offset) {
        Place plus(long bytes) {
            boolean known = offset != ANY_OFFSET && bytes != ANY_OFFSET;
            return new Place(base, known ? offset + bytes : ANY_OFFSET);
        }
    }

    private final Type type;
    private final Set<Origin> origins = new LinkedHashSet<>();
    private final Set<Object> seen = new HashSet<>();
    private final Deque<Value> pending = new ArrayDeque<>();
    private boolean lost;

    private OperandTracer(Type type) {
        this.type = type;
    }

    /** The origins of a handle in a kernel, or none if it may come from somewhere unknown. */
    public static List<Origin> trace(Value handle) {
        var tracer = new OperandTracer(handle.type());
        tracer.pending.add(handle);
        while (!tracer.pending.isEmpty()) {
            Value value = tracer.pending.remove();
            if (tracer.seen.add(value)) tracer.step(value);
        }
        return tracer.lost ? List.of() : List.copyOf(tracer.origins);
    }

    private void step(Value value) {
        if (value instanceof Param param) {
            origins.add(new Origin.Argument(param.index()));
        } else if (value instanceof Inst inst) {
            step(inst);
        } else if (!(value instanceof Constant.Undefined)) {
            lost = true;
        }
    }

    private void step(Inst inst) {
        switch (inst.op()) {
            case MAKE_SAMPLER -> {
                if (inst.operand(0) instanceof Constant.Scalar bits) {
                    origins.add(new Origin.Literal((int) bits.bits()));
                } else {
                    lost = true;
                }
            }
            case PHI -> pending.addAll(List.of(inst.operands()));
            case SELECT -> pending.addAll(List.of(inst.operand(1), inst.operand(2)));
            case LOAD -> findWrites(placeOf(inst.operand(0)));
            default -> lost = true;
        }
    }

    private static Place placeOf(Value pointer) {
        Address address = Address.of(pointer);
        return new Place(
                address.root(), address.base().is(Op.ALLOCA) ? address.offset() : ANY_OFFSET);
    }

    /** Follows whatever may be written to a place, regardless of order. */
    private void findWrites(Place wanted) {
        if (!(wanted.base() instanceof Inst alloca) || alloca.op() != Op.ALLOCA) lost = true;
        else if (seen.add(wanted)) findWrites(alloca, wanted.offset());
    }

    private void findWrites(Inst pointer, long wanted) {
        long offset = placeOf(pointer).offset();
        long distance = offset == ANY_OFFSET || wanted == ANY_OFFSET ? ANY_OFFSET : wanted - offset;
        for (Inst user : pointer.users()) {
            if (user.op() == Op.PTRADD || user.op() == Op.ADDRSPACECAST) {
                findWrites(user, wanted);
            } else if (user.op() == Op.STORE && user.operand(1) != pointer) {
                boolean reaches = distance == 0 || distance == ANY_OFFSET;
                if (reaches && user.operand(1).type().equals(type)) pending.add(user.operand(1));
            } else if (user.op() == Op.MEMCPY) {
                Place source = user.operand(0) == pointer ? copiedFrom(user, distance) : null;
                if (source != null) findWrites(source);
            } else if (user.op() != Op.LOAD && user.op() != Op.MEMSET) {
                lost = true; // The address escapes.
            }
        }
    }

    private static @Nullable Place copiedFrom(Inst copy, long distance) {
        long size = ((Constant.Scalar) copy.operand(2)).bits();
        boolean reaches = distance == ANY_OFFSET || (distance >= 0 && distance < size);
        return reaches ? placeOf(copy.operand(1)).plus(distance) : null;
    }
}
