package dev.quern.eval;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Op;
import dev.quern.source.BuildException;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Runs a function on constants, at compile time. Threads may share an instance. */
public final class Evaluator {
    private static final long MAX_FOOTPRINT = 1 << 20;

    private final Function function;
    private final @Nullable RegisterCode code;

    /** Prepares a function whose builtins are linked, for any number of calls. */
    public Evaluator(Function function, boolean fusedFma) {
        this.function = function;
        this.code = decode(function, fusedFma);
    }

    private static @Nullable RegisterCode decode(Function function, boolean fusedFma) {
        if (function.returnType().bits() == 0) return null;
        RegisterCode code;
        try {
            code = new RegisterCode(function, fusedFma);
        } catch (BuildException cannotRun) {
            return null;
        }
        for (Global global : code.usedGlobals()) {
            if (!global.isReadOnly() && global.space() != AddressSpace.CONSTANT) return null;
        }
        for (Step step : code.steps()) {
            if (step.source.op().kind() == Op.Kind.WORK_ITEM) return null;
        }
        return code.footprint() <= MAX_FOOTPRINT ? code : null;
    }

    /**
     * The result; or null if it is not a number or vector, if it depends on more than the
     * arguments, or if it takes too long. An undefined argument counts as zero.
     */
    public @Nullable Constant call(List<Constant> arguments) {
        if (code == null) return null;
        var interpreter = new Interpreter(code, code.allocate(_ -> null), (_, _) -> 0);
        interpreter.start(lanes(arguments));
        try {
            if (interpreter.resume() != Interpreter.Status.FINISHED) return null;
        } catch (MemoryFault fault) {
            return null;
        }
        var lanes = new long[function.returnType().lanes()];
        for (int lane = 0; lane < lanes.length; lane++) lanes[lane] = interpreter.result(lane);
        return Constant.ofLanes(function.returnType(), lanes);
    }

    private static long[] lanes(List<Constant> arguments) {
        int count = 0;
        for (Constant argument : arguments) count += argument.type().lanes();
        var lanes = new long[count];
        int next = 0;
        for (Constant argument : arguments) {
            for (int lane = 0; lane < argument.type().lanes(); lane++)
                lanes[next++] = Constant.bitsOf(argument, lane);
        }
        return lanes;
    }
}
