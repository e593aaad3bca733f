package dev.quern.ir.text;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.text.Lexer.Kind;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Reads calls, and turns those of intrinsics into operations. */
final class CallReader {
    /** Intrinsics that only tell LLVM's optimiser or a debugger something. */
    private static final List<String> HINTS =
            List.of("llvm.lifetime.", "llvm.dbg.", "llvm.assume", "llvm.experimental.noalias.");

    private final IrReader reader;
    private final Lexer in;
    private final FunctionReader values;
    private final Builder b;

    CallReader(IrReader reader, FunctionReader values, Builder b) {
        this.reader = reader;
        this.values = values;
        this.b = b;
        in = reader.in;
    }

    static boolean isIntrinsic(String name) {
        return name.startsWith("llvm.") || name.startsWith("quern.");
    }

    /** Reads what follows {@code call} and its flags. Null is for a hint, which is dropped. */
    @Nullable Inst read() {
        Attributes.read(in, reader.types);
        Type result = reader.types.type();
        if (in.at("(")) in.skipBrackets("(", ")");
        int at = in.offset();
        String name = in.take(Kind.GLOBAL, "the name of a function");
        if (HINTS.stream().anyMatch(name::startsWith)) {
            in.skipBrackets("(", ")");
            Attributes.read(in, reader.types);
            return null;
        }
        var arguments = new ArrayList<Value>();
        int alignment = readArguments(arguments);
        Attributes.read(in, reader.types);
        if (isIntrinsic(name)) return intrinsic(name, result, arguments, alignment, at);
        Function callee = reader.module.function(name);
        if (callee == null) throw in.error(at, "no function is named @" + name);
        Inst call = b.emit(Op.CALL, result, arguments.toArray(new Value[0]));
        call.setCallee(callee);
        return call;
    }

    /** Gives the alignment that all pointer arguments have. */
    private int readArguments(List<Value> arguments) {
        int alignment = Integer.MAX_VALUE;
        in.expect("(");
        while (!in.accept(")")) {
            if (!arguments.isEmpty()) in.expect(",");
            Type type = reader.types.type();
            int promised = Attributes.read(in, reader.types).alignment;
            if (type.isPointer()) alignment = Math.min(alignment, promised);
            arguments.add(values.value(type));
        }
        return alignment;
    }

    private Inst intrinsic(String name, Type result, List<Value> arguments, int alignment, int at) {
        Op op = Intrinsics.named(name);
        if (op == null) throw in.error(at, "the intrinsic @" + name + " is not supported");
        int immediateIndex = Intrinsics.immediateIndex(op);
        long immediate = 0;
        if (immediateIndex >= 0) {
            if (immediateIndex >= arguments.size()
                    || !(arguments.remove(immediateIndex) instanceof Constant.Scalar constant)) {
                throw in.error(
                        at, "argument " + (immediateIndex + 1) + " of this must be a constant");
            }
            immediate = constant.bits();
        }
        if (op == Op.MASKED_STORE || op == Op.SCATTER) arguments.add(1, arguments.removeFirst());
        Inst inst = b.emit(op, result, arguments.toArray(new Value[0]));
        switch (op) {
            case MEMCPY, MEMSET -> {
                inst.setAlignment(Math.max(alignment, 1));
                inst.setFlags(immediate != 0 ? Flags.VOLATILE : 0);
            }
            case CMPXCHG -> inst.setAlignment(alignment);
            case MASKED_LOAD, GATHER, MASKED_STORE, SCATTER -> inst.setAlignment((int) immediate);
            default -> {}
        }
        return inst;
    }
}
