package dev.quern.ir.text;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Reads calls, and turns those of intrinsics into operations where the IR has them. */
final class CallReader {
    /** Intrinsics that only tell LLVM's optimiser or a debugger something. */
    private static final List<String> HINTS =
            List.of(
                    "llvm.lifetime.",
                    "llvm.dbg.",
                    "llvm.assume",
                    "llvm.experimental.noalias.",
                    "llvm.var.annotation");

    private final FunctionReader values;
    private final IrReader reader;
    private final MemoryReader memory;
    private final Builder b;

    CallReader(FunctionReader values, MemoryReader memory) {
        this.values = values;
        this.memory = memory;
        reader = values.reader;
        b = values.b;
    }

    static boolean isIntrinsic(String name) {
        return name.startsWith("llvm.") || name.startsWith("quern.");
    }

    List<Value> read(Statement s) {
        String written = s.callee();
        int at = s.operand(0).offset();
        if (written == null) {
            if (s.operand(0).term() instanceof Operand.Other(String what))
                throw new Unsupported(at, what);
            throw new Unsupported(at, "a call through a pointer");
        }
        String name = reader.unaliased(written);
        for (String hint : HINTS) {
            if (name.startsWith(hint)) return List.of();
        }
        var arguments = new ArrayList<Value>();
        for (Operand argument : s.operands().subList(1, s.operands().size()))
            arguments.addAll(values.parts(argument));
        if (name.startsWith("llvm.") && name.contains(".with.overflow."))
            return withOverflow(s, name, arguments);
        List<Value> chosen =
                WideIntegers.isWide(s.type()) ? new WideReader(values, s).intrinsic(name) : null;
        if (chosen != null) return chosen;
        Type result = IrReader.resultType(s.type(), at);
        Inst inst = Part.isWhole(s.type()) ? operation(s, name, result, arguments) : null;
        if (inst == null) {
            if (!Part.isWhole(s.type()))
                arguments.addFirst(b.alloca(s.type().size(), s.type().alignment()));
            Function callee =
                    isIntrinsic(name)
                            ? reader.intrinsic(name, result, arguments, at)
                            : reader.module.function(name);
            if (callee == null) throw reader.error(at, "no function is named @" + name);
            inst = b.emit(Op.CALL, result, arguments.toArray(new Value[0]));
            inst.setCallee(callee);
            if (name.startsWith("llvm.mem")) inst.setAlignment(Math.max(s.alignment(), 1));
        }
        inst.setFlags(inst.flags() | InstructionReader.flags(s));
        if (!Part.isWhole(s.type()))
            return memory.load(arguments.getFirst(), s.type(), s.type().alignment(), 0, at);
        return result.isVoid() ? List.of() : List.of(inst);
    }

    /** The IR has no {@code frem}, so that is a call too. */
    List<Value> remainder(Statement s) {
        List<Value> operands = values.all(s.operands());
        Type type = operands.getFirst().type();
        if (!type.isFloat()) throw values.illTyped(s);
        String name = IrPrinter.intrinsicName("quern.frem", List.of(type));
        Function callee = reader.intrinsic(name, type, operands, s.offset());
        return List.of(b.call(callee, operands).withFlags(InstructionReader.flags(s)));
    }

    /** The operation that a call of an intrinsic is, or null if it is none. */
    private @Nullable Inst operation(Statement s, String name, Type result, List<Value> arguments) {
        Op op = isIntrinsic(name) ? Intrinsics.named(name) : null;
        if (op == null) return null;
        if ((op == Op.MEMCPY || op == Op.MEMSET) && arguments.size() > 2) {
            if (!(arguments.get(2) instanceof Constant.Scalar count)) return null;
            arguments.set(2, Constant.of(reader.module.sizeType(), count.bits()));
        }
        int immediateIndex = Intrinsics.immediateIndex(op);
        long immediate = 0;
        if (immediateIndex >= 0) {
            if (immediateIndex >= arguments.size()
                    || !(arguments.remove(immediateIndex) instanceof Constant.Scalar constant)) {
                throw reader.error(
                        s.offset(),
                        "argument " + (immediateIndex + 1) + " of this must be a constant");
            }
            immediate = constant.bits();
        }
        if (op == Op.MASKED_STORE || op == Op.SCATTER) Collections.swap(arguments, 0, 1);
        Inst inst = b.emit(op, result, arguments.toArray(new Value[0]));
        switch (op) {
            case MEMCPY, MEMSET -> {
                inst.setAlignment(Math.max(s.alignment(), 1));
                inst.setFlags(immediate != 0 ? Flags.VOLATILE : 0);
            }
            case CMPXCHG -> inst.setAlignment(s.alignment());
            case MASKED_LOAD, GATHER, MASKED_STORE, SCATTER -> inst.setAlignment((int) immediate);
            default -> {}
        }
        return inst;
    }

    /** The wrapped result, and whether it differs from the true one. */
    private List<Value> withOverflow(Statement s, String name, List<Value> arguments) {
        if (s.operands().size() != 3) throw values.illTyped(s);
        Type type = Part.whole(s.operand(1).type(), s.offset());
        if (!type.isInteger() || arguments.size() != 2) throw values.illTyped(s);
        Value x = arguments.get(0);
        Value y = arguments.get(1);
        boolean signed = name.startsWith("llvm.s");
        if (name.startsWith("mul", "llvm.s".length())) {
            Value product = b.mul(x, y);
            return List.of(product, productOverflows(x, y, product, signed));
        }
        boolean adds = name.startsWith("add", "llvm.s".length());
        Value wrapped = b.op(adds ? Op.ADD : Op.SUB, x, y);
        if (!signed)
            return List.of(wrapped, b.compare(adds ? Comparison.ULT : Comparison.UGT, wrapped, x));
        Value fell = b.compare(adds ? Comparison.SLT : Comparison.SGT, wrapped, x);
        return List.of(wrapped, b.op(Op.XOR, fell, b.compare(Comparison.SLT, y, 0)));
    }

    private Value productOverflows(Value x, Value y, Value product, boolean signed) {
        Type type = x.type();
        if (2 * type.bits() <= Long.SIZE) {
            Type wide = type.withElement(Type.integer(2 * type.bits()));
            Value exact = b.mul(b.resize(x, wide, signed), b.resize(y, wide, signed));
            return b.compare(Comparison.NE, exact, b.resize(product, wide, signed));
        }
        // MIN / -1 is MIN in the IR, so the division misses the overflow of -1 * MIN.
        Value differs = b.compare(Comparison.NE, b.op(signed ? Op.SDIV : Op.UDIV, product, x), y);
        Value overflows = b.and(b.compare(Comparison.NE, x, 0), differs);
        if (!signed) return overflows;
        Value negates = b.compare(Comparison.EQ, x, -1);
        Value isLeast = b.compare(Comparison.EQ, y, 1L << (type.bits() - 1));
        return b.or(overflows, b.and(negates, isLeast));
    }
}
