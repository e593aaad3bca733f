package dev.quern.builtin.library;

import dev.quern.builtin.Emitter;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Builder;
import dev.quern.ir.Module;
import dev.quern.ir.Value;
import dev.quern.options.Features;

import java.util.Objects;

/** A body that passes its arguments on to another builtin. */
record Forwarder(String callee) implements Emitter {
    @Override
    public Value emit(Builder builder, Overload overload, Value[] arguments) {
        Module module = builder.function().module();
        Builtins table = Builtins.all(Features.ALL.withPointerBits(module.pointerBits()));
        Overload target = Objects.requireNonNull(table.exactly(callee, overload.parameters()));
        return builder.call(target.declareIn(module), arguments);
    }
}
