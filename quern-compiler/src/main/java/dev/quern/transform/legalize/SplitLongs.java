package dev.quern.transform.legalize;

import dev.quern.analysis.BlockOrder;
import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;
import dev.quern.transform.flow.Cfg;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Computes each 64-bit integer in two 32-bit words. One that crosses a call, or goes to or from
 * memory, is a vector of words there, with the same bytes. No pointer may have 64 bits.
 *
 * <p>A word that the ranges show to be zeros, or copies of a sign, is not computed. Simplifying
 * afterwards then leaves of a widened 32-bit operation little more than that operation.
 */
public abstract class SplitLongs implements Pass {
    /** The upper word of the product of two words. */
    protected abstract Value upperProduct(Builder b, Value x, Value y, boolean isSigned);

    /** A call like {@code call}, whose callee is only declared, with {@link #packed} types. */
    protected abstract Value callOnWords(Builder b, Inst call, Type result, Value[] operands);

    /** The vector of words that stands for a type in memory and calls, or else the type itself. */
    protected static Type packed(Type type) {
        return Words.isLong(type) ? Type.I32.withLanes(2 * type.lanes()) : type;
    }

    /** A function whose signature changes is replaced by one of the same name. */
    @Override
    public boolean run(Module module) {
        boolean changed = new ExpandLongs().run(module);
        for (Function fn : module.definitions()) {
            if (passesLongs(fn)) changed |= retype(fn);
        }
        for (Function fn : module.definitions()) changed |= new Rewrite(fn).run();
        return changed;
    }

    private static boolean passesLongs(Function fn) {
        boolean passes = Words.isLong(fn.returnType());
        for (Type type : fn.parameterTypes()) passes |= Words.isLong(type);
        return passes;
    }

    /** Calls and returns are left with the old types, for the rewrite to change. */
    private static boolean retype(Function fn) {
        Module module = fn.module();
        List<Type> parameters = fn.parameterTypes();
        parameters.replaceAll(SplitLongs::packed);
        module.remove(fn);
        Function copy = module.addFunction(fn.name(), packed(fn.returnType()), parameters);
        Cloner.copyAttributes(fn, copy);
        var b = new Builder(copy.addBlock());
        var cloner = new Cloner(copy);
        for (Param param : fn.params())
            cloner.map(param, b.cast(Op.BITCAST, copy.param(param.index()), param.type()));
        cloner.copyBody(fn);
        b.jump(cloner.copyOf(fn.entry()));
        return true;
    }

    /** The old instructions stay until the end, since ranges are read from them. */
    private final class Rewrite {
        private final Function fn;
        private final Builder b;
        private final Map<Value, Words> words = new HashMap<>();

        Rewrite(Function fn) {
            this.fn = fn;
            b = new Builder(fn.entry());
        }

        boolean run() {
            List<Block> order = BlockOrder.reversePostorder(fn);
            boolean pruned = Cfg.retainOnly(fn, order);
            var old = new ArrayList<Inst>();
            for (Block block : order) {
                for (Inst inst : block) {
                    if (ExpandLongs.touchesLong(inst)) old.add(inst);
                }
            }
            for (Inst inst : old) {
                b.moveBefore(inst);
                if (Words.isLong(inst.type())) words.put(inst, narrowed(inst, produce(inst)));
                else inst.replaceUsesWith(consume(inst));
            }
            for (Inst inst : old) {
                if (inst.is(Op.PHI)) connect(inst);
            }
            for (Inst inst : old) inst.erase();
            return pruned || !old.isEmpty();
        }

        private Words wordsOf(Value value) {
            return value instanceof Constant constant
                    ? Words.of(constant)
                    : Objects.requireNonNull(words.get(value));
        }

        private Words operand(Inst inst, int index) {
            return wordsOf(inst.operand(index));
        }

        private void connect(Inst phi) {
            Words twins = wordsOf(phi);
            for (int i = 0; i < phi.operandCount(); i++) {
                ((Inst) twins.low()).add(operand(phi, i).low(), phi.block(i));
                ((Inst) twins.high()).add(operand(phi, i).high(), phi.block(i));
            }
        }

        private Words narrowed(Inst inst, Words result) {
            if (inst.op().kind() != Op.Kind.ARITHMETIC) return result;
            IntRange range = Ranges.of(inst);
            if (fitsWord(range, false)) return Words.extend(b, result.low(), false);
            return fitsWord(range, true) ? Words.extend(b, result.low(), true) : result;
        }

        /** The words of an instruction that gives a 64-bit integer. */
        private Words produce(Inst inst) {
            Op op = inst.op();
            Type type = inst.type().withElement(Type.I32);
            return switch (op) {
                case PHI -> new Words(b.emit(op, type), b.emit(op, type));
                case ZEXT, SEXT -> Words.extend(b, inst.operand(0), op == Op.SEXT);
                case BITCAST -> Words.unpack(b, b.cast(op, inst.operand(0), packed(inst.type())));
                case AND, OR, XOR, SELECT, EXTRACT, INSERT, SHUFFLE -> wordByWord(inst, type);
                case ADD -> operand(inst, 0).plus(b, operand(inst, 1));
                case SUB -> operand(inst, 0).minus(b, operand(inst, 1));
                case MUL -> product(inst);
                case SHL -> {
                    Words zero = Words.of(Constant.zero(inst.type()));
                    yield operand(inst, 0).shiftLeft(b, zero, operand(inst, 1).low());
                }
                case FSHL ->
                        operand(inst, 0).shiftLeft(b, operand(inst, 1), operand(inst, 2).low());
                case LSHR, ASHR ->
                        operand(inst, 0).shiftRight(b, operand(inst, 1).low(), op == Op.ASHR);

                default -> Words.unpack(b, onPacked(inst));
            };
        }

        /** An equivalent of an instruction that only takes 64-bit integers. */
        private Value consume(Inst inst) {
            return switch (inst.op()) {
                case TRUNC -> b.resize(operand(inst, 0).low(), inst.type(), false);
                case BITCAST -> b.cast(Op.BITCAST, operand(inst, 0).pack(b), inst.type());
                case ICMP -> compare(inst);
                default -> onPacked(inst);
            };
        }

        private Words wordByWord(Inst inst, Type type) {
            Value[] lows = inst.operands();
            Value[] highs = inst.operands();
            for (int i = 0; i < lows.length; i++) {
                if (!Words.isLong(lows[i].type())) continue;
                lows[i] = operand(inst, i).low();
                highs[i] = operand(inst, i).high();
            }
            return new Words(b.emit(inst.op(), type, lows), b.emit(inst.op(), type, highs));
        }

        private Words product(Inst mul) {
            Words x = operand(mul, 0);
            Words y = operand(mul, 1);
            Value low = b.mul(x.low(), y.low());
            if (takesSignedWords(mul))
                return new Words(low, upperProduct(b, x.low(), y.low(), true));
            Value crossed = b.add(b.mul(x.low(), y.high()), b.mul(x.high(), y.low()));
            return new Words(low, b.add(upperProduct(b, x.low(), y.low(), false), crossed));
        }

        /** Extending by the sign keeps the unsigned order too. */
        private Value compare(Inst test) {
            Words x = operand(test, 0);
            Words y = operand(test, 1);
            return takesSignedWords(test)
                    ? b.compare(test.comparison(), x.low(), y.low())
                    : x.compare(b, test.comparison(), y);
        }

        private Value onPacked(Inst inst) {
            Value[] operands = inst.operands();
            for (int i = 0; i < operands.length; i++) {
                if (Words.isLong(operands[i].type())) operands[i] = operand(inst, i).pack(b);
            }
            Type type = packed(inst.type());
            return switch (inst.op()) {
                case LOAD, STORE, RET -> b.emitLike(inst, type, operands);
                case CALL -> {
                    Function callee = inst.callee();
                    yield callee.isDeclaration()
                            ? callOnWords(b, inst, type, operands)
                            : b.call(
                                    Objects.requireNonNull(fn.module().function(callee.name())),
                                    operands);
                }
                default -> throw new IllegalStateException(inst + " cannot be done in words");
            };
        }
    }

    private static boolean takesSignedWords(Inst inst) {
        return fitsWord(Ranges.of(inst.operand(0)), true)
                && fitsWord(Ranges.of(inst.operand(1)), true);
    }

    static boolean fitsWord(IntRange range, boolean isSigned) {
        return isSigned
                ? range.min() >= Integer.MIN_VALUE && range.max() <= Integer.MAX_VALUE
                : range.umax() >>> Words.WORD == 0;
    }
}
