package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.Shape;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Holds a {@link Wide} of one shape, on its way through a phi or out of a loop. */
final class WideVariable {
    private final LaneBuilder lanes;
    private final Shape shape;
    private final List<EmittedVariable> parts = new ArrayList<>();
    private final @Nullable EmittedVariable drift;
    private final @Nullable EmittedVariable wraps;

    WideVariable(LaneBuilder lanes, Type type, Shape shape) {
        this.lanes = lanes;
        this.shape = shape;
        Function fn = lanes.b.function();
        Type stored = Wide.laneType(type).withLanes(shape.isLinear() ? 1 : lanes.count);
        for (int i = 0; i < type.lanes(); i++) parts.add(new EmittedVariable(fn, stored));
        drift =
                shape.kind() == Shape.Kind.WRAPPING
                        ? new EmittedVariable(fn, lanes.vectorType(stored))
                        : null;
        wraps = drift == null ? null : new EmittedVariable(fn, Type.I1);
    }

    /** Sets the lanes of {@code mask}, or all lanes if that is null. */
    void set(Wide value, @Nullable Value mask) {
        Builder b = lanes.b;
        for (int i = 0; i < parts.size(); i++) {
            Wide part = value.parts().get(i);
            EmittedVariable variable = parts.get(i);
            if (shape.isLinear()) variable.set(b, part.first());
            else
                variable.set(
                        b,
                        mask == null
                                ? lanes.vector(part)
                                : b.select(mask, lanes.vector(part), variable.get(b)));
        }
        if (drift != null) drift.set(b, lanes.drift(value));
        if (wraps != null) wraps.set(b, LaneBuilder.wraps(value));
    }

    Wide get() {
        if (drift != null && wraps != null) {
            Value distances = drift.get(lanes.b);
            Value wrapped = wraps.get(lanes.b);
            return new Wide.Wrapping(
                    parts.getFirst().get(lanes.b), shape.stride(), () -> distances, () -> wrapped);
        }
        var values = new ArrayList<Wide>();
        for (EmittedVariable part : parts) {
            Value value = part.get(lanes.b);
            values.add(
                    shape.isLinear()
                            ? new Wide.Linear(value, shape.stride())
                            : new Wide.Varying(value));
        }
        return Wide.of(values);
    }

    /** Forgets the value, so that it is not kept alive round an enclosing loop. */
    void clear() {
        for (EmittedVariable part : parts) part.clear(lanes.b);
    }
}
