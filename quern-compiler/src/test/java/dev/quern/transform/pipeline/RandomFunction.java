package dev.quern.transform.pipeline;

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

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A function that computes one random expression, with branches, loops and memory in it. Few
 * variables and notable constants make the rules' patterns likely. No result is unspecified, but
 * for the bits of a NaN.
 */
final class RandomFunction {
    private static final List<Type> INTEGERS = List.of(Type.I8, Type.I16, Type.I32, Type.I64);
    private static final List<Type> REALS = List.of(Type.F16, Type.F32, Type.F64);
    private static final List<Type> SCALARS =
            List.of(Type.I1, Type.I8, Type.I16, Type.I32, Type.I64, Type.F16, Type.F32, Type.F64);
    private static final List<Op> LOGIC = List.of(Op.AND, Op.OR, Op.XOR);
    private static final List<Op> SHIFTS = List.of(Op.SHL, Op.LSHR, Op.ASHR);
    private static final List<Op> ARITHMETIC =
            List.of(
                    Op.ADD, Op.ADD, Op.SUB, Op.SUB, Op.MUL, Op.SDIV, Op.UDIV, Op.SREM, Op.UREM,
                    Op.SMIN, Op.SMAX, Op.UMIN, Op.UMAX);
    private static final List<Double> NOTABLE =
            List.of(
                    0.0,
                    -0.0,
                    1.0,
                    -1.0,
                    2.0,
                    0.5,
                    3.0,
                    0.1,
                    0x1p-24,
                    0x1p127,
                    0x1p-149,
                    Double.POSITIVE_INFINITY,
                    Double.NaN);

    private final Random random;
    private final Function function;
    private final Builder b;

    /** The values that may be used at the builder's place. */
    private final List<Value> known = new ArrayList<>();

    private RandomFunction(long seed) {
        random = new Random(seed);
        Type result = pick(SCALARS).withLanes(random.nextInt(4) == 0 ? 2 : 1);
        var parameters = new ArrayList<>(List.of(result));
        for (Type scalar : SCALARS) parameters.add(scalar.withLanes(result.lanes()));
        function = new Module(64).addFunction("f", result, parameters);
        b = new Builder(function.addBlock());
        known.addAll(function.params());
        b.ret(value(result, 2 + random.nextInt(4)));
    }

    static Function of(long seed) {
        return new RandomFunction(seed).function;
    }

    static Constant constant(Type type, Random random) {
        if (type.isVector() && random.nextInt(4) == 0)
            return Constant.vector(
                    IntStream.range(0, type.lanes())
                            .mapToObj(_ -> constant(type.element(), random))
                            .toList());
        if (random.nextInt(5) == 0) return Constant.of(type, random.nextLong());
        if (type.isFloat()) return Constant.real(type, NOTABLE.get(random.nextInt(NOTABLE.size())));
        long power = 1L << (random.nextBoolean() ? type.bits() - 1 : random.nextInt(type.bits()));
        long[] notable = {0, 0, 1, -1, 2, power, power - 1, -power, type.bits()};
        return Constant.of(type, notable[random.nextInt(notable.length)]);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Value value(Type type, int depth) {
        if (depth <= 0 || random.nextInt(6) == 0) {
            List<Value> fitting = known.stream().filter(v -> v.type().equals(type)).toList();
            return fitting.isEmpty() || random.nextInt(4) == 0
                    ? constant(type, random)
                    : pick(fitting);
        }
        Value value = computed(type, depth - 1);
        known.add(value);
        return value;
    }

    private Value operand(Type type, int depth) {
        return random.nextInt(3) == 0 ? constant(type, random) : value(type, depth);
    }

    private Value computed(Type type, int depth) {
        return switch (random.nextInt(16)) {
            case 0, 1 -> selected(type, depth);
            case 2 -> branch(type, depth);
            case 3 -> random.nextBoolean() ? loop(type, depth) : moved(type, depth);
            default ->
                    type.isFloat()
                            ? real(type, depth)
                            : type.bits() == 1 ? truth(type, depth) : integer(type, depth);
        };
    }

    private Value selected(Type type, int depth) {
        Value x = value(type, depth);
        Value y = operand(type, depth);
        if (random.nextBoolean()) return b.select(value(type.withElement(Type.I1), depth), y, x);
        return random.nextBoolean() ? b.select(compare(x, y), x, y) : b.select(compare(x, y), y, x);
    }

    private Value compare(Value x, Value y) {
        var relations = new ArrayList<>(List.of(Comparison.values()));
        relations.removeIf(relation -> relation.isFloat() != x.type().isFloat());
        return b.compare(pick(relations), x, y);
    }

    private Value truth(Type type, int depth) {
        if (random.nextInt(3) == 0)
            return b.op(pick(LOGIC), value(type, depth), operand(type, depth));
        Type compared = type.withElement(pick(SCALARS));
        return compare(value(compared, depth), operand(compared, depth));
    }

    private Value integer(Type type, int depth) {
        int last = type.bits() - 1;
        return switch (random.nextInt(10)) {
            case 0, 1, 2 -> b.op(pick(LOGIC), value(type, depth), operand(type, depth));
            case 3, 4 ->
                    b.op(
                            pick(SHIFTS),
                            value(type, depth),
                            b.op(Op.AND, operand(type, depth), last));
            case 5 -> {
                Type from = random.nextInt(3) == 0 ? Type.I1 : pick(INTEGERS);
                yield b.resize(value(type.withElement(from), depth), type, random.nextBoolean());
            }
            case 6 -> {
                if (random.nextBoolean())
                    yield b.op(
                            pick(List.of(Op.ABS, Op.CTLZ, Op.CTTZ, Op.CTPOP)), value(type, depth));
                Value x = value(type, depth);
                Value count = operand(type, depth);
                Value rest = b.sub(constant(type, random), count);
                Value up = b.op(Op.SHL, x, b.op(Op.AND, count, last));
                yield b.op(
                        pick(List.of(Op.OR, Op.XOR, Op.ADD)),
                        up,
                        b.op(Op.LSHR, x, b.op(Op.AND, rest, last)));
            }
            default -> b.op(pick(ARITHMETIC), operand(type, depth), operand(type, depth));
        };
    }

    private Value real(Type type, int depth) {
        return switch (random.nextInt(8)) {
            case 0, 1 ->
                    b.op(
                            pick(List.of(Op.FNEG, Op.FNEG, Op.FABS, Op.FLOOR, Op.RINT, Op.SQRT)),
                            value(type, depth));
            case 2 ->
                    b.op(
                            pick(List.of(Op.FMA, Op.FMULADD)),
                            operand(type, depth),
                            operand(type, depth),
                            operand(type, depth));
            case 3, 4 -> {
                Type from = type.withElement(pick(REALS));
                yield b.cast(
                        from.bits() < type.bits() ? Op.FPEXT : Op.FPTRUNC,
                        value(from, depth),
                        type);
            }
            case 5 ->
                    b.cast(
                            random.nextBoolean() ? Op.SITOFP : Op.UITOFP,
                            value(type.withElement(pick(INTEGERS)), depth),
                            type);
            default ->
                    b.op(
                            pick(List.of(Op.FADD, Op.FSUB, Op.FMUL, Op.FDIV)),
                            operand(type, depth),
                            operand(type, depth));
        };
    }

    /** A value that has been through lanes or, in pieces, through memory. */
    private Value moved(Type type, int depth) {
        Type pair = type.withLanes(2);
        if (type.bits() == 1 || random.nextBoolean()) {
            if (!type.isVector()) return b.extract(value(pair, depth), random.nextInt(2));
            Value first =
                    b.insert(value(pair, depth), value(type.element(), depth), random.nextInt(2));
            return b.shuffle(first, value(pair, depth), random.nextInt(4), random.nextInt(4));
        }
        int size = type.storeSize(64);
        Inst variable = b.alloca(16 + size, 1);
        b.memset(variable, constant(Type.I8, random), 16 + size, 1);
        for (int stores = random.nextInt(3); stores >= 0; stores--)
            b.store(b.ptrAdd(variable, 2L * random.nextInt(4)), value(pick(INTEGERS), depth), 1);
        return b.load(type, b.ptrAdd(variable, 2L * random.nextInt(4)), 1);
    }

    private Value branch(Type type, int depth) {
        Block join = function.addBlock();
        Inst phi = Builder.phi(join, type);
        Inst fork = b.branch(value(Type.I1, depth), function.addBlock(), function.addBlock());
        int before = known.size();
        for (int arm = 0; arm < 2; arm++) {
            b.moveToEnd(fork.block(arm));
            phi.add(operand(type, depth), b.block());
            b.jump(join);
            known.subList(before, known.size()).clear();
        }
        b.moveToEnd(join);
        return phi;
    }

    private Value loop(Type type, int depth) {
        Value iterations = b.op(Op.AND, operand(Type.I32, depth), 3);
        Block header = function.addBlock();
        Inst count = Builder.phi(header, Type.I32);
        Inst carried = Builder.phi(header, type);
        carried.add(operand(type, depth), b.block());
        count.add(Constant.i32(0), b.block());
        b.jump(header);
        b.moveToEnd(header);
        known.addAll(List.of(count, carried, carried));
        Value next = value(type, depth);
        carried.add(next, b.block());
        count.add(b.op(Op.ADD, count, 1), b.block());
        Block exit = function.addBlock();
        b.branch(b.compare(Comparison.ULT, count, iterations), header, exit);
        b.moveToEnd(exit);
        return next;
    }
}
