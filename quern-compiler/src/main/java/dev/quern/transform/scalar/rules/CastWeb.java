package dev.quern.transform.scalar.rules;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Moves a cast from the inputs of a web of phis and selects, cycles included, to its outputs. This
 * turns integers that only hold a truth value back into i1, and generic pointers that only point
 * into one address space into pointers of that space.
 */
final class CastWeb {
    private static final int MAX_NODES = 48;

    private final Op cast;
    private final List<Inst> nodes = new ArrayList<>();
    private final Map<Value, Inst> twins = new HashMap<>();
    private @Nullable Type narrow;

    private CastWeb(Op cast, @Nullable Type narrow) {
        this.cast = cast;
        this.narrow = narrow;
    }

    /** A cast of the narrow twin of a phi or select, or the instruction itself. */
    static Value narrow(Inst start, Builder b) {
        CastWeb web;
        if (start.type() instanceof Type.Int && start.type().bits() > 1) {
            web = new CastWeb(Op.ZEXT, Type.I1);
        } else if (start.type().equals(Type.pointer(AddressSpace.GENERIC))) {
            web = new CastWeb(Op.ADDRSPACECAST, null);
        } else {
            return start;
        }
        Type narrow = web.explore(start) ? web.narrow : null;
        return narrow == null ? start : web.rebuild(narrow, b);
    }

    private static boolean isInput(Inst node, int index) {
        return node.op() == Op.PHI || (node.op() == Op.SELECT ? index > 0 : index == 0);
    }

    private boolean explore(Inst start) {
        nodes.add(start);
        for (int n = 0; n < nodes.size() && n < MAX_NODES; n++) {
            Inst node = nodes.get(n);
            for (int i = 0; i < node.operandCount(); i++) {
                if (isInput(node, i) && !accept(node.operand(i))) return false;
            }
        }
        return nodes.size() <= MAX_NODES;
    }

    private boolean accept(Value input) {
        if (input instanceof Constant.Undefined) return true;
        if (input instanceof Constant.Scalar c) return cast == Op.ZEXT && c.bits() >>> 1 == 0;
        if (!(input instanceof Inst inst)) return false;
        if (inst.op() == cast) {
            if (narrow == null) narrow = inst.operand(0).type();
            return narrow.equals(inst.operand(0).type());
        }
        if (inst.op() != Op.PHI && inst.op() != Op.SELECT && inst.op() != Op.PTRADD) return false;
        if (!nodes.contains(inst)) nodes.add(inst);
        return nodes.size() <= MAX_NODES;
    }

    private Value rebuild(Type type, Builder b) {
        for (Inst node : nodes) {
            b.moveBefore(node);
            Inst twin = b.emitLike(node, type, node.operands());
            for (int i = 0; i < node.blockCount(); i++) twin.addTarget(node.block(i));
            twin.setName(node.name());
            twins.put(node, twin);
        }
        for (Inst node : nodes) {
            for (int i = 0; i < node.operandCount(); i++) {
                if (isInput(node, i)) twin(node).setOperand(i, narrowed(node.operand(i), type));
            }
        }
        for (Inst node : nodes.subList(1, nodes.size())) node.replaceUsesWith(widened(node, b));
        return widened(nodes.getFirst(), b);
    }

    private Inst twin(Value node) {
        return Objects.requireNonNull(twins.get(node));
    }

    private Value narrowed(Value input, Type type) {
        if (input instanceof Constant.Scalar c) return Constant.of(type, c.bits());
        if (input instanceof Constant) return Constant.undefined(type);
        return input.is(cast) ? Match.left(input) : twin(input);
    }

    private Value widened(Inst node, Builder b) {
        b.moveBefore(node.op() == Op.PHI ? node.parent().afterPhis() : node);
        return b.emit(cast, node.type(), twin(node));
    }
}
