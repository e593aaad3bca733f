package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Keeps masks that outlive a block as integers as wide as their data, on a processor with no mask
 * registers. LLVM would pack them into bytes at each block's end, and unpack them at each use.
 *
 * <p>A web is the masks that logic and phis join. Each becomes a vector whose signs are its lanes.
 */
public final class WidenMasks implements Pass {
    private final Processor processor;

    public WidenMasks(Processor processor) {
        this.processor = processor;
    }

    @Override
    public boolean run(Module module) {
        if (processor.hasMaskRegisters()) return false;
        boolean changed = false;
        for (Function fn : List.copyOf(module.functions())) {
            for (List<Inst> web : websOf(fn)) {
                int bits = dataBits(web);
                if (bits < Integer.SIZE || web.stream().noneMatch(WidenMasks::outlivesBlock))
                    continue;
                new Web(fn, Type.integer(bits).withLanes(web.getFirst().type().lanes())).widen(web);
                changed = true;
            }
        }
        return changed;
    }

    private static boolean isMask(Value value) {
        return value.type().isVector() && value.type().element().equals(Type.I1);
    }

    /** Whether an instruction makes a mask of other masks, lane by lane. */
    private static boolean joins(Inst inst) {
        return isMask(inst)
                && switch (inst.op()) {
                    case PHI, AND, OR, XOR, SELECT -> true;
                    default -> false;
                };
    }

    private static boolean outlivesBlock(Inst mask) {
        return mask.users().stream()
                .anyMatch(user -> user.is(Op.PHI) || user.parent() != mask.parent());
    }

    private static List<List<Inst>> websOf(Function fn) {
        var seen = new HashSet<Inst>();
        var webs = new ArrayList<List<Inst>>();
        for (Inst inst : fn.instructions()) {
            if (isMask(inst) && seen.add(inst)) webs.add(webOf(inst, seen));
        }
        return webs;
    }

    private static List<Inst> webOf(Inst start, Set<Inst> seen) {
        var web = new ArrayList<>(List.of(start));
        for (int i = 0; i < web.size(); i++) {
            Inst mask = web.get(i);
            for (Inst user : mask.users()) {
                if (joins(user) && seen.add(user)) web.add(user);
            }
            if (!joins(mask)) continue;
            for (Value operand : mask.operands()) {
                if (operand instanceof Inst source && isMask(source) && seen.add(source))
                    web.add(source);
            }
        }
        return web;
    }

    /** The width of most of what a web is compared from and selects: 64, 32, or less. */
    private static int dataBits(List<Inst> web) {
        var votes = new int[3];
        for (Inst mask : web) {
            // Narrowing a comparison takes more shuffles than widening a mask.
            if (mask.op().kind() == Op.Kind.COMPARE) votes[widthOf(mask.operand(0))] += 2;
            for (Inst user : mask.users()) {
                if (user.is(Op.SELECT) && !joins(user)) votes[widthOf(user)]++;
            }
        }
        if (votes[0] > votes[1] + votes[2]) return Short.SIZE;
        return votes[2] > votes[1] ? Long.SIZE : Integer.SIZE;
    }

    private static int widthOf(Value data) {
        return Math.min(data.type().bits() / Integer.SIZE, 2);
    }

    /** The scalar that a mask is a splat of, or null. */
    private static @Nullable Value uniformOf(Inst mask) {
        boolean isSplat = mask.is(Op.SHUFFLE) && Constant.matches(mask.operand(2), 0);
        return isSplat
                        && mask.operand(0) instanceof Inst insert
                        && insert.is(Op.INSERT)
                        && Constant.matches(insert.operand(2), 0)
                ? insert.operand(1)
                : null;
    }

    /** Whether an instruction takes a mask's bits to see if any lane is set, or all. */
    private static boolean isVote(Inst user) {
        return user.is(Op.BITCAST) && (isOnlyComparedWith(user, 0) || isOnlyComparedWith(user, -1));
    }

    /** Whether all that is asked of a mask's bits is if they equal this number. */
    private static boolean isOnlyComparedWith(Inst bits, long number) {
        return bits.users().stream()
                .allMatch(user ->
                        user.is(Op.ICMP)
                                && Constant.matches(user.operand(1), number)
                                && (user.comparison() == Comparison.EQ
                                        || user.comparison() == Comparison.NE));
    }

    /** The rewriting of one web. */
    private final class Web {
        private final Function fn;
        private final Type type;

        private final Map<Value, Value> wide = new HashMap<>();

        Web(Function fn, Type type) {
            this.fn = fn;
            this.type = type;
        }

        void widen(List<Inst> web) {
            var uses = new LinkedHashSet<Inst>();
            for (Inst mask : web) {
                for (Inst user : mask.users()) {
                    if (!joins(user)
                            && (joins(mask)
                                    || user.parent() != mask.parent()
                                    || (isVote(user) && isAsWide(mask)))) uses.add(user);
                }
            }
            for (Inst mask : web)
                wide.put(
                        mask,
                        joins(mask)
                                ? placeholder(mask)
                                : extended(mask, Objects.requireNonNull(mask.next())));
            for (Inst mask : web) {
                if (joins(mask)) fillIn(mask, (Inst) wideOf(mask));
            }
            for (Inst user : uses) {
                if (user.is(Op.BITCAST) && isOnlyComparedWith(user, 0)) reduce(user, Op.OR, 0);
                else if (user.is(Op.BITCAST) && isOnlyComparedWith(user, -1))
                    reduce(user, Op.AND, -1);
                else if (selectsByBits(user)) selectByBits(user);
                else narrowOperands(user);
            }
            // What is left of the web is used by nothing else.
            for (Inst mask : web) {
                if (joins(mask)) mask.replaceWith(Constant.zero(mask.type()));
            }
        }

        /** Whether a mask compares data of the web's width. */
        private boolean isAsWide(Inst mask) {
            return mask.op().kind() == Op.Kind.COMPARE
                    && mask.operand(0).type().bits() == type.bits();
        }

        private Value wideOf(Value mask) {
            Value known = wide.get(mask);
            if (known != null || !isMask(mask)) return known == null ? mask : known;
            if (mask instanceof Param) return extended(mask, fn.entry().afterPhis());
            var lanes = new ArrayList<Constant>();
            for (int i = 0; i < type.lanes(); i++)
                lanes.add(Constant.of(type.element(), -Constant.bitsOf((Constant) mask, i)));
            return Constant.vector(lanes);
        }

        /** The wide form of logic or a phi, whose operands may not have theirs yet. */
        private Inst placeholder(Inst mask) {
            if (mask.is(Op.PHI)) return Builder.phi(mask.parent(), type);
            Value zero = Constant.zero(type);
            Builder b = Builder.before(mask);
            return mask.is(Op.SELECT)
                    ? b.select(Constant.TRUE, zero, zero)
                    : b.op(mask.op(), zero, zero);
        }

        private void fillIn(Inst mask, Inst copy) {
            for (int i = 0; i < mask.operandCount(); i++) {
                Value operand = mask.operand(i);
                if (mask.is(Op.PHI)) copy.add(wideOf(operand), mask.block(i));
                else if (mask.is(Op.SELECT) && i == 0 && isMask(operand))
                    copy.setOperand(0, narrow(operand, copy));
                else copy.setOperand(i, wideOf(operand));
            }
        }

        /** A source of the web. The fence keeps LLVM from seeing the narrow mask behind it. */
        private Value extended(Value mask, Inst next) {
            Builder b = Builder.before(next);
            Value uniform = mask instanceof Inst inst ? uniformOf(inst) : null;
            Value all =
                    uniform == null
                            ? b.cast(Op.SEXT, mask, type)
                            : b.splat(b.cast(Op.SEXT, uniform, type.element()), type.lanes());
            return Fences.opaque(b, all);
        }

        /** Tests for any lane, or for all, in one register. */
        private void reduce(Inst bits, Op op, long number) {

            Builder b = Builder.before(bits);
            Value all = wideOf(bits.operand(0));
            while (all.type().lanes() * type.bits() > processor.lanes() * Integer.SIZE) {
                int half = all.type().lanes() / 2;
                all =
                        b.op(
                                op,
                                b.shuffle(all, all, IntStream.range(0, half).toArray()),
                                b.shuffle(all, all, IntStream.range(half, 2 * half).toArray()));
            }
            Inst signs = b.compare(Comparison.SLT, all, 0);
            Value fewer = b.cast(Op.BITCAST, signs, Type.integer(all.type().lanes()));
            for (Inst test : List.copyOf(bits.users()))
                test.replaceWith(b.compare(test.comparison(), fewer, number));
            bits.erase();
        }

        /** Whether logic on the wide mask is shorter than making a select's condition from it. */
        private boolean selectsByBits(Inst user) {
            return user.is(Op.SELECT)
                    && user.type().bits() == type.bits()
                    && (processor.selectsBits()
                            || user.operand(2).equals(Constant.zero(user.type())));
        }

        private void selectByBits(Inst select) {
            Builder b = Builder.before(select);
            Value mask = wideOf(select.operand(0));
            Value chosen = b.and(mask, b.cast(Op.BITCAST, select.operand(1), type));
            Value others = b.and(b.not(mask), b.cast(Op.BITCAST, select.operand(2), type));
            select.replaceWith(b.cast(Op.BITCAST, b.or(chosen, others), select.type()));
        }

        private void narrowOperands(Inst user) {
            for (int i = 0; i < user.operandCount(); i++) {
                if (wide.containsKey(user.operand(i)))
                    user.setOperand(i, narrow(user.operand(i), user));
            }
        }

        private Value narrow(Value mask, Inst user) {
            return Builder.before(user).compare(Comparison.SLT, wideOf(mask), 0);
        }
    }
}
